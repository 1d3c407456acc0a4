/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_WORKER_H
#define PMACTR_MAD_WORKER_H

#include <linux/completion.h>
#include <linux/ktime.h>
#include <linux/timer.h>
#include <linux/workqueue.h>

enum {
	PMACTR_SIGNAL_REPLY	= BIT(0),	/* the MAD layer is done with the request */
	PMACTR_SIGNAL_REFRESH	= BIT(1),	/* a reader wants fresh totals */
	PMACTR_SIGNAL_EVENT	= BIT(2),	/* a port event; also the first signal */
	PMACTR_SIGNAL_STOP	= BIT(3),	/* stop as soon as that loses nothing */
	PMACTR_SIGNAL_ABORT	= BIT(4),	/* stop now */
	PMACTR_SIGNAL_STOPPED	= BIT(5),
};

/**
 * struct pmactr_worker - a work item that others drive only by signals
 * @wq: where it runs
 * @owner: what pmactr_worker_signal_all() selects it by
 * @lock: guards @signals, and orders queueing with stopping
 * @signals: PMACTR_SIGNAL_* bits
 * @work: the item
 * @timer: runs it when the time that it last waited for has come
 * @wake_at: the earliest time that this run of it waits for
 * @stopped: it has acknowledged PMACTR_SIGNAL_STOP
 * @node: its link in the list of running workers
 */
struct pmactr_worker {
	struct workqueue_struct *wq;
	const void *owner;
	spinlock_t lock;	/* also taken in interrupts */
	unsigned int signals;
	struct work_struct work;
	struct timer_list timer;
	ktime_t wake_at;
	struct completion stopped;
	struct list_head node;
};

int pmactr_worker_module_init(void);
void pmactr_worker_module_exit(void);

void pmactr_worker_init(struct pmactr_worker *worker, work_func_t fn, const void *owner,
			bool remote);
void pmactr_worker_start(struct pmactr_worker *worker);
void pmactr_worker_signal(struct pmactr_worker *worker, unsigned int signal);
void pmactr_worker_signal_all(const void *owner, unsigned int signal);
unsigned long pmactr_worker_deadline(void);
void pmactr_worker_stop(struct pmactr_worker *worker, unsigned long deadline);

/* Only the work item itself calls these. */
unsigned int pmactr_worker_take(struct pmactr_worker *worker, unsigned int mask);
bool pmactr_worker_pending(struct pmactr_worker *worker, unsigned int mask);
bool pmactr_worker_wait_until(struct pmactr_worker *worker, ktime_t when);
void pmactr_worker_sleep(struct pmactr_worker *worker);
void pmactr_worker_stopped(struct pmactr_worker *worker);

#endif
