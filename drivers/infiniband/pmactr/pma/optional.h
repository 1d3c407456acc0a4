/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_OPTIONAL_H
#define PMACTR_PMA_OPTIONAL_H

#include "pma/node.h"

/**
 * struct pmactr_view - an optional group of one port, as readers see it
 * @state: whether it is being read
 * @fec_mode: FECModeActive, or -1
 * @tally: its totals
 * @history: and when they began and rose
 */
struct pmactr_view {
	enum pmactr_group_state state;
	int fec_mode;
	struct pmactr_tally tally;
	struct pmactr_history history;
};

/**
 * struct pmactr_views - all of them
 * @groups: those that are turned on
 * @of: by group, for those
 */
struct pmactr_views {
	unsigned long groups;
	struct pmactr_view of[PMACTR_GROUPS];
};

/* These are about the optional group of the port that the sweep has come to. */
bool pmactr_optional_plan(struct pmactr_sweep *sweep, ktime_t now);
void pmactr_optional_read(struct pmactr_sweep *sweep);

void pmactr_views_take(struct pmactr_views *views, const struct pmactr_totals *totals,
		       unsigned long groups);
u64 pmactr_views_present(const struct pmactr_views *views);

#endif
