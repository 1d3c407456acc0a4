// SPDX-License-Identifier: GPL-2.0
/*
 * Turning readings into totals. No locks, I/O or clock.
 *
 * Only readings move a total. Whether a Set worked is never assumed, so one
 * that is lost, ignored, late or repeated cannot make an event count twice.
 */
#include "pma/tally.h"

/* Start a tally that has no readings. Until the first one, its age runs from @now. */
void pmactr_tally_init(struct pmactr_tally *tally, const struct pmactr_group *group, ktime_t now)
{
	unsigned int attr;

	memset(tally, 0, sizeof(*tally));
	tally->group = group;
	tally->fec_mode = -1;
	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++)
		tally->whole_at[attr] = now;
}

/* Return when the oldest published total was read or, with none, when the tally began. */
ktime_t pmactr_tally_oldest(const struct pmactr_tally *tally)
{
	ktime_t oldest = pmactr_tally_present(tally) ? KTIME_MAX : tally->whole_at[0];
	unsigned int attr;

	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++)
		if (tally->plan.from[attr] & tally->seen)
			oldest = min(oldest, tally->whole_at[attr]);
	return oldest;
}

/* Return the counters that stand at their ceiling, and so count nothing. */
unsigned long pmactr_tally_saturated(const struct pmactr_tally *tally)
{
	unsigned long full = tally->lower_bound & pmactr_tally_present(tally), saturated = 0;
	unsigned int id;

	for_each_set_bit(id, &full, PMACTR_MAX_COUNTERS)
		if (tally->count[id].last == pmactr_ceiling(pmactr_tally_field(tally, id)))
			saturated |= BIT(id);
	return saturated;
}

/* Return the counters whose hardware value is too low because pmactr has cleared them. */
unsigned long pmactr_tally_carried(const struct pmactr_tally *tally)
{
	unsigned long carried = tally->cleared;
	unsigned int id;

	for_each_set_bit(id, &tally->seen, PMACTR_MAX_COUNTERS)
		if (tally->count[id].carried)
			carried |= BIT(id);
	return carried;
}

/**
 * pmactr_tally_link_hint() - tell when a link is worth another look
 * @tally: of the standard group
 *
 * The counters tell when a link goes down or retrains. None counts a link coming up,
 * but packets then start to arrive. While a link is known as down, its errors are logged as
 * caused by that. So new errors call for a check that it really is still down.
 *
 * Return: a number that changes when the link may have.
 */
u64 pmactr_tally_link_hint(const struct pmactr_tally *tally)
{
	const struct pmactr_count *count = tally->count;
	u64 hint = pmactr_risen(&count[PMACTR_LINK_DOWNED]) +
		   pmactr_risen(&count[PMACTR_LINK_RECOVERY]);
	unsigned long errors;
	unsigned int id;

	if (tally->link.state == PMACTR_LINK_DOWN) {
		errors = pmactr_of_kind(tally->group, PMACTR_KIND_ERROR);
		for_each_set_bit(id, &errors, PMACTR_COUNTERS)
			hint += pmactr_risen(&count[id]);
	}
	if (tally->link.state && tally->link.state != PMACTR_LINK_ACTIVE)
		hint += pmactr_risen(&count[PMACTR_RCV_PACKETS]);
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
	if (tally->direct != direct)
		tally->other_traffic = 0;
	tally->direct = direct;
}

/**
 * pmactr_tally_stand_in() - let the driver supply readings while the agent cannot
 * @tally: the port
 * @plan: the counters that the driver offers; those that may not be used are taken out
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

/* Return the counters that are lower in @reading, which has not been added yet. */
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

/* A stand-in can have other traffic counters than the agent, so its own are not compared. */
static bool pmactr_has_other_traffic(const struct pmactr_reading *reading)
{
	return reading->attr == PMACTR_NARROW && !reading->stand_in;
}

static bool pmactr_other_traffic_fell(const struct pmactr_tally *tally,
				      const struct pmactr_reading *reading)
{
	return pmactr_has_other_traffic(reading) && reading->other_traffic < tally->other_traffic;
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

	if (pmactr_other_traffic_fell(tally, reading) && pmactr_tally_carried(tally))
		return witness && witness->other_traffic <= reading->other_traffic;
	return true;
}

/* Return what pmactr_tally_add() would add to the total of counter @id for @reading. */
u64 pmactr_tally_gain(const struct pmactr_tally *tally, const struct pmactr_reading *reading,
		      unsigned int id)
{
	const struct pmactr_field *field = pmactr_tally_field(tally, id);
	u64 value = reading->value[id], last = tally->count[id].last;

	/* The agent's first reading includes the events that the stand-in has counted. */
	if (tally->rebase & tally->provisional & BIT(id))
		return value - min(value, tally->count[id].total);
	if (tally->rebase & BIT(id))
		return 0;
	if (value >= last)
		return value - last;

	/*
	 * A narrow counter falls only to zero, so all that it shows is new. A sum of lanes, or
	 * a driver's 64-bit counter, can lose a part, and what is left was counted before.
	 */
	return field->by_lane || field->width == 64 ? 0 : value;
}

