/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_CYCLE_H
#define PMACTR_PMA_CYCLE_H

#include "pma/tally.h"

/* Returned in place of 0 (finished) or an errno: send the next query. */
#define PMACTR_MORE	1

/**
 * struct pmactr_pma - what is known of one PMA
 * @direct: it is reached through process_mad()
 * @driver: whose process_mad() that is, or RDMA_DRIVER_UNKNOWN
 * @probed: the fields below are valid
 * @clears: a Set is worth sending
 * @caps: its ClassPortInfo masks
 * @plan: what to read
 */
struct pmactr_pma {
	bool direct;
	u32 driver;
	bool probed;
	bool clears;
	u64 caps;
	struct pmactr_plan plan;
};

/**
 * struct pmactr_cycle - one pass over one port's counters
 * @pma: the port's PMA
 * @tally: the totals to bring up to date
 * @may_clear: whether Sets are allowed
 * @interval_ms: the background polling interval
 * @query: the next thing to send
 * @cleared: counters that this pass has asked to clear
 * @poll_ms: on success, how soon the next pass is needed, or UINT_MAX
 * @doubts: replies to @query that were not believed
 * @witness: the last such reading
 */
struct pmactr_cycle {
	struct pmactr_pma *pma;
	struct pmactr_tally *tally;
	bool may_clear;
	unsigned int interval_ms;

	struct pmactr_query query;
	unsigned long cleared;
	unsigned int poll_ms;
	unsigned int doubts;
	struct pmactr_reading witness;
};

int pmactr_cycle_start(struct pmactr_cycle *cycle, u8 port, ktime_t now);
int pmactr_cycle_step(struct pmactr_cycle *cycle, int err, bool lost, const u8 *data, ktime_t now);

#endif
