/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_LINK_H
#define PMACTR_RECORDS_LINK_H

#include <stdbool.h>
#include <string.h>

/* A port's link, in the module's words. Its state is empty while it is not known. */
struct link {
	char state[8];
	char phys_state[16];
	bool degraded;		/* as the module sees it, until judge_rate() has decided */
	unsigned int best_mbps;	/* what both ends enable, if judge_rate() knows it */
	unsigned int best_lanes;	/* these two are set if it is degraded or lost */
	char best_speed[8];

	/* Only while it is up. */
	unsigned int lanes;
	char speed[8];
	unsigned int mbps;
	unsigned int enabled_lanes;	/* these two are the most that this end enables, or 0 */
	unsigned int enabled_lane_mbps;
};

static inline bool is_active(const struct link *link)
{
	return !strcmp(link->state, "active");
}

static inline bool is_down(const struct link *link)
{
	return !strcmp(link->state, "down");
}

#endif
