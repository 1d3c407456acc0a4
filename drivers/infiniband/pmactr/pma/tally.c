// SPDX-License-Identifier: GPL-2.0
/*
 * Turning readings into totals. No locks, I/O or clock.
 *
 * Only readings move a total. Whether a Set worked is never assumed, so one
 * that is lost, ignored, late or repeated cannot make an event count twice.
 */
#include "pma/tally.h"

/**
 * pmactr_tally_init() - start a tally that has no readings
 * @tally: the port
 * @group: its counters
 * @now: the time, from which its age runs until the first reading
 */
void pmactr_tally_init(struct pmactr_tally *tally, const struct pmactr_group *group, ktime_t now)
{
	unsigned int attr;

	memset(tally, 0, sizeof(*tally));
	tally->group = group;
	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++)
		tally->whole_at[attr] = now;
}

/**
 * pmactr_tally_age_ms() - tell how fresh the totals are
 * @tally: the port
 * @now: the time
 *
 * Return: the age of the oldest published total or, with none, of the tally.
 */
u64 pmactr_tally_age_ms(const struct pmactr_tally *tally, ktime_t now)
{
	ktime_t oldest = pmactr_tally_present(tally) ? now : tally->whole_at[0];
	unsigned int attr;

	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++)
		if (tally->plan.from[attr] & tally->seen)
			oldest = min(oldest, tally->whole_at[attr]);
	return ktime_ms_delta(now, oldest);
}

/* The counters that stand at their ceiling, and so count nothing. */
unsigned long pmactr_tally_saturated(const struct pmactr_tally *tally)
{
	unsigned long full = tally->lower_bound & pmactr_tally_present(tally), saturated = 0;
	unsigned int id;

	for_each_set_bit(id, &full, PMACTR_MAX_COUNTERS)
		if (tally->count[id].last == pmactr_ceiling(pmactr_tally_field(tally, id)))
			saturated |= BIT(id);
	return saturated;
}

/**
 * pmactr_tally_link_hint() - tell when a link is worth another look
 * @tally: of the standard group
 *
 * A link counts its retraining. It does not count coming up, but then has traffic.
 *
 * Return: a number that changes when the link may have.
 */
u64 pmactr_tally_link_hint(const struct pmactr_tally *tally)
{
	const struct pmactr_count *count = tally->count;
	u64 hint = count[PMACTR_LINK_DOWNED].total + count[PMACTR_LINK_RECOVERY].total;

	if (tally->link.state && tally->link.state != PMACTR_LINK_ACTIVE)
		hint += count[PMACTR_RCV_PACKETS].total;
	return hint;
}

/**
 * pmactr_tally_source() - say where the next readings come from
 * @tally: the port
 * @plan: the attribute of each counter
 * @direct: whether they come from process_mad(), which may be another PMA
 */
void pmactr_tally_source(struct pmactr_tally *tally, const struct pmactr_plan *plan, bool direct)
{
	unsigned long moved = tally->direct == direct ? 0 : ~tally->provisional;
	unsigned int attr;

	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++)
		moved |= tally->plan.from[attr] ^ plan->from[attr];

	tally->rebase |= moved & tally->seen;
	tally->lower_bound |= moved & tally->seen & ~tally->provisional;
	tally->plan = *plan;
	tally->direct = direct;
}

/**
 * pmactr_tally_stand_in() - let the driver supply readings while the agent cannot
 * @tally: the port
 * @plan: what the driver offers; narrowed to what may be read from it
 *
 * Errors and waiting are the physical port's on both transports, so a reading
 * of the same field continues the same total. Traffic can be another PMA's,
 * and is left for the agent. So is a counter whose field the driver lacks.
 */
