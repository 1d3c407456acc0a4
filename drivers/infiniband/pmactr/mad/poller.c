// SPDX-License-Identifier: GPL-2.0
/*
 * When to send: intervals, retries, redirects and backoff.
 *
 * Each poller is one work item that looks at its state, does what is due and
 * returns. It sleeps in a direct call, but never for a MAD. Everyone else only
 * raises a signal, so spurious runs are harmless and its state needs no lock.
 */
#include "mad/direct.h"
#include "mad/poller.h"
#include "mad/trace.h"
#include "params.h"

#define MAX_RETRIES	2
#define MAX_REDIRECTS	3
#define BUSY_DELAY_MS	10
#define PROMPT_MS	50
#define GRACE_MS	2000
#define MIN_BACKOFF_MS	125U
#define MAX_BACKOFF_MS	60000U

enum {
	SIGNAL_REPLY	= BIT(0),
	SIGNAL_REFRESH	= BIT(1),
	SIGNAL_EVENT	= BIT(2),
	SIGNAL_STOP	= BIT(3),
	SIGNAL_ABORT	= BIT(4),
	SIGNAL_STOPPED	= BIT(5),
};

static struct workqueue_struct *pmactr_local_wq, *pmactr_remote_wq;
static DEFINE_MUTEX(pmactr_pollers_lock);
static LIST_HEAD(pmactr_pollers);

static struct workqueue_struct *pmactr_wq(const struct pmactr_poller *poller)
{
	return poller->lanes ? pmactr_remote_wq : pmactr_local_wq;
}

static void pmactr_signal(struct pmactr_poller *poller, unsigned int signal)
{
	unsigned long flags;

	spin_lock_irqsave(&poller->lock, flags);
	poller->signals |= signal;
	if (!(poller->signals & SIGNAL_STOPPED))
		mod_delayed_work(pmactr_wq(poller), &poller->work, 0);
	spin_unlock_irqrestore(&poller->lock, flags);
}

static unsigned int pmactr_take(struct pmactr_poller *poller, unsigned int mask)
{
	unsigned int signals;

	spin_lock_irq(&poller->lock);
	signals = poller->signals & mask;
	poller->signals &= ~mask;
	spin_unlock_irq(&poller->lock);
	return signals;
}

static bool pmactr_pending(struct pmactr_poller *poller, unsigned int mask)
{
	bool pending;

	spin_lock_irq(&poller->lock);
	pending = poller->signals & mask;
	spin_unlock_irq(&poller->lock);
	return pending;
}

static unsigned int pmactr_cancel_signals(const struct pmactr_poller *poller)
{
	return poller->must_finish ? SIGNAL_ABORT : SIGNAL_STOP;
}

/* Return true if @when has not come, and run again then. */
static bool pmactr_wait_until(struct pmactr_poller *poller, unsigned long when)
{
	long delay = when - jiffies;

	if (delay > 0)
		queue_delayed_work(pmactr_wq(poller), &poller->work, delay);
	return delay > 0;
}

static void pmactr_sweep_failed(struct pmactr_poller *poller, int err)
{
	/* An earlier failure may have been overcome. */
	if (poller->failure.err != err) {
		poller->failure = poller->request.attempt;
		poller->failure.err = err;
	}
	if (!poller->failing)
		pmactr_log_failing(poller->agent->ibdev, poller->agent->port, &poller->failure);

	poller->failing = true;
	WRITE_ONCE(poller->backoff_ms, poller->partial ? 0 :
		   clamp(2 * poller->backoff_ms, MIN_BACKOFF_MS, MAX_BACKOFF_MS));
}

/* Act on what one of the ops returned. */
static void pmactr_proceed(struct pmactr_poller *poller, int ret)
{
	if (ret == PMACTR_MORE) {
		poller->phase = PMACTR_READY;
		return;
	}

	poller->phase = ret == -EOPNOTSUPP ? PMACTR_RETIRED : PMACTR_IDLE;
	poller->idle_since = jiffies;
	pmactr_lane_leave(&poller->ticket);

	if (!ret) {
		if (poller->failing)
			pmactr_log_recovered(poller->agent->ibdev, poller->agent->port,
					     &poller->request.attempt);
		poller->failing = false;
		WRITE_ONCE(poller->backoff_ms, 0);
		pmactr_journal_sweep(poller->journal, poller->lanes);
	} else if (ret != -ENETDOWN && ret != -ECANCELED && ret != -EOPNOTSUPP) {
		pmactr_sweep_failed(poller, ret);
	}
}

