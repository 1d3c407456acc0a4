/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_PROBE_H
#define PMACTR_PMA_PROBE_H

#include "pma/wire.h"

/* What is known of one PMA. */
struct pmactr_pma {
	bool direct;	/* it is reached through process_mad() */
	bool stand_in;	/* the driver is asked only for as long as the agent cannot send */
	u32 driver;	/* the driver whose process_mad() is used, or RDMA_DRIVER_UNKNOWN */
	u64 caps;	/* its capability masks, from ClassPortInfo */
	bool probed;	/* @caps and the fields below are valid */
	bool clears;	/* a Set is worth sending */
	struct pmactr_plan plan;	/* where it keeps the standard counters */
};

/* Collects replies until two in a row give the same mask. */
struct pmactr_agreement {
	unsigned int replies;	/* how many there have been */
	u64 mask;		/* the mask in the last reply */
};

int pmactr_agree(struct pmactr_agreement *agreement, u64 mask);
void pmactr_probe_done(struct pmactr_pma *pma, u64 caps, bool ethernet);

#endif
