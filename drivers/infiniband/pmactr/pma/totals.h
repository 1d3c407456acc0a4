/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_TOTALS_H
#define PMACTR_PMA_TOTALS_H

#include "pma/backoff.h"
#include "pma/history.h"

struct pmactr_optional;

/**
 * struct pmactr_totals - one group of counters of one port, as sweeps keep it
 * @tally: what may be published
 * @history: and when that began and rose
 * @held: a copy with further readings, whose origin is not settled yet; or NULL
 * @held_lid: the LID that those came from
 * @held_at: when a sweep ended and left them unsettled
 * @held_clears: counters that were cleared among them
 * @reader: the sweep that is working on @held; any other leaves this port alone
 * @state: how its attributes are doing
 * @hurry_at: when a filling counter needs reading, or KTIME_MAX
 * @backoff: by attribute
 * @optional: for the standard group, the others that have been asked for. They
 *	      are held only while it is, and are settled with it.
 */
struct pmactr_totals {
	struct pmactr_tally tally;
	struct pmactr_history history;
	struct pmactr_tally *held;
	u16 held_lid;
	ktime_t held_at;
	unsigned long held_clears;
	const void *reader;

	enum pmactr_state state;
	ktime_t hurry_at;
	struct pmactr_backoff backoff[PMACTR_MAX_ATTRIBUTES];
	struct pmactr_optional *optional[PMACTR_GROUPS];
};

/**
 * struct pmactr_optional - an optional group of one port
 * @totals: its counters
 * @state: what its gate, or the last try at that, has said
 * @gated: the three fields below are valid
 * @caps: what promises its counters
 * @fec_mode: FECModeActive, or -1
 * @training: for FEC, pmactr_training() as of then
 * @backoff: of this port's part of the gate
 * @parents: by attribute, the sum of its counters' parents when it was last read
 */
struct pmactr_optional {
	struct pmactr_totals totals;
	enum pmactr_group_state state;
	bool gated;
	u64 caps;
	int fec_mode;
	u64 training;
	struct pmactr_backoff backoff;
	u64 parents[PMACTR_MAX_ATTRIBUTES];
};

void pmactr_totals_init(struct pmactr_totals *totals, const struct pmactr_group *group,
			ktime_t now);
struct pmactr_optional *pmactr_totals_optional(struct pmactr_totals *totals, unsigned int group,
					       ktime_t now);
void pmactr_totals_destroy(struct pmactr_totals *totals);
int pmactr_totals_hold(struct pmactr_totals *totals, const void *reader, u16 lid);
void pmactr_totals_settle(struct pmactr_totals *totals, bool credit);
void pmactr_totals_leave(struct pmactr_totals *totals, ktime_t now);
void pmactr_totals_merge(struct pmactr_totals *totals, struct pmactr_totals *other);

#endif
