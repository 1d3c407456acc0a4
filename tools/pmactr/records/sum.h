/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_SUM_H
#define PMACTR_RECORDS_SUM_H

#include "port.h"

void sum_ports(struct ports *ports);

#endif
