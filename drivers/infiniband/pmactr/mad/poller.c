// SPDX-License-Identifier: GPL-2.0
/*
 * Runs the sweeps of one node: waits until one is due, and gets each of its
 * queries sent. It sleeps in a direct call, but never for a MAD.
 */
#include <linux/moduleparam.h>

#include "mad/poller.h"
#include "mad/trace.h"
#include "params.h"
#include "pma/tally.h"

static unsigned int pmactr_interval = 1000;

/* Tell whether any of @signals cuts the sweep short. Only an abort interrupts a clear. */
static bool pmactr_interrupted(struct pmactr_poller *poller, unsigned int signals)
{
	if (pmactr_sweep_is_clearing(&poller->cursor))
		signals = PMACTR_SIGNAL_ABORT;
	return pmactr_worker_pending(&poller->worker, signals);
}

/* Count a sweep that has ended with @err, and log if the node has begun or ceased to fail. */
static void pmactr_report(struct pmactr_poller *poller, int err)
{
	const struct pmactr_agent *agent = poller->agent;
	bool failing = poller->node.schedule.failing;

	if (!err && !failing && poller->cursor.whole)
		pmactr_stats_sweep(poller->stats, poller->windows);

	/* While the local link is down the PMA cannot be asked, so its state is not logged. */
	if (poller->node.pma.stand_in || err == -ENETDOWN)
		return;
	if (failing == poller->logged_failing || (err && !failing))
		return;

	poller->logged_failing = failing;
	pmactr_log_change(agent->ibdev, agent->port, failing,
			  failing ? &poller->failure : &poller->exchange.request.attempt);
}

/* Act on what one of the ops returned. */
static void pmactr_proceed(struct pmactr_poller *poller, int ret)
{
	struct pmactr_cursor *cursor = &poller->cursor;
	struct pmactr_node *node = &poller->node;

	if (cursor->err || (ret < 0 && ret != -ECANCELED)) {
		poller->failure = poller->exchange.request.attempt;
		poller->failure.err = cursor->err ?: ret;
		cursor->err = 0;
	}

	if (ret == PMACTR_MORE) {
		poller->phase = PMACTR_READY;
		pmactr_exchange_start(&poller->exchange, &cursor->query, node->finder.found.lid,
				      node->pma.direct);
		return;
	}

	poller->phase = ret == -EOPNOTSUPP && !poller->windows ? PMACTR_RETIRED : PMACTR_IDLE;
	pmactr_turn_end(&poller->turn);
	pmactr_report(poller, ret);
}

static void pmactr_step(struct pmactr_poller *poller, int err, ktime_t now)
{
	/* Without SMPs, no remote node can prove who it is. */
	poller->node.may_clear = READ_ONCE(pmactr_params.clear) &&
				 (!poller->windows || pmactr_smp_window());
	pmactr_proceed(poller, poller->ops->step(poller, err, poller->exchange.request.data, now));
}

static void pmactr_attempt_ended(struct pmactr_poller *poller)
{
	struct pmactr_request *request = &poller->exchange.request;
	bool to_sa = pmactr_is_sa(&request->attempt.query);
	int err = request->attempt.err;

	trace_pmactr_reply(poller->agent, request);

	/* After a port event, the failure may be the link's and not the PMA's, so start over. */
	if (err && pmactr_interrupted(poller, PMACTR_SIGNAL_STOP | PMACTR_SIGNAL_EVENT)) {
		pmactr_step(poller, -ECANCELED, request->ended_at);
		return;
	}

	pmactr_stats_attempt(poller->stats, poller->windows, request);
	if (to_sa)
		pmactr_turn_sa_answered(&poller->turn, request);

	if (pmactr_exchange_again(&poller->exchange))
		poller->phase = PMACTR_READY;
	else
		pmactr_step(poller, err, request->ended_at);

	if (poller->windows && !to_sa)
		pmactr_turn_answered(&poller->turn, &poller->cursor, request);
}

static void pmactr_request_done(struct pmactr_request *request)
{
	struct pmactr_poller *poller = container_of(request, typeof(*poller), exchange.request);

	request->ended_at = ktime_get();
	pmactr_worker_signal(&poller->worker, PMACTR_SIGNAL_REPLY);
}

