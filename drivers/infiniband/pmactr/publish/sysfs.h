/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_SYSFS_H
#define PMACTR_PUBLISH_SYSFS_H

#include "publish/companion.h"

struct pmactr_files;

void pmactr_sysfs_module_init(void);
struct pmactr_files *pmactr_sysfs_alloc(struct pmactr_dev *dev, struct pmactr_companion *companion);
void pmactr_sysfs_free(struct pmactr_files *files);
int pmactr_sysfs_sync(struct pmactr_files *files, u32 num, bool status, u64 counters,
		      unsigned long cleared);
int pmactr_sysfs_apply(struct pmactr_files *files);

#endif
