// SPDX-License-Identifier: GPL-2.0
/*
 * Runs the sweeps of one node: waits until one is due, and gets each of its
 * queries sent. It sleeps in a direct call, but never for a MAD.
 */
#include <linux/moduleparam.h>

#include "mad/poller.h"
#include "mad/trace.h"
#include "params.h"
#include "pma/clearing.h"

static unsigned int pmactr_interval = 1000;

/* Whether any of @signals cuts the sweep short. A clear is finished first. */
static bool pmactr_interrupted(struct pmactr_poller *poller, unsigned int signals)
{
	if (pmactr_sweep_is_clearing(&poller->sweep))
		signals = PMACTR_SIGNAL_ABORT;
	return pmactr_worker_pending(&poller->worker, signals);
}

static void pmactr_report(struct pmactr_poller *poller, int err)
{
	const struct pmactr_sweep *sweep = &poller->sweep;
	const struct pmactr_agent *agent = poller->agent;

	if (!err && !sweep->failing && sweep->scope == PMACTR_SWEEP_ALL)
		pmactr_stats_sweep(poller->stats, poller->windows);

	/* With the link down, no news of the PMA is news. */
	if (sweep->failing == poller->logged_failing || sweep->pma.stand_in ||
	    (err && !sweep->failing) || err == -ENETDOWN)
		return;

	poller->logged_failing = sweep->failing;
	if (sweep->failing)
		pmactr_log_failing(agent->ibdev, agent->port, &poller->failure);
	else
		pmactr_log_recovered(agent->ibdev, agent->port, &poller->exchange.request.attempt);
}

/* Act on what one of the ops returned. */
static void pmactr_proceed(struct pmactr_poller *poller, int ret)
{
	struct pmactr_sweep *sweep = &poller->sweep;

	if (sweep->err) {
		poller->failure = poller->exchange.request.attempt;
		poller->failure.err = sweep->err;
		sweep->err = 0;
	}

	if (ret == PMACTR_MORE) {
		poller->phase = PMACTR_READY;
		pmactr_exchange_start(&poller->exchange, &sweep->query, sweep->finder.node.lid,
				      sweep->pma.direct);
		return;
	}

	poller->phase = ret == -EOPNOTSUPP ? PMACTR_RETIRED : PMACTR_IDLE;
	pmactr_turn_end(&poller->turn);
	pmactr_report(poller, ret);
	if (!ret)
		pmactr_backoff_reset(&poller->path.backoff);
}

static void pmactr_step(struct pmactr_poller *poller, int err, ktime_t now)
{
	/* Without SMPs, no remote node can prove who it is. */
	poller->sweep.may_clear = pmactr_may_clear() && (!poller->windows || pmactr_smp_window());
	poller->sweep.limited = !poller->sweep.pma.direct && pmactr_agent_is_limited(poller->agent);
	pmactr_proceed(poller, poller->ops->step(poller, err, poller->exchange.request.data, now));
}

static void pmactr_attempt_ended(struct pmactr_poller *poller)
{
	struct pmactr_request *request = &poller->exchange.request;
	int err = request->attempt.err;

	trace_pmactr_reply(poller->agent, request);

	/* After a port event the failure says nothing of the PMA: start over. */
	if (err && pmactr_interrupted(poller, PMACTR_SIGNAL_STOP | PMACTR_SIGNAL_EVENT)) {
		pmactr_step(poller, -ECANCELED, request->ended_at);
		return;
	}

	pmactr_stats_attempt(poller->stats, poller->windows, request);
	if (err == pmactr_wire_status(request->attempt.status))
		poller->answered = true;

	if (pmactr_exchange_again(&poller->exchange))
		poller->phase = PMACTR_READY;
	else
		pmactr_step(poller, err, request->ended_at);

	if (poller->windows)
		pmactr_turn_answered(&poller->turn, &poller->sweep, request);
}

static void pmactr_request_done(struct pmactr_request *request)
{
	struct pmactr_poller *poller = container_of(request, typeof(*poller), exchange.request);

	request->ended_at = ktime_get();
	pmactr_worker_signal(&poller->worker, PMACTR_SIGNAL_REPLY);
}

