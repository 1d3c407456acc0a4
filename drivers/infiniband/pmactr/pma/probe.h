/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_PROBE_H
#define PMACTR_PMA_PROBE_H

#include "pma/wire.h"

/**
 * struct pmactr_pma - what is known of one PMA
 * @direct: it is reached through process_mad()
 * @stand_in: only for as long as the agent cannot send
 * @driver: whose process_mad() that is, or RDMA_DRIVER_UNKNOWN
 * @replies: ClassPortInfo replies so far in this probe
 * @caps: the masks of the last one
 * @probed: two have agreed, and the fields below are valid
 * @clears: a Set is worth sending
 * @group: the group that was last asked about
 * @plan: its plan
 */
struct pmactr_pma {
	bool direct;
	bool stand_in;
	u32 driver;
	u8 replies;
	u64 caps;
	bool probed;
	bool clears;
	const struct pmactr_group *group;
	struct pmactr_plan plan;
};

int pmactr_probe_ask(struct pmactr_query *query, u8 port);
int pmactr_probe_step(struct pmactr_pma *pma, const u8 *data);
struct pmactr_plan pmactr_probe_plan(struct pmactr_pma *pma, const struct pmactr_group *group);

#endif
