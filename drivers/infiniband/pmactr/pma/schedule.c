// SPDX-License-Identifier: GPL-2.0
/*
 * When a node is swept, and which of its ports. No locks, I/O or clock.
 *
 * All ports are read once an interval. In between come short sweeps for ports
 * where a counter is filling, and for attributes that have failed. So neither
 * kind changes the pace of the node's other ports.
 */
#include <linux/math64.h>

#include "pma/clearing.h"
#include "pma/gate.h"
#include "pma/schedule.h"

/* The node is looked up afresh, with its description, after both of these. */
#define SEARCH_MS	(60 * MSEC_PER_SEC)
#define SEARCH_SWEEPS	64

/* A remote node keeps to its phase, so that neither nodes nor hosts fall into step. */
static ktime_t pmactr_all_due(const struct pmactr_sweep *sweep)
{
	s64 interval = ktime_add_ms(0, sweep->interval_ms), offset = interval * sweep->phase >> 16;
	ktime_t earliest = max(sweep->all_at, sweep->all_began_at + (interval >> 1));

	if (sweep->all_wanted)
		return 0;
	if (sweep->finder.way == PMACTR_LOCAL)
		return sweep->all_at + interval;
	return div64_u64(earliest + interval - offset, interval) * interval + offset;
}

/**
 * pmactr_sweep_due() - tell when to call pmactr_sweep_begin()
 * @sweep: between two sweeps, and after its first event
 *
 * Return: the time, which may have passed; KTIME_MAX for not until an event.
 */
ktime_t pmactr_sweep_due(const struct pmactr_sweep *sweep)
{
	if (sweep->backoff.failures)
		return sweep->backoff.retry_at;
	return min3(pmactr_all_due(sweep), sweep->hurry_at, sweep->retry_at);
}

/**
 * pmactr_sweep_event() - start afresh, as the path to the node may have changed
 * @sweep: between two sweeps
 *
 * A new subnet manager causes an event on every host at once, and is busy. So a
 * remote node that is doing well waits for its turn.
 */
void pmactr_sweep_event(struct pmactr_sweep *sweep)
{
	struct pmactr_totals *totals;
	unsigned long num;

	for (num = 0; (totals = sweep->ops->next(sweep, &num)); num++)
		memset(totals->backoff, 0, sizeof(totals->backoff));

	if (sweep->finder.way == PMACTR_LOCAL || sweep->state != PMACTR_STATE_OK ||
	    sweep->failing || sweep->backoff.failures) {
		sweep->all_wanted = true;
		sweep->hurry_at = KTIME_MAX;
	}

	pmactr_backoff_reset(&sweep->backoff);
	sweep->finder.sure = false;
	sweep->finder.ignored = 0;
	sweep->heard = false;
	sweep->sum = (struct pmactr_sum){};
	sweep->links.failures = 0;
	sweep->links.cable_stale = sweep->finder.way == PMACTR_BY_CABLE;
	sweep->retry_at = KTIME_MAX;
	pmactr_gates_retry(sweep);
}

/**
 * pmactr_sweep_skip() - pass over a sweep that cannot begin
 * @sweep: between two sweeps
 * @err: why; -ENETDOWN is no failure of the node
 * @now: the time
 *
 * Return: @err.
 */
int pmactr_sweep_skip(struct pmactr_sweep *sweep, int err, ktime_t now)
{
	if (err != -ENETDOWN) {
		pmactr_sweep_failed(sweep, err, now);
		return err;
	}

	sweep->state = PMACTR_STATE_LINK_DOWN;
	pmactr_sweep_event(sweep);
	sweep->all_wanted = false;
	sweep->all_at = now;
	return err;
}

/* Whether to ask the subnet administrator where the node is. Its old LID is tried meanwhile. */
bool pmactr_sweep_wants_path(const struct pmactr_sweep *sweep)
{
	return sweep->finder.way == PMACTR_BY_GUID && sweep->backoff.failures;
}

/* There is no LID to try: no sweep until pmactr_sweep_located(). */
int pmactr_await_path(struct pmactr_sweep *sweep)
{
	sweep->backoff = (struct pmactr_backoff){ .retry_at = KTIME_MAX, .failures = 1 };
	sweep->state = sweep->failing ? PMACTR_STATE_FAILING : PMACTR_STATE_PROBING;
	return -ECANCELED;
}

/**
 * pmactr_sweep_located() - take the subnet administrator's answer
 * @sweep: between two sweeps
 * @lid: where the node is said to be, which it has yet to prove; 0 for no answer
 */