static bool pmactr_retry(struct pmactr_poller *poller)
{
	struct pmactr_attempt *attempt = &poller->request.attempt;

	/* Events that came since the reading would be lost to a second Set. */
	if (attempt->query.clear)
		return false;

	if (attempt->err == -EREMCHG && !attempt->direct && pmactr_is_pma(&attempt->query)) {
		poller->redirect = attempt->to;
		poller->redirected_lid = poller->lid;
		return poller->redirects++ < MAX_REDIRECTS &&
		       !pmactr_wire_redirect(poller->request.data, &poller->redirect);
	}

	if (attempt->err == -EBUSY)
		poller->not_before = jiffies + msecs_to_jiffies(BUSY_DELAY_MS);
	else
		poller->lost = true;

	return poller->may_retry && attempt->err != -EOPNOTSUPP && poller->retries++ < MAX_RETRIES;
}

/* A prompt node keeps its place for the whole sweep; the others take turns. */
static void pmactr_choose_lane(struct pmactr_poller *poller)
{
	const struct pmactr_request *request = &poller->request;
	bool prompt = ktime_ms_delta(request->ended_at, request->attempt.sent_at) < PROMPT_MS;

	if (!prompt || poller->lane != PMACTR_LANE_PROMPT)
		pmactr_lane_leave(&poller->ticket);

	if (prompt)
		poller->lane = PMACTR_LANE_PROMPT;
	else if (poller->lane != PMACTR_LANE_SLOW)
		poller->lane++;
}

static void pmactr_attempt_ended(struct pmactr_poller *poller)
{
	struct pmactr_attempt *attempt = &poller->request.attempt;
	int err = attempt->err;

	trace_pmactr_reply(poller->agent, &poller->request);
	pmactr_choose_lane(poller);

	/* After a port event the failure says nothing of the PMA: start over. */
	if (err && pmactr_pending(poller, pmactr_cancel_signals(poller) | SIGNAL_EVENT)) {
		pmactr_proceed(poller, poller->ops->step(poller, -ECANCELED));
		return;
	}

	pmactr_journal_attempt(poller->journal, poller->lanes, &poller->request);
	if (err == pmactr_wire_status(attempt->status))
		poller->answered = true;

	if (!err) {
		poller->may_retry = true;
	} else if (pmactr_retry(poller)) {
		poller->phase = PMACTR_READY;
		return;
	} else if (!attempt->query.clear) {
		poller->failure = *attempt;
		poller->redirect.lid = 0;
	}
	pmactr_proceed(poller, poller->ops->step(poller, err));
}

static struct pmactr_address pmactr_address(const struct pmactr_poller *poller)
{
	struct pmactr_address to = { .lid = poller->lid, .pkey = IB_DEFAULT_PKEY_FULL, .qpn = 1 };
	const struct pmactr_query *query = &poller->request.attempt.query;

	if (pmactr_is_directed(query))
		to.lid = be16_to_cpu(IB_LID_PERMISSIVE);
	if (!pmactr_is_pma(query))
		to.qpn = 0;
	else if (poller->redirect.lid && poller->redirected_lid == poller->lid)
		to = poller->redirect;
	return to;
}

static void pmactr_send(struct pmactr_poller *poller)
{
	struct pmactr_request *request = &poller->request;
	struct pmactr_attempt *attempt = &request->attempt;
	struct pmactr_agent *agent = poller->agent;
	int err;

	attempt->direct = poller->direct;
	attempt->to = pmactr_address(poller);
	attempt->tid = pmactr_agent_tid(agent, attempt);
	attempt->status = 0;
	attempt->sent_at = ktime_get();
	trace_pmactr_request(agent, attempt);

	if (poller->direct) {
		err = pmactr_direct_call(agent->ibdev, agent->port, request);
	} else {
		err = pmactr_agent_post(agent, request);
		if (!err) {
			poller->phase = PMACTR_POSTED;
			return;
		}
	}

	attempt->err = err;
	request->ended_at = ktime_get();
	pmactr_attempt_ended(poller);
}

static void pmactr_request_done(struct pmactr_request *request)
{
	request->ended_at = ktime_get();
	pmactr_signal(container_of(request, struct pmactr_poller, request), SIGNAL_REPLY);
}

static void pmactr_admitted(struct pmactr_ticket *ticket)
{
	pmactr_signal(container_of(ticket, struct pmactr_poller, ticket), 0);
}

