/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_TARGET_H
#define PMACTR_RECORDS_TARGET_H

#include "base/common.h"

#define DEVICE_SIZE	64

/* DEV[/PORT]; an empty device stands for all. */
struct target {
	char device[DEVICE_SIZE];
	int port;
};

const char *target_text(const struct target *target);

#endif