void pmactr_sweep_located(struct pmactr_sweep *sweep, u16 lid)
{
	struct pmactr_identity *node = &sweep->finder.node;

	if (lid && lid != node->lid) {
		node->lid = lid;
		pmactr_sweep_event(sweep);
	} else if (!node->lid) {
		sweep->failing = true;
		sweep->backoff.retry_at = 0;
	}
}

/* Retries and other sweeps take turns when both are due. */
void pmactr_choose_scope(struct pmactr_sweep *sweep, ktime_t now)
{
	sweep->all_wanted = pmactr_all_due(sweep) <= now;

	if (sweep->retry_at <= now &&
	    (sweep->scope != PMACTR_SWEEP_RETRY || (!sweep->all_wanted && sweep->hurry_at > now)))
		sweep->scope = PMACTR_SWEEP_RETRY;
	else
		sweep->scope = sweep->all_wanted ? PMACTR_SWEEP_ALL : PMACTR_SWEEP_HOT;
	if (sweep->scope == PMACTR_SWEEP_ALL)
		sweep->all_began_at = now;

	if (sweep->finder.node.guid && sweep->since_search >= SEARCH_SWEEPS &&
	    ktime_ms_delta(now, sweep->finder.described_at) >= SEARCH_MS) {
		sweep->finder.sure = false;
		sweep->finder.described_at = 0;
		sweep->since_search = 0;
	}
}

bool pmactr_attr_in_scope(const struct pmactr_sweep *sweep, const struct pmactr_backoff *backoff,
			  ktime_t now)
{
	if (sweep->scope != PMACTR_SWEEP_RETRY)
		return !backoff->failures;
	return backoff->failures && backoff->retry_at <= now;
}

/* Whether this sweep has anything to ask about the port that it has come to. */
bool pmactr_in_scope(struct pmactr_sweep *sweep, const struct pmactr_totals *totals, ktime_t now)
{
	unsigned int attr;

	if (sweep->scope == PMACTR_SWEEP_HOT &&
	    (totals->hurry_at > now || !sweep->ops->may_clear(sweep, sweep->num)))
		return false;

	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++)
		if (pmactr_attr_in_scope(sweep, &totals->backoff[attr], now))
			return true;
	return false;
}

/* The node has answered, though single ports may not have. */
void pmactr_sweep_succeeded(struct pmactr_sweep *sweep, ktime_t now)
{
	/* Another sweep may hold a port that is due. */
	ktime_t soonest = ktime_add_ms(now, PMACTR_MIN_POLL_MS);
	ktime_t hurry_at = KTIME_MAX, retry_at = KTIME_MAX;
	struct pmactr_totals *totals;
	bool all_fail = true;
	unsigned long num;
	unsigned int attr;

	sweep->failing = false;
	for (num = 0; (totals = sweep->ops->next(sweep, &num)); num++) {
		sweep->failing |= totals->state == PMACTR_STATE_FAILING;
		all_fail &= totals->state == PMACTR_STATE_FAILING;

		for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++)
			if (totals->backoff[attr].failures)
				retry_at = min(retry_at, totals->backoff[attr].retry_at);
		if (totals->hurry_at < hurry_at && sweep->ops->may_clear(sweep, num))
			hurry_at = totals->hurry_at;
	}

	sweep->hurry_at = max(hurry_at, soonest);
	sweep->retry_at = max(retry_at, soonest);
	sweep->state = all_fail ? PMACTR_STATE_FAILING : PMACTR_STATE_OK;
	pmactr_backoff_reset(&sweep->backoff);
	if (sweep->finder.node.guid)
		sweep->finder.ignored = 0;

	if (sweep->scope == PMACTR_SWEEP_ALL) {
		sweep->all_wanted = false;
		sweep->all_at = now;
		sweep->since_search++;
		sweep->links.sweeps++;
	}
}

/* The node as a whole has not. */
void pmactr_sweep_failed(struct pmactr_sweep *sweep, int err, ktime_t now)
{
	sweep->err = err;
	sweep->finder.sure = false;
	sweep->all_wanted = true;
	pmactr_backoff_fail(&sweep->backoff, now);
	if (pmactr_finder_gave_up(&sweep->finder))
		sweep->backoff = (struct pmactr_backoff){ KTIME_MAX, PMACTR_TRIES };

	if (pmactr_is_failing(&sweep->backoff)) {
		/* A node that is a limited member too drops each query, and may raise a trap. */
		if (sweep->limited && !sweep->heard)
			sweep->backoff.retry_at = KTIME_MAX;
		sweep->state = PMACTR_STATE_FAILING;
		sweep->failing = true;
	}
}
