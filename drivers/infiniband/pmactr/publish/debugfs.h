/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_DEBUGFS_H
#define PMACTR_PUBLISH_DEBUGFS_H

#include "ports/device.h"

#ifdef CONFIG_DEBUG_FS
void pmactr_debugfs_module_init(void);
void pmactr_debugfs_module_exit(void);
void pmactr_debugfs_add(struct pmactr_dev *dev);
void pmactr_debugfs_rename(struct pmactr_dev *dev);
void pmactr_debugfs_remove(struct pmactr_dev *dev);

/* objects.c */
void pmactr_objects_module_init(void);
void pmactr_objects_add(struct ib_device *ibdev, struct dentry *dir);
#else
static inline void pmactr_debugfs_module_init(void) {}
static inline void pmactr_debugfs_module_exit(void) {}
static inline void pmactr_debugfs_add(struct pmactr_dev *dev) {}
static inline void pmactr_debugfs_rename(struct pmactr_dev *dev) {}
static inline void pmactr_debugfs_remove(struct pmactr_dev *dev) {}
#endif

#endif
