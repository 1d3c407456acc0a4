/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_PROBE_H
#define PMACTR_PMA_PROBE_H

#include "pma/wire.h"

/**
 * struct pmactr_pma - what is known of one PMA
 * @direct: it is reached through process_mad()
 * @stand_in: the driver is asked only for as long as the agent cannot send
 * @driver: the driver whose process_mad() is used, or RDMA_DRIVER_UNKNOWN
 * @caps: its capability masks, from ClassPortInfo
 * @probed: @caps and the fields below are valid
 * @clears: a Set is worth sending
 * @plan: where it keeps the standard counters
 */
struct pmactr_pma {
	bool direct;
	bool stand_in;
	u32 driver;
	u64 caps;
	bool probed;
	bool clears;
	struct pmactr_plan plan;
};

/**
 * struct pmactr_agreement - collects replies until two in a row give the same mask
 * @replies: how many there have been
 * @mask: the mask in the last reply
 */
struct pmactr_agreement {
	unsigned int replies;
	u64 mask;
};

int pmactr_agree(struct pmactr_agreement *agreement, u64 mask);
void pmactr_probe_done(struct pmactr_pma *pma, u64 caps, bool ethernet);

#endif