static bool pmactr_may_send(struct pmactr_poller *poller)
{
	if (pmactr_wait_until(poller, poller->not_before))
		return false;
	if (!poller->lanes)
		return true;
	return pmactr_lane_enter(&poller->lanes[poller->lane], &poller->ticket);
}

/* The three functions below return false when the poller has to wait. */

static bool pmactr_run_idle(struct pmactr_poller *poller)
{
	unsigned int signals = pmactr_take(poller, SIGNAL_EVENT | SIGNAL_REFRESH);
	unsigned int delay_ms = min(poller->poll_ms, pmactr_interval_ms());

	poller->event = signals & SIGNAL_EVENT;
	if (poller->event) {
		WRITE_ONCE(poller->backoff_ms, 0);
		poller->redirect.lid = 0;
	} else if (poller->backoff_ms || !signals) {
		delay_ms = poller->backoff_ms ?: delay_ms;
		if (pmactr_wait_until(poller, poller->idle_since + msecs_to_jiffies(delay_ms)))
			return false;
	}

	/* In backoff, a PMA that still fails costs one query. */
	poller->may_retry = !poller->backoff_ms;
	poller->partial = false;
	poller->must_finish = false;
	poller->poll_ms = UINT_MAX;
	poller->failure.err = 0;
	pmactr_proceed(poller, poller->ops->begin(poller));
	return true;
}

static bool pmactr_run_ready(struct pmactr_poller *poller)
{
	if (pmactr_pending(poller, pmactr_cancel_signals(poller)))
		pmactr_proceed(poller, poller->ops->step(poller, -ECANCELED));
	else if (pmactr_may_send(poller))
		pmactr_send(poller);
	else
		return false;
	return true;
}

static bool pmactr_run_posted(struct pmactr_poller *poller)
{
	if (!pmactr_take(poller, SIGNAL_REPLY)) {
		if (pmactr_pending(poller, pmactr_cancel_signals(poller) | SIGNAL_EVENT))
			pmactr_agent_cancel(&poller->request);
		return false;
	}

	pmactr_agent_release(&poller->request);
	pmactr_attempt_ended(poller);
	return true;
}

static bool pmactr_run(struct pmactr_poller *poller)
{
	if (poller->phase == PMACTR_READY)
		return pmactr_run_ready(poller);
	if (poller->phase == PMACTR_POSTED)
		return pmactr_run_posted(poller);

	if (pmactr_pending(poller, SIGNAL_STOP)) {
		pmactr_signal(poller, SIGNAL_STOPPED);
		complete(&poller->stopped);
		return false;
	}
	return poller->phase == PMACTR_IDLE && pmactr_run_idle(poller);
}

static void pmactr_poller_work(struct work_struct *work)
{
	struct pmactr_poller *poller = container_of(work, struct pmactr_poller, work.work);

	while (pmactr_run(poller))
		cond_resched();
}

/**
 * pmactr_poller_ask() - name the next query, from within the ops
 * @poller: the poller
 * @query: what to send
 *
 * Return: PMACTR_MORE.
 */
int pmactr_poller_ask(struct pmactr_poller *poller, const struct pmactr_query *query)
{
	poller->request.attempt.query = *query;
	poller->retries = 0;
	poller->redirects = 0;
	poller->lost = false;
	poller->not_before = jiffies;
	return PMACTR_MORE;
}

static int pmactr_follow_cycle(struct pmactr_poller *poller, struct pmactr_cycle *cycle, int ret)
{
	poller->poll_ms = min(poller->poll_ms, cycle->poll_ms);
	return ret == PMACTR_MORE ? pmactr_poller_ask(poller, &cycle->query) : ret;
}

/**
 * pmactr_poller_start_cycle() - begin a pass over one port, from within the ops
 * @poller: the poller
 * @cycle: zeroed but for its PMA, its tally and whether the port may be cleared
 * @port: the PortSelect value
 *
 * Return: as pmactr_cycle_step().
 */
int pmactr_poller_start_cycle(struct pmactr_poller *poller, struct pmactr_cycle *cycle, u8 port)
{
	cycle->may_clear &= pmactr_may_clear();
	cycle->interval_ms = pmactr_interval_ms();
	return pmactr_follow_cycle(poller, cycle, pmactr_cycle_start(cycle, port, ktime_get()));
}

/**
 * pmactr_poller_step_cycle() - hand an outcome to that pass, from ->step()
 * @poller: the poller
 * @cycle: the pass
 * @err: as given to ->step()
 *
 * Return: as pmactr_cycle_step().
 */
