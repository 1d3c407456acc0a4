// SPDX-License-Identifier: GPL-2.0
/*
 * The order of the queries in one sweep of a node. No locks, I/O or clock.
 *
 *   ClassPortInfo     after any trouble: is it alive? A dead node costs no SMP.
 *   NodeInfo...       after any trouble: who is it?
 *   ClassPortInfo     until its masks are known
 *   the sum of ports  where that may spare their error queries
 *   counters          a cycle for each attribute of each port in scope
 *   PortInfo          after a port's counters, if its link may have changed
 *   optional groups   then the gate of each, and a cycle for each attribute that is due
 *   NodeInfo          is it still the same node? Then the readings are credited.
 *
 * A cycle that wants to clear is run again straight after another NodeInfo. So
 * a Set goes only to a node that has just proved who it is, and what it wipes
 * has been credited by then. A local port, or a node that is counted by LID
 * alone, gets no NodeInfo.
 */
#include "pma/gate.h"
#include "pma/optional.h"
#include "pma/portinfo.h"
#include "pma/sum.h"
#include "pma/sweep.h"

/* A driver may log each failure. An attribute that never worked gets this many tries. */
#define MAX_DIRECT_TRIES	8

enum {
	STEP_PING,
	STEP_IDENTIFY,
	STEP_PROBE,
	STEP_SUM,
	STEP_COUNT,
	STEP_LINK,
	STEP_GATE,
	STEP_RECHECK,	/* after a timeout: is it the port, or the node? */
	STEP_PROVE,	/* before a Set */
	STEP_VERIFY,
};

static bool pmactr_needs_proof(const struct pmactr_sweep *sweep)
{
	return sweep->finder.node.guid;
}

static void pmactr_report(struct pmactr_sweep *sweep, u8 num, struct pmactr_totals *totals)
{
	struct pmactr_news news;

	if (totals->held &&
	    pmactr_history_note(&totals->history, &totals->tally, totals->held, &news))
		sweep->ops->report(sweep, num, totals, &news);
}

static void pmactr_settle_port(struct pmactr_sweep *sweep, u8 num, struct pmactr_totals *totals,
			       bool credit)
{
	unsigned int group;

	if (credit)
		pmactr_report(sweep, num, totals);
	for (group = 0; credit && group < PMACTR_GROUPS; group++)
		if (totals->optional[group])
			pmactr_report(sweep, num, &totals->optional[group]->totals);
	pmactr_totals_settle(totals, credit);
}

/* Settle the readings of this sweep. */
static void pmactr_settle(struct pmactr_sweep *sweep, bool credit)
{
	struct pmactr_totals *totals;
	unsigned long num;

	for (num = 0; (totals = sweep->ops->next(sweep, &num)); num++)
		if (totals->reader == sweep)
			pmactr_settle_port(sweep, num, totals, credit);
	sweep->unproven = false;
}

/* Settle what earlier sweeps left, now that the node at its LID is known. */
static void pmactr_settle_leftovers(struct pmactr_sweep *sweep, bool same_node)
{
	struct pmactr_totals *totals;
	unsigned long num;

	for (num = 0; (totals = sweep->ops->next(sweep, &num)); num++)
		if (totals->held && !totals->reader && totals->held_at <= sweep->finder.asked_at)
			pmactr_settle_port(sweep, num, totals, same_node &&
					   totals->held_lid == sweep->finder.node.lid);
}

static int pmactr_end(struct pmactr_sweep *sweep, int err, ktime_t now)
{
	struct pmactr_totals *totals;
	unsigned long num;

	if (sweep->unproven) {
		for (num = 0; (totals = sweep->ops->next(sweep, &num)); num++)
			if (totals->reader == sweep)
				pmactr_totals_leave(totals, now);
		sweep->finder.sure = false;
		sweep->unproven = false;
	} else {
		pmactr_settle(sweep, true);
	}

	if (!err)
		pmactr_sweep_succeeded(sweep, now);
	else if (err != -ECANCELED)
		pmactr_sweep_failed(sweep, err, now);
	return err;
}

