// SPDX-License-Identifier: GPL-2.0
/*
 * Sparing a switch the error queries of its ports. No locks, I/O or clock.
 *
 * One query with AllPortSelect gives the sum of PortCounters over all ports.
 * While that stands still, so does each port that was read since it got there.
 *
 * That is untrue if a clear on one port cancels a rise on another, or if the
 * switch gives something other than the sum. So each sweep reads some ports
 * regardless, in turn, and a sum that is less than its parts is not trusted.
 */
#include "pma/sum.h"

#define MIN_PORTS	4
#define AUDIT_SWEEPS	10
#define PAUSE_MS	(3600 * MSEC_PER_SEC)

static const struct pmactr_group * const pmactr_summed = &pmactr_standard_group;

static bool pmactr_has_enough_ports(struct pmactr_sweep *sweep)
{
	unsigned long num = 0;
	unsigned int count;

	for (count = 0; count < MIN_PORTS; count++, num++)
		if (!sweep->ops->next(sweep, &num))
			return false;
	return true;
}

static unsigned long pmactr_summed_counters(struct pmactr_sweep *sweep)
{
	return pmactr_probe_plan(&sweep->pma, pmactr_summed).from[PMACTR_NARROW];
}

/**
 * pmactr_sum_ask() - begin a sweep with the sum, if that may save queries
 * @sweep: one whose PMA is probed
 * @now: the time
 *
 * Return: true if @sweep->query is to be sent.
 */
bool pmactr_sum_ask(struct pmactr_sweep *sweep, ktime_t now)
{
	unsigned long counters = pmactr_summed_counters(sweep);
	struct pmactr_sum *sum = &sweep->sum;

	sum->still = false;
	if (sweep->scope != PMACTR_SWEEP_ALL || !(sweep->pma.caps & PMACTR_CAP_ALL_PORTS) ||
	    sum->failures >= PMACTR_TRIES || now < sum->paused_until)
		return false;

	/* Traffic never stands still. */
	if (!counters || counters & pmactr_of_kind(pmactr_summed, PMACTR_KIND_TRAFFIC) ||
	    !pmactr_has_enough_ports(sweep))
		return false;

	sweep->query = (struct pmactr_query) {
		.mgmt_class = IB_MGMT_CLASS_PERF_MGMT,
		.port = PMACTR_ALL_PORTS,
		.attr = pmactr_summed->attributes[PMACTR_NARROW].id,
	};
	return true;
}

static bool pmactr_stands_still(const struct pmactr_sum *sum, const struct pmactr_reading *reading)
{
	unsigned int id;

	/* At its ceiling it would stand still whatever happened. */
	for_each_set_bit(id, &reading->counters, PMACTR_MAX_COUNTERS)
		if (reading->value[id] != sum->reading.value[id] ||
		    reading->value[id] == pmactr_ceiling(&pmactr_counters[id].in[PMACTR_NARROW]))
			return false;
	return sum->since;
}

static bool pmactr_was_read_since(const struct pmactr_tally *tally, const struct pmactr_sum *sum)
{
	return tally->read_at[PMACTR_NARROW] > sum->since &&
	       !(sum->reading.counters & (~tally->seen | tally->rebase | tally->cleared));
}

/* The watched ports may be only some of those that it adds up. */
static bool pmactr_is_less_than_its_parts(struct pmactr_sweep *sweep)
{
	struct pmactr_reading rest = sweep->sum.reading;
	struct pmactr_totals *totals;
	unsigned long num;
	unsigned int id;

	for (num = 0; (totals = sweep->ops->next(sweep, &num)); num++) {
		if (!pmactr_was_read_since(&totals->tally, &sweep->sum))
			continue;

		for_each_set_bit(id, &rest.counters, PMACTR_MAX_COUNTERS) {
			if (totals->tally.count[id].last > rest.value[id])
				return true;
			rest.value[id] -= totals->tally.count[id].last;
		}
	}
	return false;
}

/**
 * pmactr_sum_step() - take the outcome of that query
 * @sweep: the sweep, which goes on to its ports in any case
 * @err: 0 if there is a reply
 * @data: the reply's attribute
 * @now: the time
 */
void pmactr_sum_step(struct pmactr_sweep *sweep, int err, const u8 *data, ktime_t now)
{
	struct pmactr_reading reading = { pmactr_summed_counters(sweep), PMACTR_NARROW };
	struct pmactr_sum *sum = &sweep->sum;

	if (err || pmactr_wire_reading(data, pmactr_summed, &reading)) {
		sum->failures++;
		return;
	}

	sum->failures = 0;
	if (!pmactr_stands_still(sum, &reading)) {
		sum->reading = reading;
		sum->since = now;
	} else if (pmactr_is_less_than_its_parts(sweep)) {
		sum->since = 0;
		sum->paused_until = ktime_add_ms(now, PAUSE_MS);
	} else {
		sum->still = true;
		sum->round++;
	}
}

/**
 * pmactr_sum_covers() - tell whether a port's PortCounters can go unread
 * @sweep: one that holds the port that it has come to
 *
 * Return: true if the sum vouches for them.
 */
bool pmactr_sum_covers(const struct pmactr_sweep *sweep)
{
	const struct pmactr_totals *totals = sweep->totals;
	const struct pmactr_sum *sum = &sweep->sum;

	/* Only readings let a port that was filling calm down. */
	return sum->still && sum->since && (sweep->num + sum->round) % AUDIT_SWEEPS &&
	       totals->hurry_at == KTIME_MAX && !totals->backoff[PMACTR_NARROW].failures &&
	       pmactr_was_read_since(totals->held, sum);
}
