// SPDX-License-Identifier: GPL-2.0
/*
 * Turning readings into totals. No locks, I/O or clock.
 *
 * Only readings move a total. Whether a Set worked is never assumed, so one
 * that is lost, ignored, late or repeated cannot make an event count twice.
 */
#include "pma/tally.h"

/**
 * pmactr_tally_source() - say where the next readings come from
 * @tally: the port
 * @plan: the attribute of each counter
 * @direct: whether they come from process_mad(), which may be another PMA
 */
void pmactr_tally_source(struct pmactr_tally *tally, struct pmactr_plan plan, bool direct)
{
	unsigned long moved = tally->seen;

	if (tally->direct == direct)
		moved &= (tally->plan.wide ^ plan.wide) | (tally->plan.narrow ^ plan.narrow);

	tally->rebase |= moved;
	tally->lower_bound |= moved;
	tally->plan = plan;
	tally->direct = direct;
}

/**
 * pmactr_tally_falls() - find the counters that went down
 * @tally: the port
 * @reading: a reading that has not been added
 *
 * Return: the set of them.
 */
unsigned long pmactr_tally_falls(const struct pmactr_tally *tally,
				 const struct pmactr_reading *reading)
{
	unsigned long falls = 0;
	unsigned int id;

	for_each_set_bit(id, &reading->counters, PMACTR_COUNTERS)
		if (reading->value[id] < tally->count[id].last)
			falls |= BIT(id);
	return falls & ~tally->rebase;
}

static bool pmactr_new_ceiling(const struct pmactr_tally *tally, unsigned int id, u64 value)
{
	return value == pmactr_ceiling(id, tally->plan.wide) && value != tally->count[id].last;
}

/**
 * pmactr_tally_believes() - decide whether a reading may be added
 * @tally: the port
 * @reading: the reading
 * @witness: the one just before it, if that was not believed; else NULL
 *
 * A false fall, ceiling or new base would inflate a total for good, so each
 * takes two readings that agree. That holds for a fall after pmactr's own Set
 * too: an ignored Set and one reply of zeros look just like one.
 *
 * Return: false if the counters must be read again.
 */
bool pmactr_tally_believes(const struct pmactr_tally *tally, const struct pmactr_reading *reading,
			   const struct pmactr_reading *witness)
{
	unsigned long lowered = pmactr_tally_falls(tally, reading) | tally->rebase;
	unsigned int id;

	for_each_set_bit(id, &reading->counters, PMACTR_COUNTERS) {
		u64 value = reading->value[id];

		if (pmactr_new_ceiling(tally, id, value)) {
			if (!witness || witness->value[id] != value)
				return false;
		} else if (lowered & BIT(id)) {
			if (!witness || witness->value[id] > value)
				return false;
		}
	}
	return true;
}

/**
 * pmactr_tally_gain() - count the events that a reading proves
 * @tally: the port
 * @reading: a reading that has not been added
 * @id: one of its counters
 *
 * Return: what pmactr_tally_add() would add to that total.
 */
u64 pmactr_tally_gain(const struct pmactr_tally *tally, const struct pmactr_reading *reading,
		      unsigned int id)
{
	u64 value = reading->value[id], last = tally->count[id].last;

	if (tally->rebase & BIT(id))
		return 0;
	if (value >= last)
		return value - last;

	/* Some drivers' 64-bit sums shrink; what is left was counted before. */
	return reading->wide ? 0 : value;
}

/**
 * pmactr_tally_add() - accumulate a reading
 * @tally: the port
 * @reading: one that pmactr_tally_believes()
 */
void pmactr_tally_add(struct pmactr_tally *tally, const struct pmactr_reading *reading)
{
	unsigned long falls = pmactr_tally_falls(tally, reading);
	unsigned int id;

	for_each_set_bit(id, &reading->counters, PMACTR_COUNTERS) {
		struct pmactr_count *count = &tally->count[id];
		u64 gain = pmactr_tally_gain(tally, reading, id);

		if (falls & tally->cleared & BIT(id)) {
			count->own_clears++;
		} else if (falls & BIT(id)) {
			count->foreign_clears++;
			tally->lower_bound |= BIT(id);
		}
		if (pmactr_new_ceiling(tally, id, reading->value[id])) {
			count->ceilings++;
			tally->lower_bound |= BIT(id);
		}

		count->total += min(gain, U64_MAX - count->total);
		count->last = reading->value[id];
	}

	tally->seen |= reading->counters;
	tally->rebase &= ~reading->counters;
	tally->cleared &= ~reading->counters;
}