static int pmactr_ask_class(struct pmactr_sweep *sweep, u8 step)
{
	unsigned long num = 0;

	sweep->step = step;
	return pmactr_probe_ask(&sweep->query, sweep->ops->next(sweep, &num) ? num : 0);
}

static int pmactr_ask_guid(struct pmactr_sweep *sweep, u8 step)
{
	sweep->step = step;
	return pmactr_verify_start(&sweep->query);
}

static int pmactr_conclude(struct pmactr_sweep *sweep, ktime_t now)
{
	return sweep->unproven ? pmactr_ask_guid(sweep, STEP_VERIFY) : pmactr_end(sweep, 0, now);
}

/* The group that the sweep is counting. */
static struct pmactr_totals *pmactr_counting(struct pmactr_sweep *sweep)
{
	return sweep->optional ? &sweep->optional->totals : sweep->totals;
}

static int pmactr_start_cycle(struct pmactr_sweep *sweep, unsigned int attr, unsigned long due)
{
	struct pmactr_cycle *cycle = &sweep->cycle;

	cycle->tally = pmactr_counting(sweep)->held;
	cycle->counters = sweep->plan.from[attr];
	cycle->attr = attr;
	cycle->port = sweep->num;
	cycle->lanes = pmactr_lanes(sweep->totals->held->link.active);
	cycle->stand_in = sweep->pma.stand_in;
	cycle->may_clear = sweep->pma.clears && sweep->ops->may_clear(sweep, sweep->num);
	cycle->must_prove = pmactr_needs_proof(sweep) && !due;
	cycle->interval_ms = sweep->interval_ms;
	cycle->due = due;

	sweep->step = STEP_COUNT;
	return pmactr_cycle_start(cycle, &sweep->query);
}

/* Start on the present port's next attribute, from @attr on. Return false if none is left. */
static bool pmactr_next_attr(struct pmactr_sweep *sweep, unsigned int attr, ktime_t now)
{
	for (; attr < PMACTR_MAX_ATTRIBUTES; attr++) {
		struct pmactr_backoff *backoff = &sweep->totals->backoff[attr];

		if (!sweep->plan.from[attr])
			pmactr_backoff_reset(backoff);
		else if (pmactr_attr_in_scope(sweep, backoff, now))
			return pmactr_start_cycle(sweep, attr, 0);
	}
	return false;
}

/* The same within an optional group, whose plan has only what is due. */
static bool pmactr_next_optional_attr(struct pmactr_sweep *sweep, unsigned int attr)
{
	while (attr < PMACTR_MAX_ATTRIBUTES && !sweep->plan.from[attr])
		attr++;
	return attr < PMACTR_MAX_ATTRIBUTES && pmactr_start_cycle(sweep, attr, 0);
}

/* Start on the present port's next optional group, from @group on. Return false if none is due. */
static bool pmactr_next_group(struct pmactr_sweep *sweep, unsigned int group, ktime_t now)
{
	enum pmactr_gate gate;

	if (sweep->scope == PMACTR_SWEEP_RETRY || !sweep->totals->held->seen)
		group = PMACTR_GROUPS;

	for (sweep->group = group; sweep->group < PMACTR_GROUPS; sweep->group++) {
		if (!(sweep->groups & BIT(sweep->group)))
			continue;

		sweep->optional = pmactr_totals_optional(sweep->totals, sweep->group, now);
		gate = sweep->optional ? pmactr_gate_ask(sweep, now) : PMACTR_GATE_SHUT;
		if (gate == PMACTR_GATE_ASKING) {
			sweep->step = STEP_GATE;
			sweep->unproven = pmactr_needs_proof(sweep);
			return true;
		}
		if (gate == PMACTR_GATE_KNOWN && pmactr_optional_plan(sweep, now))
			return pmactr_next_optional_attr(sweep, 0);
	}
	return false;
}

static int pmactr_hold(struct pmactr_sweep *sweep)
{
	struct pmactr_totals *totals = sweep->totals;

	/* Leftovers of another watch are settled together with ours. */
	sweep->unproven |= totals->held && pmactr_needs_proof(sweep);
	return pmactr_totals_hold(totals, sweep, sweep->finder.node.lid);
}

