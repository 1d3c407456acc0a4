/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_COMPANION_H
#define PMACTR_PUBLISH_COMPANION_H

#include "ports/device.h"

struct pmactr_companion;

int pmactr_companion_module_init(void);
void pmactr_companion_module_exit(void);
struct pmactr_companion *pmactr_companion_alloc(struct pmactr_dev *dev);
int pmactr_companion_allow(struct pmactr_companion *companion, bool allowed);
void pmactr_companion_update(struct pmactr_companion *companion);
void pmactr_companion_remove(struct pmactr_companion *companion);
void pmactr_companion_name(struct pmactr_companion *companion, char *name);
bool pmactr_is_companion(const struct ib_device *ibdev);

#endif
