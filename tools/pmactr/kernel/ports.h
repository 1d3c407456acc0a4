/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_PORTS_H
#define PMACTR_KERNEL_PORTS_H

#include "records/port.h"

struct ports fetch_ports(const struct target *target);

#endif
