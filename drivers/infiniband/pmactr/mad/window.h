/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_WINDOW_H
#define PMACTR_MAD_WINDOW_H

#include <linux/list.h>
#include <linux/spinlock.h>

#include "mad/worker.h"

/*
 * How a node has been answering. A prompt reply makes it prompt, and a late reply moves it one
 * step down this list.
 */
enum pmactr_promptness {
	PMACTR_PROMPT,
	PMACTR_UNPROVEN,	/* new, or late once */
	PMACTR_SLOW,		/* late again, or dead */
	PMACTR_QUEUES
};

/**
 * struct pmactr_window - lets a few pollers have a request in flight
 * @lock: guards the window, and @queue and @admitted of its places
 * @size: how many places it has, as given by the last poller that entered
 * @admitted: how many places are taken
 * @waiting: the places that wait, in one queue for each promptness. Prompt nodes go first.
 */
struct pmactr_window {
	spinlock_t lock;	/* taken before a worker's */
	unsigned int size;
	unsigned int admitted;
	struct list_head waiting[PMACTR_QUEUES];
};

/* One poller's place in a window, or in the queue for it. */
struct pmactr_place {
	struct pmactr_window *window;	/* the window that it is in or waits for, or NULL */
	struct list_head queue;		/* its link in one of the window's queues */
	bool admitted;			/* it is inside the window, and no longer waits */
	struct pmactr_worker *worker;	/* the worker to wake when it is admitted */
};

void pmactr_window_init(struct pmactr_window *window);
bool pmactr_window_enter(struct pmactr_window *window, unsigned int size,
			 struct pmactr_place *place, enum pmactr_promptness promptness);
void pmactr_window_leave(struct pmactr_place *place);
bool pmactr_window_is_full(struct pmactr_window *window);

#endif
