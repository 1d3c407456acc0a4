// SPDX-License-Identifier: GPL-2.0
/* Joins what was seen of a port at single moments into stretches of time. */
#include "judge.h"

static int by_track(const struct stretch *a, const struct stretch *b)
{
	return (int)b->track - (int)a->track ?: strcmp(a->part, b->part);
}

static int by_track_and_time(const void *first, const void *second)
{
	const struct stretch *a = first, *b = second;

	return by_track(a, b) ?: a->is_present - b->is_present ?:
	       compare_times(a->seen_from, b->seen_from) ?: b->is_change - a->is_change;
}

static bool is_same_state(const struct stretch *a, const struct stretch *b)
{
	return a->fault == b->fault && a->rate == b->rate && a->is_disabled == b->is_disabled;
}

static void end_stretch(struct stretch *stretch, __s64 at)
{
	stretch->span.until = MAX(at, stretch->last_seen_at);
	stretch->longest_ms = MAX(stretch->longest_ms, stretch->span.until - stretch->seen_in_boot);
}

/* Nothing is known after the last record of its boot. A link that was lost then went with it. */
static void end_with_boot(struct stretch *stretch)
{
	end_stretch(stretch, last_recorded_at(stretch->boot));
	stretch->is_loss &= stretch->meets_boot || stretch->longest_ms > SETTLING_MS;
	stretch->meets_boot = true;
}

/* Continue the latest stretch of the track, which is @open or NULL, or begin the next. */
static struct stretch *follow(struct stretches *all, struct stretch *open, struct stretch seen)
{
	bool is_new_boot = !open || open->boot != seen.boot;
	__s64 at = seen.seen_from;

	if (open && is_new_boot)
		end_with_boot(open);
	if (open && is_same_state(open, &seen)) {
		open->span.until = FAR_AHEAD;
		open->boot = seen.boot;
		open->seen_in_boot = is_new_boot ? at : open->seen_in_boot;
		open->last_seen_at = MAX(open->last_seen_at, at);
		open->is_present = seen.is_present;
		open->source = seen.is_change ? seen.source : open->source;
		return open;
	}

	/* A change that nobody saw is put as early as it can have been. */
	if (!seen.is_change && is_new_boot)
		seen.seen_from = boot_began_at(seen.boot);
	else if (!seen.is_change && seen.is_present)
		seen.seen_from = open->last_seen_at;
	if (!is_new_boot) {
		end_stretch(open, seen.seen_from);
		open->has_moved = seen.has_moved;
	}

	seen.span = (struct span){ open || seen.is_change ? seen.seen_from : LONG_AGO, FAR_AHEAD };
	seen.seen_in_boot = at;
	seen.last_seen_at = at;
	seen.meets_boot = is_new_boot && !seen.is_change;
	seen.is_loss = seen.is_change && seen.fault == FAULT_DOWN &&
		       (!is_new_boot || seen.link.best.lanes || seen.part[0]);
	return memcpy(append(all), &seen, sizeof(seen));
}

/*
 * The module logs no first reading, but it tells the best rate that it has seen. So if its entry
 * is the first of a boot, or brings no change, the link had that rate just before.
 */
static struct stretch *follow_unseen(struct stretches *all, struct stretch *open,
				     const struct stretch *seen)
{
	struct pace best = is_down(&seen->link) ? seen->link.best : seen->link.fastest;
	struct stretch before = *seen;

	if (seen->source != SOURCE_MODULE || !best.lanes ||
	    (open && open->boot == seen->boot &&
	     !(seen->is_change && open->source == SOURCE_MODULE && is_same_state(open, seen))))
		return open;

	before.link = (struct link){ "active", .lanes = best.lanes, .mbps = pace_mbps(best) };
	strcpy(before.link.speed, best.speed);
	before.fault = FAULT_NONE;
	before.rate = before.link.mbps;
	before.is_present = false;
	if (seen->is_present)
		before.seen_from = 0;
	return follow(all, open, before);
}

/* The sightings are stretches without a span. The result is in the order of track and time. */
void make_stretches(struct end *end, struct stretches *sightings)
{
	struct stretches *all = &end->timeline.stretches;
	struct stretch *open = NULL;

	sort(sightings, by_track_and_time);
	for_each(seen, sightings) {
		if (open && by_track(open, seen))
			open = NULL;
		if (seen->only_continues && !(open && open->fault))
			seen->fault = FAULT_NONE;
		open = follow(all, follow_unseen(all, open, seen), *seen);
	}

	for_each(last, all) {
		if (last->span.until == FAR_AHEAD && last->boot != this_boot())
			end_with_boot(last);
		else if (last->span.until == FAR_AHEAD && end->missing && !last->is_present)
			end_stretch(last, LONG_AGO);
	}
}

/* The first loss of the port's own link that meets a span, or NULL. */
struct stretch *find_loss(const struct timeline *timeline, struct span span)
{
	return find_in(stretch, &timeline->stretches,
		       is_outage(stretch) && spans_meet(stretch->span, span));
}

/* Both the spans and the first @count stretches come in order, so @next only moves on. */
static void add_counted(struct stretches *all, size_t count, size_t *next, struct span span)
{
	struct stretch *loss;

	while (*next < count &&
	       (!is_outage(&all->at[*next]) || all->at[*next].span.until + SLACK_MS < span.from))
		++*next;

	loss = *next < count && spans_meet(all->at[*next].span, span) ? &all->at[*next] : NULL;
	if (!loss && all->count > count && spans_meet(all->at[all->count - 1].span, span))
		loss = &all->at[all->count - 1];
	if (loss)
		loss->span.from = MIN(loss->span.from, span.from);
	else
		*append(all) = (struct stretch){ span, FAULT_DOWN, FAULT_DOWN, .is_counted = true };
}

/* A short loss, or one while the port could not be read, shows only in its counter. */
void add_counted_losses(struct timeline *timeline)
{
	size_t count = timeline->stretches.count, next = 0;

	for_each(rise, &timeline->rises) {
		struct span first = { rise->span.from, rise->made_at };
		struct span last = { rise->span.until, rise->span.until };

		if (!is_link_downed(rise) || rise->part[0] || !rise->count || !rise->id)
			continue;
		add_counted(&timeline->stretches, count, &next, first);
		add_counted(&timeline->stretches, count, &next, last);
	}
}
