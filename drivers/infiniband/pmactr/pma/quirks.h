/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_QUIRKS_H
#define PMACTR_PMA_QUIRKS_H

#include "pma/link.h"

/**
 * struct pmactr_quirk - how a driver's process_mad() departs from its masks
 * @driver: enum rdma_driver_id
 * @if_caps: the row needs exactly these capabilities; 0 matches any
 * @more_caps: capabilities that the driver has but does not advertise
 * @fake: counters that are promised but never count
 * @ethernet_errors: the errors that the driver itself counts on an Ethernet port
 * @no_clear: a Set achieves nothing
 * @no_agent: prefer process_mad() to QP1
 * @repeats_port_1: an Ethernet port after the first may answer with port 1's counters. A
 *	representor always does, and any other port may while it is not active.
 * @placeholder: the rate that an Ethernet port reports while it has no link. The port
 *		 of a bond does so while its first member has none, and stays active.
 */
struct pmactr_quirk {
	u32 driver;
	u64 if_caps;
	u64 more_caps;
	unsigned long fake;
	unsigned long ethernet_errors;
	bool no_clear;
	bool no_agent;
	bool repeats_port_1;
	struct pmactr_rates placeholder;
};

const struct pmactr_quirk *pmactr_quirk(u32 driver, u64 caps);

#endif
