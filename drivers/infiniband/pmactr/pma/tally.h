/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_TALLY_H
#define PMACTR_PMA_TALLY_H

#include <linux/ktime.h>

#include "pma/wire.h"

/**
 * struct pmactr_count - the history of one counter
 * @total: what is published
 * @last: the last reading that was believed
 * @lap_ms: time to run through its whole range at the present rate; 0 if still
 * @ceilings: times it was found at all ones
 * @own_clears: falls that pmactr asked for
 * @foreign_clears: all other falls
 */
struct pmactr_count {
	u64 total;
	u64 last;
	u32 lap_ms;
	u32 ceilings;
	u32 own_clears;
	u32 foreign_clears;
};

/**
 * struct pmactr_tally - the history of one port; all zeros before any reading
 * @count: indexed by enum pmactr_counter_id
 * @plan: the source of each counter
 * @direct: whether that source is the driver's process_mad()
 * @futile_sets: Sets in a row that no fall followed
 * @seen: counters that have been read
 * @rebase: counters whose @count->last came from another source
 * @cleared: counters named in a Set since the last reading
 * @lower_bound: counters that may have missed events
 * @narrow_at: when PortCounters was last read
 * @complete_at: when all counters were last read
 * @paused_until: no Set before this time
 */
struct pmactr_tally {
	struct pmactr_count count[PMACTR_COUNTERS];
	struct pmactr_plan plan;
	bool direct;
	u8 futile_sets;
	unsigned long seen;
	unsigned long rebase;
	unsigned long cleared;
	unsigned long lower_bound;
	ktime_t narrow_at;
	ktime_t complete_at;
	ktime_t paused_until;
};

/* The counters to publish: promised, and read at least once. */
static inline unsigned long pmactr_tally_present(const struct pmactr_tally *tally)
{
	return tally->seen & (tally->plan.narrow | tally->plan.wide);
}

void pmactr_tally_source(struct pmactr_tally *tally, struct pmactr_plan plan, bool direct);
unsigned long pmactr_tally_falls(const struct pmactr_tally *tally,
				 const struct pmactr_reading *reading);
bool pmactr_tally_believes(const struct pmactr_tally *tally, const struct pmactr_reading *reading,
			   const struct pmactr_reading *witness);
u64 pmactr_tally_gain(const struct pmactr_tally *tally, const struct pmactr_reading *reading,
		      unsigned int id);
void pmactr_tally_add(struct pmactr_tally *tally, const struct pmactr_reading *reading);

#endif