/*
 * The files of counters/ must not show pmactr's own clears, so what those have wiped is carried
 * and added to the reading. A reset by someone else must show, so it drops what is carried.
 *
 * A reset is seen as a fall. A counter that stands at zero cannot fall, so for that one a fall of
 * any other counter of the attribute is taken as its reset. A new source may still hold the wiped
 * events, so what it shows above the last reading is no longer carried.
 */
static void pmactr_carry(struct pmactr_tally *tally, const struct pmactr_reading *reading)
{
	bool reset = pmactr_tally_falls(tally, reading) & ~tally->cleared ||
		     pmactr_other_traffic_fell(tally, reading);
	unsigned int id;

	for_each_set_bit(id, &reading->counters, PMACTR_MAX_COUNTERS) {
		struct pmactr_count *count = &tally->count[id];
		bool fell = reading->value[id] < count->last;

		if (fell && tally->cleared & BIT(id))
			count->carried += count->last;
		else if (!fell && tally->rebase & BIT(id))
			count->carried -= min(count->carried, reading->value[id] - count->last);
		else if (fell || (reset && !count->last))
			count->carried = 0;
	}
	if (pmactr_has_other_traffic(reading))
		tally->other_traffic = reading->other_traffic;
}

/* Add a reading that pmactr_tally_believes() has accepted. */
void pmactr_tally_add(struct pmactr_tally *tally, const struct pmactr_reading *reading, ktime_t now)
{
	unsigned long falls = pmactr_tally_falls(tally, reading);
	unsigned int id;

	pmactr_carry(tally, reading);
	for_each_set_bit(id, &reading->counters, PMACTR_MAX_COUNTERS) {
		struct pmactr_count *count = &tally->count[id];
		u64 gain;

		/* Most counters stand still, and there is nothing to note of those. */
		if (reading->value[id] == count->last && !(tally->rebase & BIT(id)))
			continue;

		gain = min(pmactr_tally_gain(tally, reading, id), U64_MAX - count->total);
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

		/* What a source shows at its first reading may have happened at any time. */
		if ((~tally->seen | tally->rebase) & BIT(id))
			count->initial += gain;
		else if (gain && tally->group->counters[id].kind != PMACTR_KIND_TRAFFIC)
			count->rose_at = now;
		count->total += gain;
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

/* Store in @news how @new differs from the tally that it replaces. Return true if it does. */
bool pmactr_tally_news(const struct pmactr_tally *old, const struct pmactr_tally *new,
		       struct pmactr_news *news)
{
	unsigned int id;

	*news = (struct pmactr_news) {
		.first = new->seen & ~old->seen,
		.link = pmactr_link_differs(&old->link, &new->link),
	};

	for (id = 0; id < new->group->nr_counters; id++) {
		const struct pmactr_count *before = &old->count[id], *after = &new->count[id];
		bool is_error = new->group->counters[id].kind == PMACTR_KIND_ERROR;

		if (is_error && pmactr_risen(after) != pmactr_risen(before))
			news->errors |= BIT(id);
		if (is_error && after->own_clears != before->own_clears)
			news->own_clears |= BIT(id);
		if (after->foreign_clears != before->foreign_clears)
			news->cleared |= BIT(id);
		if (after->ceilings != before->ceilings)
			news->saturated |= BIT(id);
	}
	return news->first || news->errors || news->cleared || news->own_clears ||
	       news->saturated || news->link;
}

/**
 * pmactr_tally_merge() - join two tallies of the same port
 * @tally: the tally that receives the result
 * @other: the tally that is merged into it
 *
 * They may have counted the same events, so each total becomes the greater of
 * the two, and goes on from the later reading. The part of a total that has risen
 * since pmactr first saw the counter becomes the greater of the two as well.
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
		u64 risen = max(pmactr_risen(count), pmactr_risen(&other->count[id]));
		unsigned int attr = pmactr_tally_attr(other, id);

		if (!(tally->plan.from[attr] & tally->seen & BIT(id)))
			continue;
		if (count->total != other->count[id].total || other->lower_bound & BIT(id))
			tally->lower_bound |= BIT(id);
		if (ktime_after(other->read_at[attr], tally->read_at[attr]))
			count->last = other->count[id].last;
		count->total = max(count->total, other->count[id].total);
		count->initial = count->total - risen;
		count->rose_at = max(count->rose_at, other->count[id].rose_at);
	}
}
