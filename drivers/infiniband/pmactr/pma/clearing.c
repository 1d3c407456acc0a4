// SPDX-License-Identifier: GPL-2.0
/* When to clear a narrow counter, and how soon to look again. No locks, I/O or clock. */
#include <linux/math64.h>

#include "pma/clearing.h"

#define MAX_FUTILE_SETS	3
#define PAUSE_MS	(60 * MSEC_PER_SEC)

/* Slower than this is as good as still, at any interval. */
#define MAX_LAP_MS	(U32_MAX / 2)

static void pmactr_update_lap(struct pmactr_count *count, u64 range, u64 gain, bool full,
			      u64 elapsed_us)
{
	u64 lap_ms = U64_MAX;

	if (gain)
		lap_ms = div64_u64(range * elapsed_us, gain * USEC_PER_MSEC);
	/* It filled at some unknown time: assume twice the rate that was seen. */
	if (gain && full)
		lap_ms /= 2;
	/* Errors come in bursts, so forget a rate gradually. */
	if (count->lap_ms)
		lap_ms = min(lap_ms, 2ULL * count->lap_ms);

	count->lap_ms = lap_ms > MAX_LAP_MS ? 0 : max(lap_ms, 1ULL);
}

static void pmactr_judge_set(struct pmactr_tally *tally, bool worked, ktime_t now)
{
	if (worked) {
		tally->futile_sets = 0;
	} else if (++tally->futile_sets == MAX_FUTILE_SETS) {
		tally->futile_sets = 0;
		tally->paused_until = ktime_add_ms(now, PAUSE_MS);
	}
}

/**
 * pmactr_pace_observe() - learn rates, or the fate of a Set, from PortCounters
 * @tally: the port
 * @reading: a believed reading that has not been added
 * @now: its time
 */
void pmactr_pace_observe(struct pmactr_tally *tally, const struct pmactr_reading *reading,
			 ktime_t now)
{
	u64 elapsed_us = min_t(u64, ktime_us_delta(now, tally->narrow_at), U32_MAX);
	unsigned long known = reading->counters & tally->seen;
	unsigned int id;

	tally->narrow_at = now;

	/* The reading after a Set comes too soon to show a rate. */
	if (tally->cleared) {
		pmactr_judge_set(tally, pmactr_tally_falls(tally, reading) & tally->cleared, now);
		return;
	}

	for_each_set_bit(id, &known, PMACTR_COUNTERS) {
		u64 ceiling = pmactr_ceiling(id, 0);

		pmactr_update_lap(&tally->count[id], ceiling, pmactr_tally_gain(tally, reading, id),
				  reading->value[id] == ceiling, elapsed_us);
	}
}

static u64 pmactr_fill_ms(const struct pmactr_tally *tally, unsigned int id)
{
	const struct pmactr_count *count = &tally->count[id];
	u64 ceiling = pmactr_ceiling(id, 0);

	if (!count->lap_ms)
		return U64_MAX;
	return div64_u64((ceiling - count->last) * count->lap_ms, ceiling);
}

/**
 * pmactr_pace_to_clear() - choose the counters to clear after a reading
 * @tally: the port
 * @interval_ms: the background polling interval
 * @now: the time
 *
 * Never one that has a 64-bit source: some PMAs clear both together.
 *
 * Return: the set of them.
 */
unsigned long pmactr_pace_to_clear(const struct pmactr_tally *tally, unsigned int interval_ms,
				   ktime_t now)
{
	unsigned long clear = 0;
	unsigned int id;

	if (ktime_before(now, tally->paused_until))
		return 0;

	for_each_set_bit(id, &tally->plan.narrow, PMACTR_COUNTERS) {
		u64 quarters = tally->count[id].last >> (pmactr_width(id, 0) - 2);

		if (quarters == 3 || (quarters && pmactr_fill_ms(tally, id) <= interval_ms))
			clear |= BIT(id);
	}
	return clear;
}

/**
 * pmactr_pace_poll_ms() - how soon a port that may be cleared needs reading
 * @tally: the port
 * @now: the time
 *
 * Return: half the time until a counter fills, or UINT_MAX for no hurry.
 */
unsigned int pmactr_pace_poll_ms(const struct pmactr_tally *tally, ktime_t now)
{
	unsigned long counters = tally->plan.narrow & ~tally->rebase;
	u64 poll_ms = UINT_MAX;
	unsigned int id;

	if (ktime_before(now, tally->paused_until))
		return UINT_MAX;

	for_each_set_bit(id, &counters, PMACTR_COUNTERS)
		poll_ms = min(poll_ms, pmactr_fill_ms(tally, id) / 2);
	return max_t(u64, poll_ms, PMACTR_MIN_POLL_MS);
}