static int pmactr_enter_port(struct pmactr_sweep *sweep, ktime_t now)
{
	struct pmactr_totals *totals = sweep->totals;
	int err = pmactr_hold(sweep);

	if (err)
		return err;

	sweep->optional = NULL;
	sweep->plan = pmactr_probe_plan(&sweep->pma, totals->tally.group);
	if (sweep->pma.stand_in)
		pmactr_tally_stand_in(totals->held, &sweep->plan);
	else
		pmactr_tally_source(totals->held, &sweep->plan, sweep->pma.direct);

	if (pmactr_sum_covers(sweep)) {
		pmactr_tally_confirm(totals->held, PMACTR_NARROW, now);
		sweep->plan.from[PMACTR_NARROW] = 0;
		sweep->unproven = pmactr_needs_proof(sweep);
	}

	if (sweep->scope != PMACTR_SWEEP_RETRY && sweep->ops->may_clear(sweep, sweep->num))
		totals->hurry_at = KTIME_MAX;
	return 0;
}

/* Start on the next port in scope, from @num on. */
static int pmactr_next_port(struct pmactr_sweep *sweep, unsigned long num, ktime_t now)
{
	int err;

	for (sweep->num = num; ; sweep->num++) {
		sweep->totals = sweep->ops->next(sweep, &sweep->num);
		if (!sweep->totals)
			return pmactr_conclude(sweep, now);

		/* A port that another watch is reading needs no second reader. */
		if (sweep->totals->reader || !pmactr_in_scope(sweep, sweep->totals, now))
			continue;

		err = pmactr_enter_port(sweep, now);
		if (err)
			return pmactr_end(sweep, err, now);
		if (pmactr_next_attr(sweep, 0, now) || pmactr_next_group(sweep, 0, now))
			return PMACTR_MORE;
	}
}

/* Finish the present port, from an optional group on. */
static int pmactr_go_on_at(struct pmactr_sweep *sweep, unsigned int group, ktime_t now)
{
	return pmactr_next_group(sweep, group, now) ? PMACTR_MORE :
						      pmactr_next_port(sweep, sweep->num + 1, now);
}

static int pmactr_go_on(struct pmactr_sweep *sweep, ktime_t now)
{
	if (sweep->optional)
		return pmactr_next_optional_attr(sweep, sweep->cycle.attr + 1) ? PMACTR_MORE :
		       pmactr_go_on_at(sweep, sweep->group + 1, now);

	if (pmactr_next_attr(sweep, sweep->cycle.attr + 1, now))
		return PMACTR_MORE;

	if (sweep->totals->backoff[sweep->cycle.attr].failures)
		return pmactr_next_port(sweep, sweep->num + 1, now);
	if (!pmactr_portinfo_ask(sweep))
		return pmactr_go_on_at(sweep, 0, now);

	sweep->step = STEP_LINK;
	sweep->unproven = true;
	return PMACTR_MORE;
}

static int pmactr_count(struct pmactr_sweep *sweep, ktime_t now)
{
	unsigned long first = 0;

	if (!sweep->pma.probed)
		return pmactr_ask_class(sweep, STEP_PROBE);

	if (pmactr_sum_ask(sweep, now)) {
		sweep->step = STEP_SUM;
		sweep->totals = NULL;
		return PMACTR_MORE;
	}

	if (sweep->scope == PMACTR_SWEEP_RETRY)
		swap(first, sweep->retry_from);
	return pmactr_next_port(sweep, first, now);
}

static void pmactr_attr_failed(struct pmactr_sweep *sweep, int err, ktime_t now)
{
	struct pmactr_backoff *backoff = &sweep->totals->backoff[sweep->cycle.attr];

	sweep->err = err;
	pmactr_backoff_fail(backoff, now);
	if (sweep->pma.direct && backoff->failures >= MAX_DIRECT_TRIES &&
	    !(sweep->cycle.tally->seen & sweep->cycle.counters))
		backoff->retry_at = KTIME_MAX;
}