void pmactr_tally_stand_in(struct pmactr_tally *tally, struct pmactr_plan *plan)
{
	unsigned long unknown = ~(tally->seen | pmactr_planned(&tally->plan));
	unsigned long traffic = pmactr_of_kind(tally->group, PMACTR_KIND_TRAFFIC);
	unsigned int attr;

	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++) {
		plan->from[attr] &= ~traffic & (tally->plan.from[attr] | unknown);
		tally->plan.from[attr] |= plan->from[attr];
		tally->provisional |= plan->from[attr] & ~tally->seen;
	}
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

	for_each_set_bit(id, &reading->counters, PMACTR_MAX_COUNTERS)
		if (reading->value[id] < tally->count[id].last)
			falls |= BIT(id);
	return falls & ~tally->rebase;
}

static bool pmactr_new_ceiling(const struct pmactr_tally *tally, unsigned int id, u64 value)
{
	return value != tally->count[id].last &&
	       value == pmactr_ceiling(pmactr_tally_field(tally, id));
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

	for_each_set_bit(id, &reading->counters, PMACTR_MAX_COUNTERS) {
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
	const struct pmactr_field *field = pmactr_tally_field(tally, id);
	u64 value = reading->value[id], last = tally->count[id].last;

	/* The agent's first reading is the first total, of which the stand-in saw a part. */
	if (tally->rebase & tally->provisional & BIT(id))
		return value - min(value, tally->count[id].total);
	if (tally->rebase & BIT(id))
		return 0;
	if (value >= last)
		return value - last;

	/* Sums of lanes, and some drivers' 64-bit ones, shrink; what is left was counted before. */
	return field->by_lane || field->width == 64 ? 0 : value;
}

/**
 * pmactr_tally_add() - accumulate a reading
 * @tally: the port
 * @reading: one that pmactr_tally_believes()
 * @now: its time
 */
void pmactr_tally_add(struct pmactr_tally *tally, const struct pmactr_reading *reading, ktime_t now)
{
	unsigned long falls = pmactr_tally_falls(tally, reading);
	unsigned int id;

	for_each_set_bit(id, &reading->counters, PMACTR_MAX_COUNTERS) {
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
		if (tally->rebase & BIT(id) && reading->value[id] < count->total)
			tally->lower_bound |= BIT(id);

		count->total += min(gain, U64_MAX - count->total);
		count->last = reading->value[id];
	}

	tally->seen |= reading->counters;
	tally->rebase &= ~reading->counters;
	tally->cleared &= ~reading->counters;
	if (!reading->stand_in)
		tally->provisional &= ~reading->counters;

	tally->read_at[reading->attr] = now;
	if (!(tally->plan.from[reading->attr] & tally->seen & ~reading->counters))
		tally->whole_at[reading->attr] = now;
}

/* The counters of @attr are known to stand where they were last read. */
void pmactr_tally_confirm(struct pmactr_tally *tally, unsigned int attr, ktime_t now)
{
	tally->read_at[attr] = now;
	tally->whole_at[attr] = now;
}

/**
 * pmactr_tally_merge() - join two histories of the same port
 * @tally: one, which receives the result
 * @other: the other
 *
 * They may have counted the same events, so each total becomes the greater of
 * the two, and goes on from the later reading.
 */
void pmactr_tally_merge(struct pmactr_tally *tally, const struct pmactr_tally *other)
{
	unsigned long counters = pmactr_tally_present(other);
	unsigned int id;

	if (!tally->seen) {
		*tally = *other;
		return;
	}

	for_each_set_bit(id, &counters, PMACTR_MAX_COUNTERS) {
		struct pmactr_count *count = &tally->count[id];
		unsigned int attr = pmactr_tally_attr(other, id);

		if (!(tally->plan.from[attr] & tally->seen & BIT(id)))
			continue;
		if (count->total != other->count[id].total || other->lower_bound & BIT(id))
			tally->lower_bound |= BIT(id);
		if (ktime_after(other->read_at[attr], tally->read_at[attr]))
			count->last = other->count[id].last;
		count->total = max(count->total, other->count[id].total);
	}
}
