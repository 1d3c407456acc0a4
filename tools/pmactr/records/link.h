/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_LINK_H
#define PMACTR_RECORDS_LINK_H

#include <stdbool.h>
#include <string.h>

/* A width and a speed. With no lanes it is not known. */
struct pace {
	unsigned int lanes;
	char speed[8];
};

/* A port's link, in the module's words. Its state is empty while it is not known. */
struct link {
	char state[8];
	char phys_state[16];
	bool ethernet;		/* its widths and speeds only stand for a rate */
	bool degraded;		/* as the module sees it, until judge_rates() has decided */
	struct pace best;	/* what it should run at, if it is degraded or lost */
	unsigned int best_mbps;	/* the rate that the limits expect, if it is below that */
	struct pace fastest;	/* what it has run at, if that is more than now */

	/* Only while it is up. */
	unsigned int lanes;
	char speed[8];
	unsigned int mbps;
	unsigned int netdev_mbps;	/* its true rate, which those may only come near, or 0 */
	unsigned int enabled_lanes;	/* these two are the most that this end enables, or 0 */
	unsigned int enabled_lane_mbps;
};

/* These are asked often, and unlike strcmp(), memcmp() takes no call. */
static inline bool is_active(const struct link *link)
{
	return !memcmp(link->state, "active", sizeof("active"));
}

static inline bool is_down(const struct link *link)
{
	return !memcmp(link->state, "down", sizeof("down"));
}

/* The most that its port allows, or 0 if that is not known. */
static inline unsigned int enabled_mbps(const struct link *link)
{
	return link->enabled_lanes * link->enabled_lane_mbps;
}

static inline bool is_at_its_best(const struct link *link)
{
	return is_active(link) && !link->degraded && link->mbps && link->mbps == enabled_mbps(link);
}

static inline unsigned int true_mbps(const struct link *link)
{
	return link->netdev_mbps ?: link->mbps;
}

struct pace link_pace(const struct link *link);
unsigned int pace_mbps(struct pace pace);
unsigned int data_mbps(const struct link *link);
struct pace faster_pace(struct pace a, struct pace b);
struct pace make_pace(unsigned int lanes, unsigned int lane_mbps);
struct pace limit_pace(struct pace pace, struct pace most);

#endif