int pmactr_poller_step_cycle(struct pmactr_poller *poller, struct pmactr_cycle *cycle, int err)
{
	cycle->may_clear &= pmactr_may_clear();
	err = pmactr_cycle_step(cycle, err, poller->lost, poller->request.data,
				poller->request.ended_at);
	return pmactr_follow_cycle(poller, cycle, err);
}

/**
 * pmactr_poller_init() - set up a stopped poller, which ignores signals
 * @poller: zeroed but for its constant fields
 */
void pmactr_poller_init(struct pmactr_poller *poller)
{
	spin_lock_init(&poller->lock);
	INIT_DELAYED_WORK(&poller->work, pmactr_poller_work);
	init_completion(&poller->stopped);
	INIT_LIST_HEAD(&poller->node);
	poller->request.done = pmactr_request_done;
	poller->ticket.wake = pmactr_admitted;
	poller->lane = PMACTR_LANE_UNPROVEN;
	poller->signals = SIGNAL_STOPPED;
}

/**
 * pmactr_poller_start() - sweep now, and from now on
 * @poller: a stopped poller
 */
void pmactr_poller_start(struct pmactr_poller *poller)
{
	reinit_completion(&poller->stopped);

	mutex_lock(&pmactr_pollers_lock);
	list_add_tail(&poller->node, &pmactr_pollers);
	mutex_unlock(&pmactr_pollers_lock);

	pmactr_take(poller, ~0U);
	pmactr_signal(poller, SIGNAL_EVENT);
}

/**
 * pmactr_poller_stop() - end any sweep, and wait until the ops have returned
 * @poller: a running poller
 */
void pmactr_poller_stop(struct pmactr_poller *poller)
{
	mutex_lock(&pmactr_pollers_lock);
	list_del_init(&poller->node);
	mutex_unlock(&pmactr_pollers_lock);

	pmactr_signal(poller, SIGNAL_STOP);
	if (!wait_for_completion_timeout(&poller->stopped, msecs_to_jiffies(GRACE_MS))) {
		pmactr_signal(poller, SIGNAL_ABORT);
		wait_for_completion(&poller->stopped);
	}
	cancel_delayed_work_sync(&poller->work);
}

/**
 * pmactr_poller_stopping() - tell the ops to cut a sweep short
 * @poller: the poller
 *
 * Return: true if someone waits for it to stop.
 */
bool pmactr_poller_stopping(struct pmactr_poller *poller)
{
	return pmactr_pending(poller, SIGNAL_STOP);
}

/**
 * pmactr_poller_refresh() - ask for one more sweep, unless in backoff
 * @poller: the poller
 */
void pmactr_poller_refresh(struct pmactr_poller *poller)
{
	pmactr_signal(poller, SIGNAL_REFRESH);
}

static void pmactr_signal_all(const struct pmactr_agent *agent, unsigned int signal)
{
	struct pmactr_poller *poller;

	mutex_lock(&pmactr_pollers_lock);
	list_for_each_entry(poller, &pmactr_pollers, node)
		if (!agent || poller->agent == agent)
			pmactr_signal(poller, signal);
	mutex_unlock(&pmactr_pollers_lock);
}

/**
 * pmactr_poller_port_event() - sweep all nodes behind a port at once
 * @agent: the port's agent
 */
void pmactr_poller_port_event(const struct pmactr_agent *agent)
{
	pmactr_signal_all(agent, SIGNAL_EVENT);
}

/**
 * pmactr_poller_reschedule_all() - apply a new interval
 */
void pmactr_poller_reschedule_all(void)
{
	pmactr_signal_all(NULL, 0);
}

int __init pmactr_poller_module_init(void)
{
	/* Readers wait for these items. */
	pmactr_local_wq = alloc_workqueue("pmactr", WQ_UNBOUND | WQ_HIGHPRI, 0);
	if (!pmactr_local_wq)
		return -ENOMEM;

	/* These never wait for a reply, so a few threads serve any number of them. */
	pmactr_remote_wq = alloc_workqueue("pmactr_remote", WQ_UNBOUND, 2);
	if (!pmactr_remote_wq) {
		destroy_workqueue(pmactr_local_wq);
		return -ENOMEM;
	}
	return 0;
}

void pmactr_poller_module_exit(void)
{
	destroy_workqueue(pmactr_remote_wq);
	destroy_workqueue(pmactr_local_wq);
}
