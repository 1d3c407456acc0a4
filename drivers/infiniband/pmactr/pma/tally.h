/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_TALLY_H
#define PMACTR_PMA_TALLY_H

#include "pma/backoff.h"
#include "pma/link.h"
#include "pma/wire.h"

/**
 * struct pmactr_count - what is known of one counter
 * @total: what is published
 * @initial: the part of @total that had happened before pmactr first saw the counter
 * @rose_at: when a reading last showed new events, or 0; not kept for traffic
 * @last: the last reading that was believed
 * @carried: what pmactr's own clears have wiped since someone else last reset the counter
 * @lap_ms: how long it takes to run through its whole range at the present rate; 0 if still
 * @ceilings: how often it was found at all ones
 * @own_clears: how often it fell because pmactr cleared it
 * @foreign_clears: how often it fell for any other reason
 */
struct pmactr_count {
	u64 total;
	u64 initial;
	ktime_t rose_at;
	u64 last;
	u64 carried;
	u32 lap_ms;
	u32 ceilings;
	u32 own_clears;
	u32 foreign_clears;
};

/**
 * struct pmactr_tally - all that readings have told about one group of counters of one port
 * @group: the counters
 * @count: what is known of each counter
 * @start_time_ms: wall-clock time of the first reading, which the port's owner sets
 * @plan: the source of each counter
 * @direct: whether that source is the driver's process_mad()
 * @seen: counters that have been read
 * @provisional: counters that only a stand-in has read; see pmactr_tally_stand_in()
 * @rebase: counters whose @count->last came from another source
 * @cleared: counters named in a Set since the last reading
 * @lower_bound: counters that may have missed events
 * @other_traffic: the sum of the narrow traffic counters that have no total, at the last reading
 *	of PortCounters. If it falls, someone has reset the port.
 * @bursty: counters that lately rose fast enough to fill between two sweeps
 * @burst_lap_ms: the shortest lap_ms of the counters in @bursty
 * @burst_until: when those bursts are forgotten
 * @read_at: by attribute, the time of its last reading
 * @whole_at: by attribute, the time of its last reading that left out no published counter
 * @sets: the backoff of clearing. A Set fails if no counter falls after it.
 * @link: in the standard group, the port's link
 * @link_read_at: when the link was read, or 0
 * @inactive_readings: how often in a row a remote link was found up, but not active
 * @link_hint: the value of pmactr_tally_link_hint() when the link was read
 * @caps: in an optional group, the capabilities that @plan was made from
 * @parents: for details, by attribute, the sum of its counters' parents at its last reading
 * @fec_mode: for FEC, the link's FECModeActive, or -1
 * @fec_mode_at: the @link_read_at of the link that was found to have this mode
 */
struct pmactr_tally {
	const struct pmactr_group *group;
	struct pmactr_count count[PMACTR_MAX_COUNTERS];
	u64 start_time_ms;
	struct pmactr_plan plan;
	bool direct;
	unsigned long seen;
	unsigned long provisional;
	unsigned long rebase;
	unsigned long cleared;
	unsigned long lower_bound;
	u64 other_traffic;
	unsigned long bursty;
	u32 burst_lap_ms;
	ktime_t burst_until;
	ktime_t read_at[PMACTR_MAX_ATTRIBUTES];
	ktime_t whole_at[PMACTR_MAX_ATTRIBUTES];
	struct pmactr_backoff sets;

	struct pmactr_link link;
	ktime_t link_read_at;
	u8 inactive_readings;
	u64 link_hint;

	u64 caps;
	u64 parents[PMACTR_MAX_ATTRIBUTES];
	int fec_mode;
	ktime_t fec_mode_at;
};

/* How a newer tally differs from an older one, as sets of counters. */
struct pmactr_news {
	unsigned long first;		/* those that were read for the first time */
	unsigned long errors;		/* the error counters that rose */
	unsigned long cleared;		/* those that someone else lowered */
	unsigned long own_clears;	/* the error counters that pmactr cleared */
	unsigned long saturated;	/* those that reached their ceiling */
	unsigned long unread;		/* errors last read before the port was out of reach */
	unsigned long link_lost;	/* errors last read before the link was down */
	bool link;			/* the link has changed */
};

/* Return the events that have happened since pmactr first saw a counter. */
static inline u64 pmactr_risen(const struct pmactr_count *count)
{
	return count->total - count->initial;
}

/* Return what the hardware counter would show if it were wide and pmactr had never cleared it. */
static inline u64 pmactr_since_reset(const struct pmactr_count *count)
{
	return count->carried + count->last;
}

/* Return the counters to publish, which are those that are promised and have been read. */
static inline unsigned long pmactr_tally_present(const struct pmactr_tally *tally)
{
	return tally->seen & pmactr_planned(&tally->plan);
}

/* Return the attribute that a planned counter comes from. */
static inline unsigned int pmactr_tally_attr(const struct pmactr_tally *tally, unsigned int id)
{
	unsigned int attr = PMACTR_MAX_ATTRIBUTES - 1;

	while (attr && !(tally->plan.from[attr] & BIT(id)))
		attr--;
	return attr;
}

static inline ktime_t pmactr_tally_read_at(const struct pmactr_tally *tally, unsigned int id)
{
	return tally->read_at[pmactr_tally_attr(tally, id)];
}

static inline const struct pmactr_field *pmactr_tally_field(const struct pmactr_tally *tally,
							    unsigned int id)
{
	return &tally->group->counters[id].in[pmactr_tally_attr(tally, id)];
}

void pmactr_tally_init(struct pmactr_tally *tally, const struct pmactr_group *group, ktime_t now);
ktime_t pmactr_tally_oldest(const struct pmactr_tally *tally);
unsigned long pmactr_tally_saturated(const struct pmactr_tally *tally);
unsigned long pmactr_tally_carried(const struct pmactr_tally *tally);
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
bool pmactr_tally_news(const struct pmactr_tally *old, const struct pmactr_tally *new,
		       struct pmactr_news *news);
void pmactr_tally_merge(struct pmactr_tally *tally, const struct pmactr_tally *other);

/* clearing.c */
#define PMACTR_MIN_POLL_MS	10U

void pmactr_clearing_observe(struct pmactr_tally *tally, const struct pmactr_reading *reading,
			     unsigned int interval_ms, ktime_t now);
unsigned long pmactr_clearing_due(const struct pmactr_tally *tally, unsigned long counters,
				  unsigned int interval_ms, ktime_t now);
unsigned int pmactr_clearing_poll_ms(const struct pmactr_tally *tally, unsigned long counters);

#endif
