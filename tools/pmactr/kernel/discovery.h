/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_DISCOVERY_H
#define PMACTR_KERNEL_DISCOVERY_H

#include "records/fabric.h"

/* Both exit on an error. */
struct target choose_fabric_port(const struct target *wanted);
struct fabric discover_fabric(const struct target *through, const char *cache);

#endif
