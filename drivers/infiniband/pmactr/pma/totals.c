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

#include "compat/compat.h"
#include "pma/totals.h"

void pmactr_totals_init(struct pmactr_totals *totals, const struct pmactr_group *group,
			ktime_t now)
{
	memset(totals, 0, sizeof(*totals));
	pmactr_tally_init(&totals->tally, group, now);
	totals->hurry_at = KTIME_MAX;
}

/* Return a port's optional group, which is started if need be; or NULL if memory is short. */
struct pmactr_optional *pmactr_totals_optional(struct pmactr_totals *totals, unsigned int group,
					       ktime_t now)
{
	struct pmactr_optional *optional = totals->optional[group];

	if (optional)
		return optional;

	optional = kzalloc_obj(*optional, GFP_KERNEL);
	if (optional) {
		pmactr_totals_init(&optional->totals, &pmactr_optional_groups[group], now);
		optional->fec_mode = -1;
	}
	totals->optional[group] = optional;
	return optional;
}

void pmactr_totals_destroy(struct pmactr_totals *totals)
{
	unsigned int group;

	for (group = 0; group < PMACTR_GROUPS; group++) {
		if (totals->optional[group])
			kfree(totals->optional[group]->totals.held);
		kfree(totals->optional[group]);
	}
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

static void pmactr_settle_group(struct pmactr_totals *totals, bool credit)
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
	struct pmactr_optional *optional;
	unsigned int group;

	pmactr_settle_group(totals, credit);
	for (group = 0; group < PMACTR_GROUPS; group++) {
		optional = totals->optional[group];
		if (optional && optional->totals.held)
			pmactr_settle_group(&optional->totals, credit);
		/* What its gate said is in the same doubt. */
		if (optional && !credit)
			optional->gated = false;
	}
}

/* Leave held readings for a later sweep to settle. */
void pmactr_totals_leave(struct pmactr_totals *totals, ktime_t now)
{
	totals->reader = NULL;
	totals->held_at = now;
}

static void pmactr_merge_group(struct pmactr_totals *totals, const struct pmactr_totals *other)
{
	if (!totals->tally.seen)
		totals->history = other->history;
	pmactr_tally_merge(&totals->tally, &other->tally);
	if (totals->held)
		pmactr_tally_merge(totals->held, &other->tally);
}

/**
 * pmactr_totals_merge() - take over what was counted under another name
 * @totals: a port of a node that has just given its GUID
 * @other: the same port as it was counted by LID, with nothing held
 */
void pmactr_totals_merge(struct pmactr_totals *totals, struct pmactr_totals *other)
{
	unsigned int group;

	for (group = 0; group < PMACTR_GROUPS; group++) {
		struct pmactr_optional **own = &totals->optional[group];

		if (*own && other->optional[group])
			pmactr_merge_group(&(*own)->totals, &other->optional[group]->totals);
		else if (!*own && !other->held)
			swap(*own, other->optional[group]);
	}
	pmactr_merge_group(totals, other);
}
