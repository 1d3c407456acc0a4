/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_PUBLISH_H
#define PMACTR_PUBLISH_PUBLISH_H

#include "ports/port.h"

struct pmactr_companion;
struct pmactr_files;

/* reader.c */
void pmactr_reader_refresh(struct pmactr_port *port);
void pmactr_reader_await(struct pmactr_port *port);
const struct pmactr_row *pmactr_read_row(struct pmactr_port *port) __acquires(&port->lock);

/* sysfs.c */
void pmactr_sysfs_module_init(void);
struct pmactr_files *pmactr_sysfs_alloc(struct pmactr_dev *dev, struct pmactr_companion *companion);
void pmactr_sysfs_free(struct pmactr_files *files);
int pmactr_sysfs_apply(struct pmactr_files *files);

/* facts.c */
/**
 * struct pmactr_fact - a file of pma_status/ that is made from a port's row
 * @name: of the file
 * @show: writes its text to a sysfs buffer without sleeping, and returns the length
 * @fresh: reading it refreshes the port first
 */
struct pmactr_fact {
	const char *name;
	int (*show)(const struct pmactr_row *row, char *buf);
	bool fresh;
};

#define PMACTR_FACTS	9

extern const struct pmactr_fact pmactr_facts[PMACTR_FACTS];

/* companion.c */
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

/* debugfs.c */
#ifdef CONFIG_DEBUG_FS
void pmactr_debugfs_module_init(void);
void pmactr_debugfs_module_exit(void);
struct dentry *pmactr_debugfs_add(struct pmactr_dev *dev);
void pmactr_debugfs_rename(struct dentry *top, struct pmactr_dev *dev);
#else
static inline void pmactr_debugfs_module_init(void) {}
static inline void pmactr_debugfs_module_exit(void) {}
static inline struct dentry *pmactr_debugfs_add(struct pmactr_dev *dev) { return NULL; }
static inline void pmactr_debugfs_rename(struct dentry *top, struct pmactr_dev *dev) {}
#endif

#endif
