// SPDX-License-Identifier: GPL-2.0
/* What has happened to a port, from one credited tally to the next. No locks, I/O or clock. */
#include "pma/history.h"

/**
 * pmactr_history_note() - bring a port's history up to date
 * @history: the history
 * @old: its tally so far
 * @new: the one that is about to replace it
 * @news: receives the difference
 *
 * Return: true if there is any.
 */
bool pmactr_history_note(struct pmactr_history *history, const struct pmactr_tally *old,
			 const struct pmactr_tally *new, struct pmactr_news *news)
{
	unsigned int id;

	*news = (struct pmactr_news) {
		.first = new->seen & ~old->seen,
		.link = pmactr_link_differs(&old->link, &new->link),
	};

	for (id = 0; id < new->group->nr_counters; id++) {
		const struct pmactr_count *before = &old->count[id], *after = &new->count[id];
		enum pmactr_kind kind = new->group->counters[id].kind;

		if (news->first & BIT(id)) {
			history->initial[id] = after->total;
		} else if (after->total != before->total && kind != PMACTR_KIND_TRAFFIC) {
			history->rose_at[id] = new->read_at[pmactr_tally_attr(new, id)];
			if (kind == PMACTR_KIND_ERROR)
				news->errors |= BIT(id);
		}
		if (after->foreign_clears != before->foreign_clears)
			news->cleared |= BIT(id);
		if (after->ceilings != before->ceilings)
			news->saturated |= BIT(id);
	}
	return news->first || news->errors || news->cleared || news->saturated || news->link;
}
