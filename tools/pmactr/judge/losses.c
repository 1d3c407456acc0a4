// SPDX-License-Identifier: GPL-2.0
/* The times at which one port had lost its link, and what such a loss explains. */
#include "judge.h"

/* The time in which the errors of an entry happened. */
struct span rise_span(const struct rise *rise)
{
	return (struct span){ rise->made_at - rise->unread_ms, rise->grown_at };
}

static void add_changes(struct end *end)
{
	const struct event *change;
	struct loss *open = NULL;

	for_each(change, &end->past.changes) {
		if (is_down(&change->link) && !open) {
			open = append(&end->losses);
			open->span = (struct span){ change->made_at, FAR_AHEAD };
		} else if (!is_down(&change->link) && open) {
			open->span.until = change->made_at;
			open = NULL;
		}
	}
	/* It has returned unseen, as while the module was not loaded. */
	if (open && end->link.state[0] && !is_down(&end->link))
		open->span.until = open->span.from;
}

struct loss *find_loss(const struct end *end, struct span span)
{
	struct loss *loss;

	for_each(loss, &end->losses)
		if (spans_meet(loss->span, span))
			return loss;
	return NULL;
}

/* A short loss, or one while the port could not be read, shows only in its counter. */
static void add_counted(struct end *end, struct span span)
{
	struct loss *loss = find_loss(end, span);

	if (loss)
		loss->span.from = MIN(loss->span.from, span.from);
	else
		append(&end->losses)->span = span;
}

/* Only a port with a known cable gets any. */
void find_losses(struct end *end)
{
	const struct rise *rise;
	struct loss *last;

	if (!end->cable)
		return;

	add_changes(end);
	for_each(rise, &end->past.rises) {
		if (!is_link_downed(rise))
			continue;
		add_counted(end, (struct span){ rise_span(rise).from, rise->made_at });
		add_counted(end, (struct span){ rise->grown_at, rise->grown_at });
	}
	sort(&end->losses, compare_spans);

	last = end->losses.count ? &end->losses.at[end->losses.count - 1] : NULL;
	if (is_down(&end->link) && !(last && last->span.until == FAR_AHEAD))
		append(&end->losses)->span = (struct span){ LONG_AGO, FAR_AHEAD };
}

/* The loss is not this cable's fault. Nor are the errors that came with it. */
void excuse_loss(struct end *end, struct loss *loss)
{
	bool is_counted[WITNESSES] = {};
	struct rise *rise;

	loss->excused = true;
	for_each(rise, &end->past.rises) {
		if (!spans_meet(loss->span, rise_span(rise)))
			continue;

		if (rise->link_lost) {
			rise->excused = rise->count;
		} else if (is_link_downed(rise) && !is_counted[rise->witness] &&
			   rise->excused < rise->count) {
			rise->excused++;
			is_counted[rise->witness] = true;
		}
	}
}

bool is_excused_at(const struct end *end, __s64 at)
{
	const struct loss *loss;

	for_each(loss, &end->losses)
		if (loss->excused && loss->span.from <= at && at <= loss->span.until)
			return true;
	return false;
}

/* Was the link lost after its cable was discovered and before @at, and has it come up again? */
bool has_returned_before(const struct end *end, __s64 at)
{
	const struct loss *loss;

	for_each(loss, &end->losses)
		if (loss->span.until != FAR_AHEAD && loss->span.from < at &&
		    loss->span.from > place_moment(&end->cable->found))
			return true;
	return false;
}

/* The same at any time, even if only the port's total or the cabling tells of the loss. */
static bool has_returned(const struct end *end)
{
	if (!end->cable)
		return false;
	if (has_returned_before(end, FAR_AHEAD))
		return true;
	return end->link.state[0] && !is_down(&end->link) &&
	       (end->cable->missing ||
		(end->has_been_down && end->downed_at > place_moment(&end->cable->found)));
}

/* A cable can be moved whenever its link is down. Only a peer watch follows it. */
bool is_far_end_unchecked(const struct end *end)
{
	if (!end->cable || end->id.peer || (end->far && end->far->id.peer))
		return false;
	return has_returned(end) || (end->far && has_returned(end->far));
}
