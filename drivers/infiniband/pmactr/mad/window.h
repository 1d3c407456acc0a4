/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_WINDOW_H
#define PMACTR_MAD_WINDOW_H

#include <linux/list.h>
#include <linux/spinlock.h>

/* A local port's lanes. A prompt reply takes a node to the first, a late one to the next. */
enum pmactr_lane_id {
	PMACTR_LANE_PROMPT,
	PMACTR_LANE_UNPROVEN,	/* new, or late once */
	PMACTR_LANE_SLOW,	/* or dead */
	PMACTR_LANES
};

/**
 * struct pmactr_lane - admits a few pollers at a time, in order of arrival
 * @lock: guards the lane, and @queue and @admitted of its tickets
 * @admitted: tickets inside
 * @waiting: the others
 */
struct pmactr_lane {
	spinlock_t lock;	/* taken before a poller's */
	unsigned int admitted;
	struct list_head waiting;
};

/**
 * struct pmactr_ticket - one poller's place
 * @lane: the lane it is in or waits for, or NULL
 * @queue: in that lane's @waiting
 * @admitted: it is inside
 * @wake: called under the lane's lock when a wait ends
 */
struct pmactr_ticket {
	struct pmactr_lane *lane;
	struct list_head queue;
	bool admitted;
	void (*wake)(struct pmactr_ticket *ticket);
};

void pmactr_lane_init(struct pmactr_lane *lane);
bool pmactr_lane_enter(struct pmactr_lane *lane, struct pmactr_ticket *ticket);
void pmactr_lane_leave(struct pmactr_ticket *ticket);

#endif