static int pmactr_counted(struct pmactr_sweep *sweep, int err, const u8 *data, ktime_t now)
{
	struct pmactr_totals *totals = pmactr_counting(sweep), *port = sweep->totals;
	struct pmactr_cycle *cycle = &sweep->cycle;
	int ret;

	cycle->may_clear &= sweep->may_clear;
	ret = pmactr_cycle_step(cycle, &sweep->query, err, data, now);
	totals->held_clears |= cycle->cleared;
	if (cycle->cleared)
		sweep->sum.since = 0;
	if (!ret || cycle->cleared)
		sweep->unproven = pmactr_needs_proof(sweep);

	if (ret == PMACTR_MORE)
		return ret;
	if (ret == -ECANCELED)
		return pmactr_end(sweep, ret, now);

	/* That is no failure of the port. */
	if (ret && sweep->optional) {
		pmactr_gate_failed(sweep, &totals->backoff[cycle->attr], ret, now);
		return pmactr_go_on(sweep, now);
	}
	if (ret) {
		pmactr_attr_failed(sweep, ret, now);
		return ret == -ETIMEDOUT ? pmactr_ask_class(sweep, STEP_RECHECK) :
					   pmactr_go_on(sweep, now);
	}

	pmactr_backoff_reset(&totals->backoff[cycle->attr]);
	if (sweep->optional && !cycle->due)
		pmactr_optional_read(sweep);
	if (cycle->poll_ms != UINT_MAX)
		port->hurry_at = min(port->hurry_at, ktime_add_ms(now, cycle->poll_ms));
	return cycle->due ? pmactr_ask_guid(sweep, STEP_PROVE) : pmactr_go_on(sweep, now);
}

static int pmactr_rechecked(struct pmactr_sweep *sweep, ktime_t now)
{
	if (!sweep->totals)
		return pmactr_next_port(sweep, 0, now);
	if (sweep->scope != PMACTR_SWEEP_RETRY)
		return pmactr_go_on(sweep, now);

	/* The healthy ports have waited long enough. */
	sweep->retry_from = sweep->num + 1;
	return pmactr_conclude(sweep, now);
}

static int pmactr_verified(struct pmactr_sweep *sweep, const u8 *data, ktime_t now)
{
	bool same_node = pmactr_verify(&sweep->finder, data);
	int err;

	pmactr_settle(sweep, same_node);
	if (!same_node) {
		/* Its masks, if they were read in this sweep, may be the other node's too. */
		sweep->pma.probed = false;
		sweep->sum.since = 0;
		sweep->links.caps_known = false;
		sweep->gates = (struct pmactr_gates){};
		return pmactr_end(sweep, -ESTALE, now);
	}
	if (sweep->step == STEP_VERIFY)
		return pmactr_end(sweep, 0, now);

	err = pmactr_hold(sweep) ?:
	      pmactr_totals_hold(pmactr_counting(sweep), sweep, sweep->finder.node.lid);
	if (err)
		return pmactr_end(sweep, err, now);

	/* The next reading decides that anew. */
	if (!sweep->optional)
		sweep->totals->hurry_at = KTIME_MAX;
	return pmactr_start_cycle(sweep, sweep->cycle.attr, sweep->cycle.due);
}

/* @ret is what the finder said. */
static int pmactr_identified(struct pmactr_sweep *sweep, int ret, ktime_t now)
{
	struct pmactr_finder *finder = &sweep->finder;

	sweep->step = STEP_IDENTIFY;
	if (ret == PMACTR_MORE)
		return ret;

	if (!ret && finder->node.guid != sweep->bound_guid) {
		pmactr_settle_leftovers(sweep, false);
		sweep->pma.probed = false;
		sweep->sum = (struct pmactr_sum){};
		sweep->links = (struct pmactr_links){ .cable_stale = sweep->links.cable_stale };
		sweep->gates = (struct pmactr_gates){};
	}

	ret = ret ?: sweep->ops->bind(sweep, &finder->node);
	if (ret)
		return pmactr_end(sweep, ret, now);

	sweep->bound_guid = finder->node.guid;
	finder->sure = true;
	pmactr_settle_leftovers(sweep, true);
	return pmactr_count(sweep, now);
}

static int pmactr_identify(struct pmactr_sweep *sweep, ktime_t now)
{
	struct pmactr_finder *finder = &sweep->finder;

	if (finder->way == PMACTR_LOCAL || finder->sure)
		return pmactr_count(sweep, now);
	return pmactr_identified(sweep, pmactr_identify_start(finder, &sweep->query, now), now);
}

