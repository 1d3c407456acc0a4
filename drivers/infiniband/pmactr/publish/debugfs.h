/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_DEBUGFS_H
#define PMACTR_PUBLISH_DEBUGFS_H

#include "ports/device.h"

#ifdef CONFIG_DEBUG_FS
void pmactr_debugfs_module_init(void);
void pmactr_debugfs_module_exit(void);
struct dentry *pmactr_debugfs_add(struct pmactr_dev *dev);
void pmactr_debugfs_rename(struct dentry *top, struct pmactr_dev *dev);
void pmactr_debugfs_remove(struct dentry *top);
#else
static inline void pmactr_debugfs_module_init(void) {}
static inline void pmactr_debugfs_module_exit(void) {}
static inline struct dentry *pmactr_debugfs_add(struct pmactr_dev *dev) { return NULL; }
static inline void pmactr_debugfs_rename(struct dentry *top, struct pmactr_dev *dev) {}
static inline void pmactr_debugfs_remove(struct dentry *top) {}
#endif

#endif
