// SPDX-License-Identifier: GPL-2.0
/* Settles how much of each rise the question is about, so that every error counts once. */
#include "judge.h"

/* Two sources report the same errors within this time of each other. */
#define TWIN_MS		(2 * MINUTE_MS)

struct total *find_total(const struct end *end, int counter, enum source source, const char *part)
{
	return find_in(total, &end->timeline.totals, total->counter == counter &&
		       total->source == source && !strcmp(total->part, part));
}

struct total *add_total(struct end *end, int counter, enum source source, const char *part)
{
	struct total *total = append(&end->timeline.totals);

	*total = (struct total){ counter, source };
	g_strlcpy(total->part, part, sizeof(total->part));
	return total;
}

static int by_counter_and_time(const void *first, const void *second)
{
	const struct rise *a = first, *b = second;

	return compare_counters(a, b) ?: compare_times(a->span.until, b->span.until) ?:
	       compare_u64(a->id, b->id);
}

/* Many ports have no link_downed of their own. */
static void count_losses(struct timeline *timeline)
{
	for_each(stretch, &timeline->stretches) {
		__s64 at = stretch->seen_from;
		struct rise rise = { { at, at }, at, NONE, SOURCE_STRETCHES, 1 };

		rise.counter = stretch->is_loss ? define_error("link_downed") : NONE;
		strcpy(rise.part, stretch->part);
		if (rise.counter != NONE && !stretch->is_disabled)
			*append(&timeline->rises) = rise;
	}
}

/*
 * A rise belongs to every period in which it may have come. The baseline has the count of each
 * entry that was still growing.
 */
static __u64 part_asked_about(const struct end *end, const struct rise *rise)
{
	__u64 before;

	if (rise->span.from > end->question.until)
		return 0;
	if (recall_growing(end->then, rise->id, rise->time_ms, &before))
		return rise->count - MIN(before, rise->count);
	return rise->span.until < end->question.from ? 0 : rise->count;
}

static bool belongs_to(const struct rise *rise, const struct total *total)
{
	return rise->counter == total->counter && rise->source == total->source &&
	       !strcmp(rise->part, total->part);
}

static struct rise *add_rest(struct end *end, const struct total *total, __u64 count, __s64 at)
{
	struct rise *rise = append(&end->timeline.rises);

	*rise = (struct rise){ { at, at }, at, total->counter, total->source, count };
	rise->asked = total->is_exact ? count : part_asked_about(end, rise);
	strcpy(rise->part, total->part);
	return rise;
}

/*
 * A total knows better than the times of its entries how much came after the baseline. What no
 * entry accounts for came before @logged_since, if the log has dropped any. But a driver may zero
 * a counter, so an entry from well after the baseline is never reduced.
 */
static void fit_to_total(struct end *end, const struct total *total, __s64 logged_since)
{
	__s64 from = end->question.from, last_at = MAX(total->rose_at, from);
	__u64 logged = 0, asked = 0, cut, rest;
	struct rise *untimed;

	for_each(rise, &end->timeline.rises) {
		logged += belongs_to(rise, total) && rise->is_in_total ? rise->count : 0;
		asked += belongs_to(rise, total) ? rise->asked : 0;
	}
	for_each(rise, &end->timeline.rises) {
		if (!total->is_exact || asked <= total->added || !belongs_to(rise, total) ||
		    MIN(rise->span.from, rise->made_at - MINUTE_MS) > from)
			continue;
		cut = MIN(rise->asked, asked - total->added);
		rise->asked -= cut;
		asked -= cut;
	}

	rest = total->is_exact ? total->added - MIN(asked, total->added) :
	       logged_since != LONG_AGO ? total->whole - MIN(logged, total->whole) : 0;
	if (rest && !logged && total->source == SOURCE_MODULE) {
		add_rest(end, total, 1, total->rose_at);
		rest--;
	}
	if (!rest)
		return;

	untimed = add_rest(end, total, rest, total->source == SOURCE_MODULE ?
			   MIN(total->rose_at, MAX(logged_since, from)) : last_at);
	untimed->is_untimed = true;
	untimed->is_doubted = total->source == SOURCE_MODULE && logged_since != LONG_AGO;
}

static void take_twins(struct rises *rises, struct rise *rise, int step)
{
	struct rise *other;
	__u64 shared;

	for (size_t i = rise - rises->at + step; i < rises->count && rise->asked; i += step) {
		other = &rises->at[i];
		if (compare_counters(other, rise) ||
		    other->span.until < rise->span.from - TWIN_MS ||
		    other->span.until > rise->span.until + TWIN_MS)
			break;

		shared = other->source < rise->source ? MIN(other->spare, rise->asked) : 0;
		other->spare -= shared;
		rise->asked -= shared;
	}
}

/* Where several sources tell of one counter, each keeps only what those before it lack. */
static void drop_twins(struct rises *rises)
{
	unsigned int sources = 0;

	for_each(rise, rises) {
		rise->of_module = rise->source == SOURCE_MODULE ? rise->asked : 0;
		sources |= 1 << rise->source;
	}
	for (enum source source = 0; source < SOURCES; source++) {
		if (!(sources >> source & 1) || !(sources & ((1 << source) - 1)))
			continue;
		for_each(rise, rises)
			rise->spare = rise->asked;
		for_each(rise, rises)
			for (int step = -1; step <= 1 && rise->source == source; step += 2)
				take_twins(rises, rise, step);
	}
}

/* @logged_since is LONG_AGO if the module's log has dropped nothing. */
void settle_rises(struct end *end, __s64 logged_since)
{
	struct timeline *timeline = &end->timeline;

	count_losses(timeline);
	sort(&timeline->rises, by_counter_and_time);
	for_each(rise, &timeline->rises)
		rise->asked = part_asked_about(end, rise);

	for_each(total, &timeline->totals)
		if (end->question.until == FAR_AHEAD)
			fit_to_total(end, total, logged_since);
	if (timeline->totals.count)
		sort(&timeline->rises, by_counter_and_time);
	drop_twins(&timeline->rises);
}
