// SPDX-License-Identifier: GPL-2.0
/*
 * Holding readings until it is known whose they are. No locks, I/O or clock.
 *
 * A reply names no node, and a LID can change hands at any moment. So readings
 * go into a copy of the tally, which replaces it once the node has given the
 * same GUID at that LID again. Until there is an answer the copy stays, over
 * any number of failed sweeps and changes of the watch.
 */
#include <linux/slab.h>

#include "pma/totals.h"

void pmactr_totals_init(struct pmactr_totals *totals, const struct pmactr_group *group,
			ktime_t now)
{
	memset(totals, 0, sizeof(*totals));
	pmactr_tally_init(&totals->tally, group, now);
	totals->hurry_at = KTIME_MAX;
}

void pmactr_totals_destroy(struct pmactr_totals *totals)
{
	kfree(totals->held);
}

/**
 * pmactr_totals_hold() - get ready for readings
 * @totals: a port that has no other reader
 * @reader: the sweep
 * @lid: where it reads
 *
 * Return: 0 if there is a held tally, or -ENOMEM.
 */
int pmactr_totals_hold(struct pmactr_totals *totals, const void *reader, u16 lid)
{
	/* The node has moved, so the old LID may have been another's when it was read. */
	if (totals->held && totals->held_lid != lid)
		pmactr_totals_settle(totals, false);

	if (!totals->held)
		totals->held = kmemdup(&totals->tally, sizeof(totals->tally), GFP_KERNEL);
	if (!totals->held)
		return -ENOMEM;

	totals->held_lid = lid;
	totals->reader = reader;
	return 0;
}

/* Set the state. An attribute that has tries left changes nothing yet. */
static void pmactr_totals_judge(struct pmactr_totals *totals)
{
	bool failing = false, pending = false;
	unsigned int attr;

	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++) {
		failing |= pmactr_is_failing(&totals->backoff[attr]);
		pending |= totals->backoff[attr].failures ||
			   totals->tally.plan.from[attr] & ~totals->tally.seen;
	}

	if (failing)
		totals->state = PMACTR_STATE_FAILING;
	else if (!pending)
		totals->state = PMACTR_STATE_OK;
}

/**
 * pmactr_totals_settle() - end the doubt about held readings
 * @totals: a port that has some
 * @credit: they are this port's; else they may be another node's
 *
 * What is not credited is still in the hardware, and is read when the node is
 * found again. That is untrue only of what came in the round trips before a Set.
 */
void pmactr_totals_settle(struct pmactr_totals *totals, bool credit)
{
	if (credit) {
		totals->tally = *totals->held;
		pmactr_totals_judge(totals);
	} else {
		totals->tally.lower_bound |= totals->held_clears;
	}

	kfree(totals->held);
	totals->held = NULL;
	totals->held_clears = 0;
	totals->reader = NULL;
}

/* Leave held readings for a later sweep to settle. */
void pmactr_totals_leave(struct pmactr_totals *totals, ktime_t now)
{
	totals->reader = NULL;
	totals->held_at = now;
}

/**
 * pmactr_totals_merge() - take over what was counted under another name
 * @totals: a port of a node that has just given its GUID
 * @other: the same port as it was counted by LID, with nothing held
 */
void pmactr_totals_merge(struct pmactr_totals *totals, const struct pmactr_totals *other)
{
	if (!totals->tally.seen)
		totals->history = other->history;
	pmactr_tally_merge(&totals->tally, &other->tally);
	if (totals->held)
		pmactr_tally_merge(totals->held, &other->tally);
}
