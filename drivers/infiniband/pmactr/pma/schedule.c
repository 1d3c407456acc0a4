// SPDX-License-Identifier: GPL-2.0
/*
 * When a node is swept. No locks, I/O or clock.
 *
 * A whole sweep reads all ports, once an interval. Short sweeps come in between. They
 * read the ports where a counter is filling and the links that are in doubt, and retry
 * one failed job. So none of these changes the pace of the node's other ports.
 */
#include <linux/math64.h>

#include "pma/cursor.h"
#include "pma/tally.h"

/* The node is looked up afresh, with its description, once both of these have passed. */
#define SEARCH_MS	(60 * MSEC_PER_SEC)
#define SEARCH_SWEEPS	64

/* A remote node keeps to its phase, so that neither nodes nor hosts fall into step. */
static ktime_t pmactr_whole_due(const struct pmactr_node *node)
{
	const struct pmactr_schedule *schedule = &node->schedule;
	s64 interval = ktime_add_ms(0, node->interval_ms), offset = interval * node->phase >> 16;
	ktime_t earliest = max(schedule->whole_ended_at, schedule->whole_began_at + interval / 2);

	if (schedule->whole_wanted)
		return 0;
	if (pmactr_is_local(node))
		return schedule->whole_ended_at + interval;
	return div64_u64(earliest + interval - offset, interval) * interval + offset;
}

/*
 * Return when to call pmactr_sweep_begin(), which may be in the past. The node must have had its
 * first event, and must not be in a sweep.
 */
ktime_t pmactr_node_due(const struct pmactr_node *node)
{
	if (node->schedule.backoff.failures)
		return node->schedule.backoff.retry_at;
	return min(pmactr_whole_due(node), node->schedule.short_at);
}

static void pmactr_reset_jobs(struct pmactr_node *node)
{
	struct pmactr_record *record;
	unsigned long num;

	for (num = 0; (record = node->ops->next(node, &num)); num++)
		pmactr_record_retry(record);
	pmactr_backoff_reset(&node->masks.options_backoff);
	node->schedule.retry_at = KTIME_MAX;
}

/**
 * pmactr_node_event() - reset every backoff, since the path to the node may have changed
 * @node: one that is not being swept
 * @now: the time
 *
 * A new subnet manager causes an event on every host at once, and is busy. So a
 * remote node that is doing well still waits for its turn.
 */
void pmactr_node_event(struct pmactr_node *node, ktime_t now)
{
	struct pmactr_schedule *schedule = &node->schedule;

	schedule->away |= node->state == PMACTR_STATE_PROBING;
	if (pmactr_is_local(node) || schedule->away || schedule->failing ||
	    schedule->backoff.failures)
		schedule->whole_wanted = true;

	pmactr_reset_jobs(node);
	pmactr_backoff_reset(&schedule->backoff);
	pmactr_backoff_reset(&node->finder.smps);
	node->finder.sure = false;
	if (node->finder.way == PMACTR_BY_CABLE)
		node->links_doubted_at = now;
}

/**
 * pmactr_node_skip() - pass over a sweep that cannot begin
 * @node: one that is not being swept
 * @err: the reason. -ENETDOWN says that the local link is down, which is not the node's fault.
 * @now: the time
 *
 * Return: @err.
 */
int pmactr_node_skip(struct pmactr_node *node, int err, ktime_t now)
{
	struct pmactr_schedule *schedule = &node->schedule;
	struct pmactr_record *record;
	unsigned long num;

	if (err != -ENETDOWN) {
		pmactr_schedule_failed(node, err, now);
		return err;
	}

	/* The link of a peer is the local one. */
	if (node->finder.way == PMACTR_BY_CABLE)
		for (num = 0; (record = node->ops->next(node, &num)); num++)
			record->link_lost_at = now;

	node->state = PMACTR_STATE_LINK_DOWN;
	node->finder.sure = false;
	pmactr_backoff_reset(&schedule->backoff);
	schedule->away = true;
	schedule->whole_wanted = false;
	schedule->whole_ended_at = now;
	schedule->short_at = KTIME_MAX;
	return err;
}

