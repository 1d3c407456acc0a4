/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_COMPANION_H
#define PMACTR_PUBLISH_COMPANION_H

#include "ports/device.h"

int pmactr_companion_module_init(void);
void pmactr_companion_module_exit(void);
bool pmactr_is_companion(const struct ib_device *ibdev);
void pmactr_companion_init(struct pmactr_dev *dev);
void pmactr_companion_update(struct pmactr_dev *dev);
void pmactr_companion_remove(struct pmactr_dev *dev);

#endif
