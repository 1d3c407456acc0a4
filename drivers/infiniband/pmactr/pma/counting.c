// SPDX-License-Identifier: GPL-2.0
/*
 * The jobs that read counters. Each runs a cycle on one attribute. No locks, I/O or clock.
 *
 * The standard counters are read in every whole sweep. The optional ones must cost a
 * quiet port little, so details wait for their parents to rise, and FEC has a slow pace.
 */
#include "pma/cursor.h"

/*
 * How many intervals may pass between two readings of a group. Details are read at this pace
 * even if their parents do not rise, since a parent may stand at its ceiling.
 */
static const unsigned int pmactr_pace[PMACTR_ALL_GROUPS] = {
	[PMACTR_DETAILS] = 60,
	[PMACTR_FEC] = 8,
};

/*
 * Return the counters that cannot be cleared without a further step. A remote node has to prove who
 * it is before each Set. A local port has to take over a counter's sysfs file before its first.
 */
static unsigned long pmactr_unready(const struct pmactr_cursor *cursor)
{
	const struct pmactr_node *node = cursor->node;

	if (pmactr_is_local(node))
		return cursor->job->group == PMACTR_STANDARD ? ~node->announced : 0;
	return pmactr_needs_proof(node) ? ~0UL : 0;
}

static int pmactr_start_cycle(struct pmactr_cursor *cursor, unsigned long counters)
{
	struct pmactr_cycle *cycle = &cursor->cycle;
	struct pmactr_node *node = cursor->node;

	cycle->tally = pmactr_held(cursor);
	cycle->counters = counters;
	cycle->attr = cursor->job->attr;
	cycle->port = cursor->num;
	cycle->lanes = pmactr_lanes(pmactr_latest(cursor->record, PMACTR_STANDARD)->link.active);
	cycle->stand_in = node->pma.stand_in;
	cycle->may_clear = node->pma.clears && node->ops->may_clear(node, cursor->num);
	cycle->unready = cycle->due ? 0 : pmactr_unready(cursor);
	cycle->interval_ms = node->interval_ms;
	return pmactr_cycle_start(cycle, &cursor->query);
}

static int pmactr_step_cycle(struct pmactr_cursor *cursor, int err, const u8 *data, ktime_t now)
{
	struct pmactr_record *record = cursor->record;
	struct pmactr_cycle *cycle = &cursor->cycle;
	int ret;

	cycle->may_clear &= cursor->node->may_clear;
	ret = pmactr_cycle_step(cycle, &cursor->query, err, data, now);
	record->held_clears[cursor->job->group] |= cycle->cleared;

	/* With a clear still due, the reading after that clear will set the pace. */
	if (!ret && !cycle->due && cycle->poll_ms != UINT_MAX)
		record->hurry_at = min(record->hurry_at, ktime_add_ms(now, cycle->poll_ms));
	return ret;
}

static bool pmactr_standard_due(const struct pmactr_cursor *cursor, ktime_t now)
{
	return cursor->node->pma.plan.from[cursor->job->attr] &&
	       (cursor->whole || cursor->hot || cursor->record->backoff[cursor->id].failures);
}

static int pmactr_standard_ask(struct pmactr_cursor *cursor, ktime_t now)
{
	const struct pmactr_pma *pma = &cursor->node->pma;
	struct pmactr_plan plan = pma->plan;

	if (pma->stand_in)
		pmactr_tally_stand_in(pmactr_held(cursor), &plan);
	else
		pmactr_tally_source(pmactr_held(cursor), &plan, pma->direct);

	if (!plan.from[cursor->job->attr])
		return 0;
	return pmactr_start_cycle(cursor, plan.from[cursor->job->attr]);
}

static int pmactr_standard_take(struct pmactr_cursor *cursor, int err, const u8 *data, ktime_t now)
{
	const struct pmactr_count *downs = &pmactr_held(cursor)->count[PMACTR_LINK_DOWNED];
	u64 downs_before = pmactr_risen(downs);
	int ret = pmactr_step_cycle(cursor, err, data, now);

	if (pmactr_risen(downs) != downs_before)
		cursor->record->link_lost_at = cursor->began_at;

	/* The node may have rebooted. That zeroes link_downed, so no counter would hint at it. */
	if (cursor->cycle.fell && !pmactr_is_local(cursor->node))
		cursor->node->links_doubted_at = now;
	return ret;
}

const struct pmactr_job_ops pmactr_standard_ops = {
	.due = pmactr_standard_due,
	.ask = pmactr_standard_ask,
	.take = pmactr_standard_take,
};

/* Add up the standard counters that the present job's counters are details of. */
static u64 pmactr_parents(const struct pmactr_cursor *cursor, unsigned long counters)
{
	const struct pmactr_tally *standard = pmactr_latest(cursor->record, PMACTR_STANDARD);
	const struct pmactr_counter *table = pmactr_groups[cursor->job->group].counters;
	unsigned int id;
	u64 sum = 0;

	for_each_set_bit(id, &counters, PMACTR_MAX_COUNTERS)
		if (table[id].parent)
			sum += standard->count[table[id].parent - pmactr_counters].total;
	return sum;
}

static bool pmactr_optional_due(const struct pmactr_cursor *cursor, ktime_t now)
{
	unsigned int group = cursor->job->group, attr = cursor->job->attr;
	const struct pmactr_tally *tally = pmactr_latest(cursor->record, group);
	unsigned long counters = tally ? tally->plan.from[attr] : 0;

	if (!counters || !pmactr_gate_is_open(cursor->node, cursor->record, group))
		return false;

	return counters & (~tally->seen | tally->rebase | tally->cleared) ||
	       tally->parents[attr] != pmactr_parents(cursor, counters) ||
	       ktime_ms_delta(now, tally->read_at[attr]) >=
	       (s64)pmactr_pace[group] * cursor->node->interval_ms;
}

static int pmactr_optional_ask(struct pmactr_cursor *cursor, ktime_t now)
{
	return pmactr_start_cycle(cursor, pmactr_held(cursor)->plan.from[cursor->job->attr]);
}

static int pmactr_optional_take(struct pmactr_cursor *cursor, int err, const u8 *data, ktime_t now)
{
	struct pmactr_cycle *cycle = &cursor->cycle;
	int ret = pmactr_step_cycle(cursor, err, data, now);

	if (!ret && !cycle->due)
		cycle->tally->parents[cycle->attr] = pmactr_parents(cursor, cycle->counters);
	return ret;
}

const struct pmactr_job_ops pmactr_optional_ops = {
	.due = pmactr_optional_due,
	.ask = pmactr_optional_ask,
	.take = pmactr_optional_take,
};