/* Return 0 to send the query, -EAGAIN to wait, or another errno as the query's outcome. */
static int pmactr_await_turn(struct pmactr_poller *poller)
{
	if (pmactr_interrupted(poller, PMACTR_SIGNAL_STOP))
		return -ECANCELED;
	if (pmactr_worker_wait_until(&poller->worker, poller->exchange.not_before))
		return -EAGAIN;
	return poller->windows ? pmactr_turn_take(&poller->turn, &poller->cursor) : 0;
}

/* The three functions below return false when the poller has to wait. */

static bool pmactr_run_idle(struct pmactr_poller *poller)
{
	struct pmactr_worker *worker = &poller->worker;
	bool event = pmactr_worker_take(worker, PMACTR_SIGNAL_EVENT);

	poller->node.interval_ms = poller->interval_ms ?: READ_ONCE(pmactr_interval);
	if (pmactr_worker_take(worker, PMACTR_SIGNAL_REFRESH))
		pmactr_node_refresh(&poller->node);

	if (event)
		poller->exchange.redirect.lid = 0;
	else if (pmactr_worker_wait_until(worker, pmactr_node_due(&poller->node)))
		return false;

	pmactr_proceed(poller, poller->ops->begin(poller, event, ktime_get()));
	return true;
}

static bool pmactr_run_ready(struct pmactr_poller *poller)
{
	int err = pmactr_await_turn(poller);

	if (err == -EAGAIN)
		return false;

	if (err)
		pmactr_step(poller, err, ktime_get());
	else if (pmactr_exchange_send(&poller->exchange, poller->agent))
		poller->phase = PMACTR_POSTED;
	else
		pmactr_attempt_ended(poller);
	return true;
}

static bool pmactr_run_posted(struct pmactr_poller *poller)
{
	struct pmactr_request *request = &poller->exchange.request;

	if (!pmactr_worker_take(&poller->worker, PMACTR_SIGNAL_REPLY)) {
		if (pmactr_interrupted(poller, PMACTR_SIGNAL_STOP | PMACTR_SIGNAL_EVENT))
			ib_cancel_mad(request->buf);
		else if (poller->windows)
			pmactr_turn_waiting(&poller->turn, &poller->cursor,
					    request->attempt.sent_at);
		return false;
	}

	ib_free_send_mad(request->buf);
	pmactr_attempt_ended(poller);
	return true;
}

static bool pmactr_run(struct pmactr_poller *poller)
{
	if (poller->phase == PMACTR_READY)
		return pmactr_run_ready(poller);
	if (poller->phase == PMACTR_POSTED)
		return pmactr_run_posted(poller);

	if (pmactr_worker_pending(&poller->worker, PMACTR_SIGNAL_STOP)) {
		pmactr_worker_stopped(&poller->worker);
		return false;
	}
	return poller->phase == PMACTR_IDLE && pmactr_run_idle(poller);
}

static void pmactr_poller_work(struct work_struct *work)
{
	struct pmactr_poller *poller = container_of(work, struct pmactr_poller, worker.work);

	while (pmactr_run(poller))
		cond_resched();

	/* Queries that follow each other share an address handle. A poller that waits has none. */
	if (poller->phase != PMACTR_POSTED)
		pmactr_agent_drop_ah(&poller->exchange.request);
	pmactr_worker_sleep(&poller->worker);
}

/* Set up a stopped poller, which is all zeros but for the fields that its owner sets. */
void pmactr_poller_init(struct pmactr_poller *poller)
{
	pmactr_worker_init(&poller->worker, pmactr_poller_work, poller->agent, poller->windows);
	poller->exchange.request.done = pmactr_request_done;
	pmactr_turn_init(&poller->turn, poller->windows, poller->agent, &poller->worker);
}

static int pmactr_set_interval(const char *text, const struct kernel_param *kp)
{
	int err = pmactr_set_ms(text, kp->arg, PMACTR_MIN_POLL_MS);

	if (!err)
		pmactr_worker_signal_all(NULL, 0);
	return err;
}

static const struct kernel_param_ops pmactr_interval_ops = {
	.set = pmactr_set_interval,
	.get = param_get_uint,
};

module_param_cb(interval_ms, &pmactr_interval_ops, &pmactr_interval, 0644);
MODULE_PARM_DESC(interval_ms, "Background polling interval, 10 to 3600000 (default 1000)");