static bool pmactr_may_send(struct pmactr_poller *poller)
{
	if (pmactr_worker_wait_until(&poller->worker, poller->exchange.not_before))
		return false;
	return !poller->windows || pmactr_turn_take(&poller->turn, &poller->sweep);
}

/* Look for a node that is watched by GUID, beside its sweeps. */
static void pmactr_run_path(struct pmactr_poller *poller)
{
	const struct pmactr_finder *finder = &poller->sweep.finder;
	struct pmactr_path *path = &poller->path;

	if (!pmactr_sweep_wants_path(&poller->sweep) ||
	    pmactr_worker_pending(&poller->worker, PMACTR_SIGNAL_STOP)) {
		pmactr_path_stop(path);
		poller->located = false;
	} else if (!poller->located &&
		   pmactr_path_run(path, poller->agent, finder->port_guid ?: finder->wanted)) {
		pmactr_stats_path(poller->stats, &path->attempt);
		poller->located = true;
		if (!finder->node.lid)
			poller->failure = path->attempt;
	}
}

static bool pmactr_has_moved(const struct pmactr_poller *poller)
{
	return poller->located && poller->path.lid &&
	       poller->path.lid != poller->sweep.finder.node.lid;
}

/* The three functions below return false when the poller has to wait. */

static bool pmactr_run_idle(struct pmactr_poller *poller)
{
	struct pmactr_worker *worker = &poller->worker;
	struct pmactr_sweep *sweep = &poller->sweep;
	bool event = pmactr_worker_take(worker, PMACTR_SIGNAL_EVENT);

	sweep->interval_ms = poller->interval_ms ?: READ_ONCE(pmactr_interval);
	if (pmactr_worker_take(worker, PMACTR_SIGNAL_REFRESH))
		sweep->all_wanted = true;

	if (pmactr_has_moved(poller))
		poller->turn.speed = PMACTR_UNPROVEN;
	if (poller->located)
		pmactr_sweep_located(sweep, poller->path.lid);
	poller->located = false;

	if (event) {
		pmactr_exchange_forget_redirect(&poller->exchange);
		pmactr_backoff_reset(&poller->path.backoff);
	} else if (pmactr_worker_wait_until(worker, pmactr_sweep_due(sweep))) {
		return false;
	}

	pmactr_proceed(poller, poller->ops->begin(poller, event, ktime_get()));
	return true;
}

static bool pmactr_run_ready(struct pmactr_poller *poller)
{
	if (pmactr_interrupted(poller, PMACTR_SIGNAL_STOP) ||
	    (pmactr_has_moved(poller) && !poller->sweep.finder.sure))
		pmactr_step(poller, -ECANCELED, ktime_get());
	else if (!pmactr_may_send(poller))
		return false;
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
			pmactr_agent_cancel(request);
		else if (poller->windows)
			pmactr_turn_waiting(&poller->turn, &poller->sweep,
					    request->attempt.sent_at);
		return false;
	}

	pmactr_agent_release(request);
	pmactr_attempt_ended(poller);
	return true;
}

static bool pmactr_run(struct pmactr_poller *poller)
{
	pmactr_run_path(poller);
	if (poller->phase == PMACTR_READY)
		return pmactr_run_ready(poller);
	if (poller->phase == PMACTR_POSTED)
		return pmactr_run_posted(poller);

	if (pmactr_worker_pending(&poller->worker, PMACTR_SIGNAL_STOP)) {
		pmactr_path_stop(&poller->path);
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
	pmactr_worker_sleep(&poller->worker);
}

/**
 * pmactr_poller_init() - set up a stopped poller
 * @poller: zeroed but for the fields that its owner sets
 */
void pmactr_poller_init(struct pmactr_poller *poller)
{
	pmactr_worker_init(&poller->worker, pmactr_poller_work, poller->agent, poller->windows);
	poller->exchange.request.done = pmactr_request_done;
	poller->path.place.worker = &poller->worker;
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
