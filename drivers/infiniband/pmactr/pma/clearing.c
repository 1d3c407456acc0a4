// SPDX-License-Identifier: GPL-2.0
/* When to clear a narrow counter, and how soon to look again. No locks, I/O or clock. */
#include <linux/math64.h>

#include "pma/tally.h"

/* A lap is the time that a counter takes to fill. With a longer one, it counts as still. */
#define MAX_LAP_MS	(U32_MAX / 2)

/* How long a burst is remembered, and the shortest lap that is recorded for one. */
#define BURST_MEMORY_MS		(120 * MSEC_PER_SEC)
#define MIN_BURST_LAP_MS	128U

static u64 pmactr_range(const struct pmactr_tally *tally, unsigned int id)
{
	return pmactr_ceiling(pmactr_tally_field(tally, id));
}

static void pmactr_remember_burst(struct pmactr_tally *tally, unsigned int id, u32 lap_ms,
				  ktime_t now)
{
	lap_ms = max(lap_ms, MIN_BURST_LAP_MS);
	tally->burst_lap_ms = tally->bursty ? min(tally->burst_lap_ms, lap_ms) : lap_ms;
	tally->bursty |= BIT(id);
	tally->burst_until = ktime_add_ms(now, BURST_MEMORY_MS);
}

static void pmactr_update_lap(struct pmactr_tally *tally, const struct pmactr_reading *reading,
			      unsigned int id, unsigned int interval_ms, ktime_t now)
{
	u64 gain = pmactr_tally_gain(tally, reading, id), range, elapsed_us, lap_ms = U64_MAX;
	struct pmactr_count *count = &tally->count[id];
	ktime_t since = tally->read_at[reading->attr];

	if (gain) {
		range = pmactr_range(tally, id);
		/*
		 * A few errors between two close readings show no high rate. So they are spread
		 * over the time since the counter last rose, up to one interval.
		 */
		if (gain < range / 4 && tally->group->counters[id].kind != PMACTR_KIND_TRAFFIC)
			since = min(since, max(count->rose_at, ktime_sub_ms(now, interval_ms)));
		elapsed_us = min_t(u64, ktime_us_delta(now, since), U32_MAX);
		lap_ms = div64_u64(range * elapsed_us, gain * USEC_PER_MSEC);
		/* It filled at some unknown time: assume twice the rate that was seen. */
		if (reading->value[id] == range)
			lap_ms /= 2;
		if (gain >= range / 4 && lap_ms < 2 * interval_ms)
			pmactr_remember_burst(tally, id, lap_ms, now);
	}

	/* Forget a rate gradually, and be ready for the next burst. */
	if (count->lap_ms)
		lap_ms = min(lap_ms, 2ULL * count->lap_ms);
	if (tally->bursty & BIT(id))
		lap_ms = min_t(u64, lap_ms, tally->burst_lap_ms);

	count->lap_ms = lap_ms > MAX_LAP_MS ? 0 : max(lap_ms, 1ULL);
}

/**
 * pmactr_clearing_observe() - learn how fast counters rise, or whether a Set has worked
 * @tally: the port
 * @reading: a believed reading of a clearable attribute, which has not been added
 * @interval_ms: the background polling interval
 * @now: its time
 */
void pmactr_clearing_observe(struct pmactr_tally *tally, const struct pmactr_reading *reading,
			     unsigned int interval_ms, ktime_t now)
{
	unsigned long known = reading->counters & tally->seen;
	unsigned int id;

	/* The reading after a Set comes too soon to show a rate. */
	if (tally->cleared & known) {
		if (pmactr_tally_falls(tally, reading) & tally->cleared)
			pmactr_backoff_succeed(&tally->sets);
		else
			pmactr_backoff_fail(&tally->sets, -EIO, now);
		return;
	}

	if (ktime_after(now, tally->burst_until))
		tally->bursty = 0;
	for_each_set_bit(id, &known, PMACTR_MAX_COUNTERS)
		pmactr_update_lap(tally, reading, id, interval_ms, now);
}

static u64 pmactr_fill_ms(const struct pmactr_tally *tally, unsigned int id)
{
	const struct pmactr_count *count = &tally->count[id];
	u64 range;

	if (!count->lap_ms)
		return U64_MAX;

	range = pmactr_range(tally, id);
	return div64_u64((range - count->last) * count->lap_ms, range);
}

/**
 * pmactr_clearing_due() - choose the counters to clear after a reading
 * @tally: the port
 * @counters: the counters of that reading. None of them has a 64-bit source, which some PMAs
 *	would clear together with the narrow one.
 * @interval_ms: the background polling interval
 * @now: the time
 *
 * A clear comes as late as is safe, since other readers of the hardware may notice it. A slow
 * counter is cleared at seven eighths, which lets OpenSM's PerfMgr go first, at three quarters.
 * One that has not moved since pmactr found it can wait longer still.
 *
 * Return: the counters to clear.
 */
unsigned long pmactr_clearing_due(const struct pmactr_tally *tally, unsigned long counters,
				  unsigned int interval_ms, ktime_t now)
{
	unsigned long clear = 0;
	unsigned int id;

	if (ktime_before(now, tally->sets.retry_at))
		return 0;

	for_each_set_bit(id, &counters, PMACTR_MAX_COUNTERS) {
		const struct pmactr_count *count = &tally->count[id];
		u64 sixteenths = count->last >> (pmactr_tally_field(tally, id)->width - 4);

		if (sixteenths >= (pmactr_risen(count) ? 14 : 15) ||
		    (sixteenths >= 4 && pmactr_fill_ms(tally, id) <= interval_ms))
			clear |= BIT(id);
	}
	return clear;
}

/**
 * pmactr_clearing_poll_ms() - how soon counters that may be cleared need reading
 * @tally: the port
 * @counters: those of the last reading
 *
 * Return: half the time until one fills, or UINT_MAX for no hurry.
 */
unsigned int pmactr_clearing_poll_ms(const struct pmactr_tally *tally, unsigned long counters)
{
	u64 poll_ms = UINT_MAX;
	unsigned int id;

	/* Reading sooner helps only if the counter can then be cleared. */
	if (pmactr_is_failing(&tally->sets))
		return UINT_MAX;

	for_each_set_bit(id, &counters, PMACTR_MAX_COUNTERS)
		poll_ms = min(poll_ms, pmactr_fill_ms(tally, id) / 2);
	return max_t(u64, poll_ms, PMACTR_MIN_POLL_MS);
}