static int pmactr_probed(struct pmactr_sweep *sweep, const u8 *data, ktime_t now)
{
	int ret = pmactr_probe_step(&sweep->pma, data);

	if (ret == PMACTR_MORE)
		return ret;
	return ret ? pmactr_end(sweep, ret, now) : pmactr_count(sweep, now);
}

static bool pmactr_needs_ping(const struct pmactr_sweep *sweep)
{
	if (sweep->finder.way == PMACTR_LOCAL)
		return sweep->backoff.failures && sweep->pma.probed;

	/* Only an SMP can find a peer. */
	return sweep->finder.way != PMACTR_BY_CABLE && !sweep->finder.sure;
}

/**
 * pmactr_sweep_begin() - begin the sweep that is due
 * @sweep: between two sweeps
 * @now: the time
 *
 * Return: as pmactr_sweep_step().
 */
int pmactr_sweep_begin(struct pmactr_sweep *sweep, ktime_t now)
{
	if (sweep->finder.way == PMACTR_BY_GUID && !sweep->finder.node.lid)
		return pmactr_await_path(sweep);

	pmactr_choose_scope(sweep, now);
	sweep->pma.replies = 0;
	return pmactr_needs_ping(sweep) ? pmactr_ask_class(sweep, STEP_PING) :
					  pmactr_identify(sweep, now);
}

/**
 * pmactr_sweep_step() - take the outcome of @sweep->query
 * @sweep: the sweep
 * @err: 0 if there is a reply; -ECANCELED ends the sweep at any point
 * @data: the reply's attribute
 * @now: the time
 *
 * Return: PMACTR_MORE to send @sweep->query to the LID of @sweep->finder.node.
 * Else the sweep has ended: with 0, or with the errno of the node as a whole.
 */
int pmactr_sweep_step(struct pmactr_sweep *sweep, int err, const u8 *data, ktime_t now)
{
	sweep->heard |= pmactr_is_pma(&sweep->query) && pmactr_was_answered(err);
	if (sweep->step == STEP_COUNT)
		return pmactr_counted(sweep, err, data, now);
	if (err == -ECANCELED)
		return pmactr_end(sweep, err, now);

	switch (sweep->step) {
	case STEP_IDENTIFY:
		err = pmactr_identify_step(&sweep->finder, &sweep->query, err, data, now);
		return pmactr_identified(sweep, err, now);
	case STEP_SUM:
		pmactr_sum_step(sweep, err, data, now);
		return err == -ETIMEDOUT ? pmactr_ask_class(sweep, STEP_RECHECK) :
					   pmactr_next_port(sweep, 0, now);
	case STEP_LINK:
		return pmactr_portinfo_step(sweep, err, data) ? PMACTR_MORE :
		       pmactr_go_on_at(sweep, 0, now);
	case STEP_GATE:
		pmactr_gate_step(sweep, err, data, now);
		return pmactr_go_on_at(sweep, sweep->group, now);
	case STEP_PING:
		if (pmactr_was_answered(err))
			return pmactr_identify(sweep, now);
		break;
	case STEP_RECHECK:
		if (pmactr_was_answered(err))
			return pmactr_rechecked(sweep, now);
		break;
	case STEP_PROBE:
		if (!err)
			return pmactr_probed(sweep, data, now);
		break;
	default:
		if (!err)
			return pmactr_verified(sweep, data, now);
		break;
	}
	return pmactr_end(sweep, err, now);
}

/**
 * pmactr_sweep_is_clearing() - tell whether the next query is part of a clear
 * @sweep: a sweep that is under way
 *
 * Return: true if delay or cancellation would make a total a lower bound, or
 * let the node's proof grow stale.
 */
bool pmactr_sweep_is_clearing(const struct pmactr_sweep *sweep)
{
	return sweep->step == STEP_COUNT && (sweep->cycle.due || sweep->cycle.cleared);
}

/* Whether the next query is the NodeInfo that comes just before a clear. */
bool pmactr_sweep_is_proving(const struct pmactr_sweep *sweep)
{
	return sweep->step == STEP_PROVE;
}
