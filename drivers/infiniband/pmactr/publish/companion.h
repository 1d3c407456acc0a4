/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_COMPANION_H
#define PMACTR_PUBLISH_COMPANION_H

#include "ports/device.h"

struct pmactr_companion;

#ifndef PMACTR_HAVE_IB_PORT_STATS_H
int pmactr_companion_module_init(void);
void pmactr_companion_module_exit(void);
struct pmactr_companion *pmactr_companion_alloc(struct pmactr_dev *dev);
int pmactr_companion_allow(struct pmactr_companion *companion, bool allowed);
void pmactr_companion_update(struct pmactr_companion *companion);
void pmactr_companion_remove(struct pmactr_companion *companion);
void pmactr_companion_name(struct pmactr_companion *companion, char *name);
bool pmactr_is_companion(const struct ib_device *ibdev);
#else
static inline int pmactr_companion_module_init(void) { return 0; }
static inline void pmactr_companion_module_exit(void) {}
static inline struct pmactr_companion *pmactr_companion_alloc(void *dev) { return NULL; }
static inline int pmactr_companion_allow(void *companion, bool allowed) { return 0; }
static inline void pmactr_companion_update(void *companion) {}
static inline void pmactr_companion_remove(void *companion) {}
static inline void pmactr_companion_name(void *companion, char *name) { *name = '\0'; }
static inline bool pmactr_is_companion(const struct ib_device *ibdev) { return false; }
#endif

#endif
