// SPDX-License-Identifier: GPL-2.0
/*
 * When the optional groups are read, and what readers see of them. No locks, I/O or clock.
 *
 * They are read after a port's standard counters, and must cost a quiet port
 * little. So details wait for their parents to rise, and FEC has a slow pace.
 */
#include "pma/optional.h"

/* In intervals. Details need a pace too, since a parent may stand at its ceiling. */
static const unsigned int pmactr_pace[PMACTR_GROUPS] = {
	[PMACTR_GROUP_DETAILS] = 60,
	[PMACTR_GROUP_FEC] = 8,
};

static u64 pmactr_parents(const struct pmactr_sweep *sweep, unsigned long counters)
{
	const struct pmactr_counter *table = pmactr_optional_groups[sweep->group].counters;
	unsigned int id;
	u64 sum = 0;

	for_each_set_bit(id, &counters, PMACTR_MAX_COUNTERS)
		if (table[id].parent)
			sum += sweep->totals->held->count[table[id].parent - pmactr_counters].total;
	return sum;
}

static bool pmactr_is_due(const struct pmactr_sweep *sweep, const struct pmactr_tally *tally,
			  unsigned int attr, ktime_t now)
{
	const struct pmactr_optional *optional = sweep->optional;
	unsigned long counters = sweep->plan.from[attr];

	if (now < optional->totals.backoff[attr].retry_at)
		return false;

	return counters & (~tally->seen | tally->rebase | tally->cleared) ||
	       optional->parents[attr] != pmactr_parents(sweep, counters) ||
	       ktime_ms_delta(now, tally->read_at[attr]) >=
	       (s64)pmactr_pace[sweep->group] * sweep->interval_ms;
}

/* With more or fewer lanes, their sums are other counters. */
static void pmactr_change_plan(struct pmactr_tally *tally, const struct pmactr_plan *plan)
{
	unsigned long counters = tally->seen;
	unsigned int id;

	for_each_set_bit(id, &counters, PMACTR_MAX_COUNTERS) {
		if (pmactr_tally_field(tally, id)->by_lane) {
			tally->rebase |= BIT(id);
			tally->lower_bound |= BIT(id);
		}
	}
	pmactr_tally_source(tally, plan, false);
}

/**
 * pmactr_optional_plan() - leave in @sweep->plan the attributes to read now
 * @sweep: one that knows the group's gate
 * @now: the time
 *
 * Return: true if there are any. The group is then held.
 */
bool pmactr_optional_plan(struct pmactr_sweep *sweep, ktime_t now)
{
	struct pmactr_totals *totals = &sweep->optional->totals;
	const struct pmactr_tally *tally = totals->held ?: &totals->tally;
	unsigned int attr;

	sweep->plan = pmactr_plan(tally->group, sweep->optional->caps, 0);
	if (memcmp(&sweep->plan, &tally->plan, sizeof(tally->plan))) {
		if (pmactr_totals_hold(totals, sweep, sweep->totals->held_lid))
			return false;
		pmactr_change_plan(totals->held, &sweep->plan);
		tally = totals->held;
	}

	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++)
		if (!pmactr_is_due(sweep, tally, attr, now))
			sweep->plan.from[attr] = 0;
	return pmactr_planned(&sweep->plan) &&
	       !pmactr_totals_hold(totals, sweep, sweep->totals->held_lid);
}

/* The sweep's cycle has succeeded. */
void pmactr_optional_read(struct pmactr_sweep *sweep)
{
	sweep->optional->parents[sweep->cycle.attr] = pmactr_parents(sweep, sweep->cycle.counters);
	pmactr_backoff_reset(&sweep->gates.backoff[sweep->group]);
}

static enum pmactr_group_state pmactr_group_state(const struct pmactr_optional *optional)
{
	const struct pmactr_totals *totals = &optional->totals;
	unsigned int attr;

	if (optional->state != PMACTR_GROUP_STATE_OK)
		return optional->state;

	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++)
		if (totals->backoff[attr].failures && totals->tally.plan.from[attr])
			return PMACTR_GROUP_STATE_FAILING;
	return pmactr_tally_present(&totals->tally) ? PMACTR_GROUP_STATE_OK :
						      PMACTR_GROUP_STATE_PROBING;
}

/**
 * pmactr_views_take() - copy a port's optional groups
 * @views: receives them
 * @totals: its standard group, or NULL if it has never been read
 * @groups: those that are turned on
 */
void pmactr_views_take(struct pmactr_views *views, const struct pmactr_totals *totals,
		       unsigned long groups)
{
	unsigned int group;

	views->groups = groups;
	for_each_set_bit(group, &groups, PMACTR_GROUPS) {
		const struct pmactr_optional *optional = totals ? totals->optional[group] : NULL;
		struct pmactr_view *view = &views->of[group];

		if (optional) {
			view->state = pmactr_group_state(optional);
			view->fec_mode = optional->fec_mode;
			view->tally = optional->totals.tally;
			view->history = optional->totals.history;
		} else {
			view->state = PMACTR_GROUP_STATE_PROBING;
			view->fec_mode = -1;
			pmactr_tally_init(&view->tally, &pmactr_optional_groups[group], 0);
		}
	}
}

/* The counters to publish, numbered among all. */
u64 pmactr_views_present(const struct pmactr_views *views)
{
	const struct pmactr_tally *tally;
	unsigned int group;
	u64 present = 0;

	for_each_set_bit(group, &views->groups, PMACTR_GROUPS) {
		tally = &views->of[group].tally;
		present |= (u64)pmactr_tally_present(tally) << tally->group->first;
	}
	return present;
}
