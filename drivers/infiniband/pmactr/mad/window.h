/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_WINDOW_H
#define PMACTR_MAD_WINDOW_H

#include <linux/list.h>
#include <linux/spinlock.h>

#include "mad/worker.h"

/* How a node has been answering. A prompt reply takes it to the first, a late one to the next. */
enum pmactr_promptness {
	PMACTR_PROMPT,
	PMACTR_UNPROVEN,	/* new, or late once */
	PMACTR_SLOW,		/* or dead */
	PMACTR_QUEUES
};

/**
 * struct pmactr_window - lets a few pollers have a request in flight
 * @lock: guards the window, and @queue and @admitted of its places
 * @size: how many, as the last to enter had it
 * @admitted: places inside
 * @waiting: the others. The faster go first, and else in order of arrival.
 */
struct pmactr_window {
	spinlock_t lock;	/* taken before a worker's */
	unsigned int size;
	unsigned int admitted;
	struct list_head waiting[PMACTR_QUEUES];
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

void pmactr_window_init(struct pmactr_window *window);
bool pmactr_window_enter(struct pmactr_window *window, unsigned int size,
			 struct pmactr_place *place, enum pmactr_promptness promptness);
void pmactr_window_leave(struct pmactr_place *place);
bool pmactr_window_is_full(struct pmactr_window *window);

#endif
