/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_WINDOW_H
#define PMACTR_MAD_WINDOW_H

#include <linux/list.h>
#include <linux/spinlock.h>

#include "mad/worker.h"

/**
 * struct pmactr_window - lets a few pollers have a request in flight, in order of arrival
 * @lock: guards the window, and @queue and @admitted of its places
 * @admitted: places inside
 * @waiting: the others
 */
struct pmactr_window {
	spinlock_t lock;	/* taken before a worker's */
	unsigned int admitted;
	struct list_head waiting;
};

/**
 * struct pmactr_place - one poller's place in a window, or in the queue for it
 * @window: that window, or NULL
 * @queue: in its @waiting
 * @admitted: it is inside
 * @worker: is woken when a wait ends
 */
struct pmactr_place {
	struct pmactr_window *window;
	struct list_head queue;
	bool admitted;
	struct pmactr_worker *worker;
};

/*
 * A local port has a window for each of these, so that slow nodes hold up only
 * each other. A prompt reply takes a node to the first, a late one to the next.
 */
enum pmactr_speed {
	PMACTR_PROMPT,
	PMACTR_UNPROVEN,	/* new, or late once */
	PMACTR_SLOW,		/* or dead */
	PMACTR_SPEEDS
};

void pmactr_window_init(struct pmactr_window *window);
bool pmactr_window_enter(struct pmactr_window *window, struct pmactr_place *place);
void pmactr_window_leave(struct pmactr_place *place);

#endif
