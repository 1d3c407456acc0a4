/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_SCOPE_H
#define PMACTR_PORTS_SCOPE_H

#include "ports/device.h"

/* Why a port is left alone. */
enum pmactr_omission {
	PMACTR_IN_SCOPE,
	PMACTR_OMIT_REPRESENTOR,
	PMACTR_OMIT_EXCLUDED,
	PMACTR_OMIT_VF,
	PMACTR_OMIT_SUB_DEVICE,
	PMACTR_OMIT_SUSPENDED,
};

int pmactr_scope_note_name(struct pmactr_dev *dev);
enum pmactr_omission pmactr_omission(struct pmactr_dev *dev, u32 num);
void pmactr_scope_module_exit(void);

#endif
