// SPDX-License-Identifier: GPL-2.0
/*
 * The queries for one attribute of one port. No locks, I/O or clock.
 *
 *   Get            repeated until its reply is believed
 *   Set, Get       if a counter is filling
 */
#include "pma/cycle.h"
#include "pma/tally.h"

static const struct pmactr_attribute *pmactr_attribute(const struct pmactr_cycle *cycle)
{
	return &cycle->tally->group->attributes[cycle->attr];
}

static int pmactr_ask(struct pmactr_cycle *cycle, struct pmactr_query *query, unsigned long clear)
{
	unsigned int id;

	*query = (struct pmactr_query) {
		.mgmt_class = IB_MGMT_CLASS_PERF_MGMT,
		.port = cycle->port,
		.attr = pmactr_attribute(cycle)->id,
		.select2_byte = pmactr_attribute(cycle)->select2_byte,
		.clear = clear,
	};
	for_each_set_bit(id, &clear, PMACTR_MAX_COUNTERS)
		query->select |= BIT(pmactr_tally_field(cycle->tally, id)->clear_bit);

	cycle->doubts = 0;
	cycle->witness.counters = 0;
	return PMACTR_MORE;
}

static int pmactr_ask_again(struct pmactr_cycle *cycle)
{
	return ++cycle->doubts < PMACTR_MAX_DOUBTS ? PMACTR_MORE : -EBADMSG;
}

static int pmactr_accept(struct pmactr_cycle *cycle, struct pmactr_query *query,
			 const struct pmactr_reading *reading, ktime_t now)
{
	bool clearable = pmactr_attribute(cycle)->clearable;
	struct pmactr_tally *tally = cycle->tally;

	/* With clears due, this reading follows the last too closely to show a rate. */
	if (clearable && !cycle->due)
		pmactr_clearing_observe(tally, reading, cycle->interval_ms, now);
	cycle->fell |= !!(pmactr_tally_falls(tally, reading) & ~tally->cleared);
	pmactr_tally_add(tally, reading, now);

	if (!clearable || !cycle->may_clear) {
		cycle->due = 0;
		return 0;
	}

	if (!cycle->cleared && !cycle->due)
		cycle->due = pmactr_clearing_due(tally, cycle->counters, cycle->interval_ms, now);
	if (cycle->due && !(cycle->due & cycle->unready)) {
		swap(cycle->due, cycle->cleared);
		tally->cleared |= cycle->cleared;
		return pmactr_ask(cycle, query, cycle->cleared);
	}

	cycle->poll_ms = pmactr_clearing_poll_ms(tally, cycle->counters);
	return 0;
}

/*
 * With Reed-Solomon, the corrected symbols are the sum of those of the lanes. A reply for which
 * that is not so has another layout. The counters need not be read at the same moment.
 */
static bool pmactr_has_wrong_layout(const struct pmactr_tally *tally,
				    const struct pmactr_reading *reading)
{
	unsigned int id, first_lane = PMACTR_ALL_COUNTERS - PMACTR_FIRST_FEC - PMACTR_MAX_LANES;
	u64 symbols = reading->value[first_lane - 1], sum = 0;

	if (tally->group != &pmactr_groups[PMACTR_FEC] || !(tally->caps & PMACTR_FEC_INFERRED))
		return false;

	for (id = first_lane; id < first_lane + PMACTR_MAX_LANES; id++)
		sum = min_t(u64, sum + reading->value[id], U32_MAX);
	return max(sum, symbols) - min(sum, symbols) > symbols / 16 + 64;
}

static int pmactr_got_counters(struct pmactr_cycle *cycle, struct pmactr_query *query,
			       const u8 *data, ktime_t now)
{
	struct pmactr_reading *witness = cycle->witness.counters ? &cycle->witness : NULL;
	struct pmactr_reading reading = {
		cycle->counters, cycle->attr, cycle->stand_in, cycle->lanes
	};
	struct pmactr_tally *tally = cycle->tally;

	if (pmactr_wire_reading(data, tally->group, &reading) ||
	    pmactr_has_wrong_layout(tally, &reading))
		return pmactr_ask_again(cycle);

	/* A counter that we cleared may have refilled between the two readings. */
	if (witness)
		tally->lower_bound |= tally->cleared & pmactr_tally_falls(tally, witness) &
				      ~pmactr_tally_falls(tally, &reading);

	if (pmactr_tally_believes(tally, &reading, witness))
		return pmactr_accept(cycle, query, &reading, now);

	cycle->witness = reading;
	return pmactr_ask_again(cycle);
}

/**
 * pmactr_cycle_start() - begin a cycle
 * @cycle: with its fields up to @due filled in
 * @query: receives the first thing to send
 *
 * Return: PMACTR_MORE.
 */
int pmactr_cycle_start(struct pmactr_cycle *cycle, struct pmactr_query *query)
{
	cycle->cleared = 0;
	cycle->fell = false;
	cycle->poll_ms = UINT_MAX;
	return pmactr_ask(cycle, query, 0);
}

/**
 * pmactr_cycle_step() - take the outcome of a query
 * @cycle: the cycle
 * @query: that query; receives the next
 * @err: 0 if there is a reply; -ECANCELED ends the cycle at any point
 * @data: the reply's attribute
 * @now: the time
 *
 * Return: PMACTR_MORE to send @query, 0 when the counters have been read, or
 * an errno. The tally is valid in each case, and has every accepted reading.
 */
int pmactr_cycle_step(struct pmactr_cycle *cycle, struct pmactr_query *query, int err,
		      const u8 *data, ktime_t now)
{
	int ret;

	/* Ignore the outcome of a Set. The next reading shows whether it worked. */
	if (query->clear && err != -ECANCELED)
		return pmactr_ask(cycle, query, 0);

	ret = err ?: pmactr_got_counters(cycle, query, data, now);

	/* A cleared counter may climb past its last reading before it is read again. */
	if (ret < 0)
		cycle->tally->lower_bound |= cycle->tally->cleared;
	return ret;
}
