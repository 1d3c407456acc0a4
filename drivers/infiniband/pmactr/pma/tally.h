/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_TALLY_H
#define PMACTR_PMA_TALLY_H

#include <linux/ktime.h>

#include "pma/link.h"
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
 * struct pmactr_tally - the history of one group of counters of one port
 * @group: the counters
 * @count: by counter
 * @plan: the source of each counter
 * @direct: whether that source is the driver's process_mad()
 * @futile_sets: Sets in a row that no fall followed
 * @seen: counters that have been read
 * @provisional: counters that only a stand-in has read; see pmactr_tally_stand_in()
 * @rebase: counters whose @count->last came from another source
 * @cleared: counters named in a Set since the last reading
 * @lower_bound: counters that may have missed events
 * @bursty: counters that lately rose fast enough to fill between two sweeps
 * @burst_lap_ms: the shortest lap of those
 * @burst_until: when they are forgotten
 * @read_at: by attribute, its last reading
 * @whole_at: by attribute, its last reading that left out no published counter
 * @paused_until: no Set before this time
 * @link: the port's link, which is as much in doubt as its readings
 * @link_asked: it has been asked for, whatever the answer
 * @link_hint: pmactr_tally_link_hint() as of then
 */
struct pmactr_tally {
	const struct pmactr_group *group;
	struct pmactr_count count[PMACTR_MAX_COUNTERS];
	struct pmactr_plan plan;
	bool direct;
	u8 futile_sets;
	unsigned long seen;
	unsigned long provisional;
	unsigned long rebase;
	unsigned long cleared;
	unsigned long lower_bound;
	unsigned long bursty;
	u32 burst_lap_ms;
	ktime_t burst_until;
	ktime_t read_at[PMACTR_MAX_ATTRIBUTES];
	ktime_t whole_at[PMACTR_MAX_ATTRIBUTES];
	ktime_t paused_until;
	struct pmactr_link link;
	bool link_asked;
	u64 link_hint;
};

/* The counters to publish: promised, and read at least once. */
static inline unsigned long pmactr_tally_present(const struct pmactr_tally *tally)
{
	return tally->seen & pmactr_planned(&tally->plan);
}

/* The attribute that a planned counter comes from. */
static inline unsigned int pmactr_tally_attr(const struct pmactr_tally *tally, unsigned int id)
{
	unsigned int attr = PMACTR_MAX_ATTRIBUTES - 1;

	while (attr && !(tally->plan.from[attr] & BIT(id)))
		attr--;
	return attr;
}

static inline const struct pmactr_field *pmactr_tally_field(const struct pmactr_tally *tally,
							    unsigned int id)
{
	return &tally->group->counters[id].in[pmactr_tally_attr(tally, id)];
}

void pmactr_tally_init(struct pmactr_tally *tally, const struct pmactr_group *group, ktime_t now);
u64 pmactr_tally_age_ms(const struct pmactr_tally *tally, ktime_t now);
unsigned long pmactr_tally_saturated(const struct pmactr_tally *tally);
u64 pmactr_tally_link_hint(const struct pmactr_tally *tally);
void pmactr_tally_source(struct pmactr_tally *tally, const struct pmactr_plan *plan, bool direct);
void pmactr_tally_stand_in(struct pmactr_tally *tally, struct pmactr_plan *plan);
unsigned long pmactr_tally_falls(const struct pmactr_tally *tally,
				 const struct pmactr_reading *reading);
bool pmactr_tally_believes(const struct pmactr_tally *tally, const struct pmactr_reading *reading,
			   const struct pmactr_reading *witness);
u64 pmactr_tally_gain(const struct pmactr_tally *tally, const struct pmactr_reading *reading,
		      unsigned int id);
void pmactr_tally_add(struct pmactr_tally *tally, const struct pmactr_reading *reading,
		      ktime_t now);
void pmactr_tally_confirm(struct pmactr_tally *tally, unsigned int attr, ktime_t now);
void pmactr_tally_merge(struct pmactr_tally *tally, const struct pmactr_tally *other);

#endif
