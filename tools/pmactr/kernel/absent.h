/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_ABSENT_H
#define PMACTR_KERNEL_ABSENT_H

#define NO_AGENT	"no Performance Management Agent; \"rdma statistic\" has its driver's counters"
#define NO_COUNTERS	"no port has counters; \"pmactr show\" says why"

void explain_absent_devices(void);

#endif
