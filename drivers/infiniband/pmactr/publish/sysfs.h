/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_SYSFS_H
#define PMACTR_PUBLISH_SYSFS_H

#include "ports/port.h"

void pmactr_sysfs_module_init(void);
int pmactr_sysfs_sync(struct pmactr_port *port, bool status, unsigned long counters);

#endif
