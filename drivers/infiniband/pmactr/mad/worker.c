// SPDX-License-Identifier: GPL-2.0
/*
 * The work item of a poller, and the signals that drive it.
 *
 * It looks at its state, does what is due and returns. Everyone else only
 * raises a signal, so spurious runs are harmless and its state needs no lock.
 */
#include <linux/mutex.h>

#include "mad/worker.h"

/* How long a stop waits for a clear that is under way. */
#define GRACE_MS	2000

static struct workqueue_struct *pmactr_local_wq, *pmactr_remote_wq;
static DEFINE_MUTEX(pmactr_workers_lock);
static LIST_HEAD(pmactr_workers);

static void pmactr_worker_timeout(struct timer_list *timer)
{
	pmactr_worker_signal(container_of(timer, struct pmactr_worker, timer), 0);
}

/**
 * pmactr_worker_init() - set up a stopped worker, which ignores signals
 * @worker: the worker
 * @fn: its work
 * @owner: the value by which pmactr_worker_signal_all() selects it
 * @remote: it polls a remote node, so it never sleeps for long and no reader waits for it
 */
void pmactr_worker_init(struct pmactr_worker *worker, work_func_t fn, const void *owner,
			bool remote)
{
	worker->wq = remote ? pmactr_remote_wq : pmactr_local_wq;
	worker->owner = owner;
	spin_lock_init(&worker->lock);
	worker->signals = PMACTR_SIGNAL_STOPPED;
	INIT_WORK(&worker->work, fn);
	timer_setup(&worker->timer, pmactr_worker_timeout, 0);
	worker->wake_at = KTIME_MAX;
	init_completion(&worker->stopped);
	INIT_LIST_HEAD(&worker->node);
}

/* Raise @signal, which may be 0, and run the work item soon. */
void pmactr_worker_signal(struct pmactr_worker *worker, unsigned int signal)
{
	unsigned long flags;

	spin_lock_irqsave(&worker->lock, flags);
	WRITE_ONCE(worker->signals, worker->signals | signal);
	if (!(worker->signals & PMACTR_SIGNAL_STOPPED))
		queue_work(worker->wq, &worker->work);
	spin_unlock_irqrestore(&worker->lock, flags);
}

/* Signal all running workers of @owner, or all running workers if @owner is NULL. */
void pmactr_worker_signal_all(const void *owner, unsigned int signal)
{
	struct pmactr_worker *worker;

	mutex_lock(&pmactr_workers_lock);
	list_for_each_entry(worker, &pmactr_workers, node)
		if (!owner || worker->owner == owner)
			pmactr_worker_signal(worker, signal);
	mutex_unlock(&pmactr_workers_lock);
}

/* Lower the signals in @mask, and return those that were up. */
unsigned int pmactr_worker_take(struct pmactr_worker *worker, unsigned int mask)
{
	unsigned int signals;

	if (!pmactr_worker_pending(worker, mask))
		return 0;

	spin_lock_irq(&worker->lock);
	signals = worker->signals & mask;
	WRITE_ONCE(worker->signals, worker->signals & ~mask);
	spin_unlock_irq(&worker->lock);
	return signals;
}

/* This needs no lock, because a signal that it misses runs the work item again. */
bool pmactr_worker_pending(struct pmactr_worker *worker, unsigned int mask)
{
	return READ_ONCE(worker->signals) & mask;
}

/* If @when is still to come, return true and have the work item run again then. */
bool pmactr_worker_wait_until(struct pmactr_worker *worker, ktime_t when)
{
	if (!when || when <= ktime_get())
		return false;

	worker->wake_at = min(worker->wake_at, when);
	return true;
}

/*
 * The work item calls this last, to set its timer. A signal leaves the timer running, so that a
 * sweep does not stop and start it for each query.
 */
void pmactr_worker_sleep(struct pmactr_worker *worker)
{
	s64 left = max(worker->wake_at - ktime_get(), 0LL);

	if (worker->wake_at != KTIME_MAX)
		timer_reduce(&worker->timer, jiffies + nsecs_to_jiffies(left) + 1);
	worker->wake_at = KTIME_MAX;
}

/* The first run comes at once, and sees PMACTR_SIGNAL_EVENT. */
void pmactr_worker_start(struct pmactr_worker *worker)
{
	reinit_completion(&worker->stopped);

	mutex_lock(&pmactr_workers_lock);
	list_add_tail(&worker->node, &pmactr_workers);
	mutex_unlock(&pmactr_workers_lock);

	pmactr_worker_take(worker, ~0U);
	pmactr_worker_signal(worker, PMACTR_SIGNAL_EVENT);
}

/* The work item calls this to acknowledge PMACTR_SIGNAL_STOP. */
void pmactr_worker_stopped(struct pmactr_worker *worker)
{
	pmactr_worker_signal(worker, PMACTR_SIGNAL_STOPPED);
	complete_all(&worker->stopped);
}

/* Return a deadline for pmactr_worker_stop(). Workers that stop together share one. */
unsigned long pmactr_worker_deadline(void)
{
	return jiffies + msecs_to_jiffies(GRACE_MS);
}

/**
 * pmactr_worker_stop() - stop a worker, and wait until it has
 * @worker: one that was started, and may have had PMACTR_SIGNAL_STOP already
 * @deadline: the time, in jiffies, after which even a clear is aborted
 */
void pmactr_worker_stop(struct pmactr_worker *worker, unsigned long deadline)
{
	mutex_lock(&pmactr_workers_lock);
	list_del_init(&worker->node);
	mutex_unlock(&pmactr_workers_lock);

	pmactr_worker_signal(worker, PMACTR_SIGNAL_STOP);
	if (!wait_for_completion_timeout(&worker->stopped, max_t(long, deadline - jiffies, 0))) {
		pmactr_worker_signal(worker, PMACTR_SIGNAL_ABORT);
		wait_for_completion(&worker->stopped);
	}
	cancel_work_sync(&worker->work);
	timer_delete_sync(&worker->timer);
}

int __init pmactr_worker_module_init(void)
{
	/* Readers wait for local pollers, so those get a high priority. */
	pmactr_local_wq = alloc_workqueue("pmactr", WQ_UNBOUND | WQ_HIGHPRI, 0);
	if (!pmactr_local_wq)
		return -ENOMEM;

	/* Remote pollers never wait for a reply, so a few threads serve any number of them. */
	pmactr_remote_wq = alloc_workqueue("pmactr_remote", WQ_UNBOUND, 2);
	if (!pmactr_remote_wq) {
		destroy_workqueue(pmactr_local_wq);
		return -ENOMEM;
	}
	return 0;
}

void pmactr_worker_module_exit(void)
{
	destroy_workqueue(pmactr_remote_wq);
	destroy_workqueue(pmactr_local_wq);
}