/* Decide what the sweep that is due is for. */
void pmactr_schedule_begin(struct pmactr_cursor *cursor, ktime_t now)
{
	struct pmactr_node *node = cursor->node;
	struct pmactr_schedule *schedule = &node->schedule;
	struct pmactr_finder *finder = &node->finder;

	if (pmactr_needs_proof(node) && schedule->since_search >= SEARCH_SWEEPS &&
	    ktime_ms_delta(now, finder->described_at) >= SEARCH_MS) {
		finder->sure = false;
		finder->described_at = 0;
		schedule->since_search = 0;
	}
	if (pmactr_is_anonymous(finder) && now >= finder->smps.retry_at)
		finder->sure = false;

	/* A slow node is always due for a whole sweep. Let a retry come between two of those. */
	schedule->whole_wanted = pmactr_whole_due(node) <= now;
	cursor->whole = schedule->away || schedule->backoff.failures ||
			(schedule->whole_wanted &&
			 !(schedule->last_was_whole && schedule->retry_at <= now));
	schedule->last_was_whole = cursor->whole;

	/* A short sweep retries the job that has waited longest, but standard counters first. */
	if (cursor->whole)
		schedule->whole_began_at = now;
	else if (schedule->counters_retry_at <= now)
		cursor->retry_at = schedule->counters_retry_at;
	else if (schedule->retry_at <= now)
		cursor->retry_at = schedule->retry_at;
}

/* The node has been reached. If it was away, anything may have happened to its ports. */
void pmactr_schedule_found(struct pmactr_node *node)
{
	if (!node->schedule.away)
		return;

	pmactr_reset_jobs(node);
	if (!pmactr_is_local(node))
		node->links_doubted_at = node->schedule.whole_began_at;
}

static void pmactr_note_retries(struct pmactr_node *node, struct pmactr_record *record)
{
	struct pmactr_schedule *schedule = &node->schedule;
	enum pmactr_job_id id;

	for (id = 0; id < PMACTR_JOBS; id++) {
		const struct pmactr_backoff *backoff = pmactr_job_backoff(node, record, id);

		if (!backoff->failures || !pmactr_job_is_on(node, id))
			continue;

		schedule->retry_at = min(schedule->retry_at, backoff->retry_at);
		if (pmactr_job_is_essential(id) && backoff->retry_at < schedule->counters_retry_at)
			schedule->counters_retry_at = backoff->retry_at;
	}
}

/* A sweep has ended in which the node answered, though single jobs may have failed. */
void pmactr_schedule_succeeded(const struct pmactr_cursor *cursor, ktime_t now)
{
	struct pmactr_node *node = cursor->node;
	struct pmactr_schedule *schedule = &node->schedule;
	/* If links came into doubt during the sweep, the earlier ports need a short sweep. */
	ktime_t hurry_at = node->links_doubted_at > cursor->began_at ? now : KTIME_MAX;
	struct pmactr_record *record;
	unsigned int failing = 0;
	unsigned long num;

	schedule->nr_ports = 0;
	schedule->retry_at = KTIME_MAX;
	schedule->counters_retry_at = KTIME_MAX;
	for (num = 0; (record = node->ops->next(node, &num)); num++) {
		pmactr_judge_groups(node, record);
		failing += record->state == PMACTR_STATE_FAILING;
		schedule->nr_ports++;
		pmactr_note_retries(node, record);
		if (record->hurry_at < hurry_at && node->ops->may_clear(node, num))
			hurry_at = record->hurry_at;
	}

	/* A port that is due may be held by another watch, so never begin again at once. */
	schedule->short_at = max(min(hurry_at, schedule->retry_at),
				 ktime_add_ms(now, PMACTR_MIN_POLL_MS));
	schedule->away = false;
	schedule->failing = failing;
	node->state = failing == schedule->nr_ports ? PMACTR_STATE_FAILING : PMACTR_STATE_OK;
	pmactr_backoff_succeed(&schedule->backoff);
	if (pmactr_needs_proof(node))
		pmactr_backoff_succeed(&node->finder.smps);

	if (cursor->whole) {
		schedule->whole_wanted = false;
		schedule->whole_ended_at = now;
		schedule->since_search++;
	}
}

/* A sweep has ended because the node as a whole did not answer. */
void pmactr_schedule_failed(struct pmactr_node *node, int err, ktime_t now)
{
	struct pmactr_schedule *schedule = &node->schedule;

	node->finder.sure = false;
	schedule->whole_wanted = true;
	pmactr_backoff_fail(&schedule->backoff, err, now);
	if (!pmactr_is_failing(&schedule->backoff))
		return;

	node->state = PMACTR_STATE_FAILING;
	schedule->failing = true;
	schedule->away = true;
	pmactr_forget_capabilities(node);
}
