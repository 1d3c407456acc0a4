/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SIM_WORK_H
#define PMACTR_SIM_WORK_H

#include <linux/types.h>

#define SIM_FIRST_PSN		1000
#define SIM_RETRY_LIMIT		6

/* What each QP and CQ from sim_create_objects() claims to have done. A send is one packet. */
struct sim_work {
	bool connected;
	u32 posted;
	u32 completed;
	u32 polled;
	u32 retries;	/* more than SIM_RETRY_LIMIT put the QP in error */
};

#endif
