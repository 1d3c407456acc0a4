// SPDX-License-Identifier: GPL-2.0
/*
 * The order of the queries to one port. No locks, I/O or clock.
 *
 *   ClassPortInfo              until it is known
 *   PortCounters               if it supplies a counter
 *   Set, PortCounters          if a counter is filling
 *   PortCountersExtended       if it supplies a counter
 *
 * Any Get is repeated until its reply is believed.
 */
#include "pma/clearing.h"
#include "pma/cycle.h"
#include "pma/quirks.h"

#define MAX_DOUBTS	6

static int pmactr_ask(struct pmactr_cycle *cycle, u16 attr, unsigned long clear)
{
	cycle->query.attr = attr;
	cycle->query.clear = clear;
	cycle->doubts = 0;
	cycle->witness.counters = 0;
	return PMACTR_MORE;
}

static int pmactr_ask_again(struct pmactr_cycle *cycle)
{
	return ++cycle->doubts < MAX_DOUBTS ? PMACTR_MORE : -EBADMSG;
}

static bool pmactr_clears(const struct pmactr_cycle *cycle)
{
	return cycle->may_clear && cycle->pma->clears;
}

static int pmactr_complete(struct pmactr_cycle *cycle, ktime_t now)
{
	cycle->tally->complete_at = now;
	if (pmactr_clears(cycle))
		cycle->poll_ms = pmactr_pace_poll_ms(cycle->tally, now);
	return 0;
}

static int pmactr_ask_wide(struct pmactr_cycle *cycle, ktime_t now)
{
	if (!cycle->pma->plan.wide)
		return pmactr_complete(cycle, now);
	return pmactr_ask(cycle, PMACTR_ATTR_WIDE, 0);
}

static int pmactr_ask_counters(struct pmactr_cycle *cycle, ktime_t now)
{
	pmactr_tally_source(cycle->tally, cycle->pma->plan, cycle->pma->direct);
	if (!cycle->pma->plan.narrow)
		return pmactr_ask_wide(cycle, now);
	return pmactr_ask(cycle, PMACTR_ATTR_NARROW, 0);
}

/* False masks would have junk counted, or the wrong counters cleared, for good. */
static int pmactr_got_caps(struct pmactr_cycle *cycle, u64 caps, ktime_t now)
{
	struct pmactr_pma *pma = cycle->pma;
	const struct pmactr_quirk *quirk;

	if (!cycle->doubts || caps != pma->caps) {
		pma->caps = caps;
		return pmactr_ask_again(cycle);
	}

	quirk = pmactr_quirk(pma->driver, caps);
	pma->plan = pmactr_plan(caps | quirk->more_caps);
	pma->plan.narrow &= ~quirk->fake;
	pma->plan.wide &= ~quirk->fake;
	pma->clears = !quirk->no_clear;
	pma->probed = true;
	return pmactr_ask_counters(cycle, now);
}

static int pmactr_got_counters(struct pmactr_cycle *cycle, const u8 *data, ktime_t now)
{
	struct pmactr_reading *witness = cycle->witness.counters ? &cycle->witness : NULL;
	struct pmactr_tally *tally = cycle->tally;
	struct pmactr_reading reading = { .wide = cycle->query.attr == PMACTR_ATTR_WIDE };

	reading.counters = reading.wide ? tally->plan.wide : tally->plan.narrow;
	if (pmactr_wire_reading(data, &reading))
		return pmactr_ask_again(cycle);

	/* A counter that we cleared may have refilled between the two readings. */
	if (witness)
		tally->lower_bound |= tally->cleared & pmactr_tally_falls(tally, witness) &
				      ~pmactr_tally_falls(tally, &reading);

	if (!pmactr_tally_believes(tally, &reading, witness)) {
		cycle->witness = reading;
		return pmactr_ask_again(cycle);
	}

	if (reading.wide) {
		pmactr_tally_add(tally, &reading);
		return pmactr_complete(cycle, now);
	}

	pmactr_pace_observe(tally, &reading, now);
	pmactr_tally_add(tally, &reading);
	if (!cycle->cleared && pmactr_clears(cycle)) {
		cycle->cleared = pmactr_pace_to_clear(tally, cycle->interval_ms, now);
		tally->cleared = cycle->cleared;
		if (cycle->cleared)
			return pmactr_ask(cycle, PMACTR_ATTR_NARROW, cycle->cleared);
	}
	return pmactr_ask_wide(cycle, now);
}

/**
 * pmactr_cycle_start() - begin a pass
 * @cycle: zeroed but for its first four fields
 * @port: the PortSelect value
 * @now: the time
 *
 * Return: as pmactr_cycle_step().
 */
int pmactr_cycle_start(struct pmactr_cycle *cycle, u8 port, ktime_t now)
{
	cycle->query.mgmt_class = IB_MGMT_CLASS_PERF_MGMT;
	cycle->query.port = port;
	cycle->poll_ms = UINT_MAX;

	if (!cycle->pma->probed)
		return pmactr_ask(cycle, PMACTR_ATTR_CLASS_PORT_INFO, 0);
	return pmactr_ask_counters(cycle, now);
}

/**
 * pmactr_cycle_step() - take the outcome of @cycle->query
 * @cycle: the pass
 * @err: 0 if there is a reply; -ECANCELED ends the pass at any point
 * @lost: an earlier attempt at this query brought no usable reply
 * @data: the reply's attribute
 * @now: the time
 *
 * Return: PMACTR_MORE to send @cycle->query, 0 when all counters have been
 * read, or an errno. The tally is valid in each case.
 */
int pmactr_cycle_step(struct pmactr_cycle *cycle, int err, bool lost, const u8 *data, ktime_t now)
{
	int ret = err;

	/* Whatever became of a Set, the next reading tells. */
	if (cycle->query.clear && err != -ECANCELED)
		return pmactr_ask(cycle, PMACTR_ATTR_NARROW, 0);

	/* Unwatched, a cleared counter can climb past its last reading. */
	if (lost)
		cycle->tally->lower_bound |= cycle->tally->cleared;

	if (!err && cycle->query.attr == PMACTR_ATTR_CLASS_PORT_INFO)
		ret = pmactr_got_caps(cycle, pmactr_wire_caps(data), now);
	else if (!err)
		ret = pmactr_got_counters(cycle, data, now);

	if (ret < 0)
		cycle->tally->lower_bound |= cycle->tally->cleared;
	return ret;
}
