// SPDX-License-Identifier: GPL-2.0
/*
 * Holding a port's readings until it is known whose they are. No locks, I/O or clock.
 *
 * A reply names no node, and a LID can change hands at any moment. So readings
 * go into a copy of the tally, which replaces it once the node has given the
 * same GUID at that LID again. Until there is an answer the copy stays, over
 * any number of failed sweeps and changes of the watch.
 */
#include <linux/slab.h>

#include "compat/compat.h"
#include "pma/record.h"

void pmactr_record_init(struct pmactr_record *record, ktime_t now)
{
	memset(record, 0, offsetof(struct pmactr_record, standard));
	pmactr_tally_init(&record->standard, &pmactr_groups[PMACTR_STANDARD], now);
	record->tally[PMACTR_STANDARD] = &record->standard;
	record->hurry_at = KTIME_MAX;
}

void pmactr_record_destroy(struct pmactr_record *record)
{
	unsigned int group;

	for (group = 0; group < PMACTR_ALL_GROUPS; group++) {
		kfree(record->held[group]);
		if (group != PMACTR_STANDARD)
			kfree(record->tally[group]);
	}
}

/* Return a group's tally, which is started if need be, or NULL if memory is short. */
struct pmactr_tally *pmactr_record_tally(struct pmactr_record *record, unsigned int group,
					 ktime_t now)
{
	struct pmactr_tally *tally = record->tally[group];

	if (tally)
		return tally;

	tally = kzalloc_obj(*tally, GFP_KERNEL);
	if (tally)
		pmactr_tally_init(tally, &pmactr_groups[group], now);
	record->tally[group] = tally;
	return tally;
}

static bool pmactr_hold_group(struct pmactr_record *record, unsigned int group, ktime_t now)
{
	if (!record->held[group] && pmactr_record_tally(record, group, now))
		record->held[group] = kmemdup(record->tally[group], sizeof(struct pmactr_tally),
					      GFP_KERNEL);
	return record->held[group];
}

/**
 * pmactr_record_hold() - get ready for readings
 * @record: a port that has no other reader
 * @group: the group that is to be read
 * @reader: the cursor of the sweep that reads it
 * @lid: the LID that the readings will come from
 * @now: the time
 *
 * Return: 0 if the group now has a held tally, or -ENOMEM.
 */
int pmactr_record_hold(struct pmactr_record *record, unsigned int group, const void *reader,
		       u16 lid, ktime_t now)
{
	/* The node has moved, so the old LID may have been another's when it was read. */
	if (pmactr_record_is_held(record) && record->held_lid != lid)
		pmactr_record_settle(record, false);

	if (!pmactr_hold_group(record, PMACTR_STANDARD, now))
		return -ENOMEM;

	record->held_lid = lid;
	record->reader = reader;
	return pmactr_hold_group(record, group, now) ? 0 : -ENOMEM;
}

/* If the link was last read as down, and no counter hints at a change, it is still down @when. */
void pmactr_record_note_down(struct pmactr_record *record, ktime_t when)
{
	const struct pmactr_tally *tally = pmactr_latest(record, PMACTR_STANDARD);

	if (tally->link.state == PMACTR_LINK_DOWN &&
	    tally->link_hint == pmactr_tally_link_hint(tally))
		record->link_lost_at = max(record->link_lost_at, when);
}

/* Store in @news what crediting a group's held tally would change. Return true if anything. */
bool pmactr_record_news(const struct pmactr_record *record, unsigned int group,
			struct pmactr_news *news)
{
	const struct pmactr_tally *old = record->tally[group];
	unsigned int id;

	if (!record->held[group] || !pmactr_tally_news(old, record->held[group], news))
		return false;

	for_each_set_bit(id, &news->errors, PMACTR_MAX_COUNTERS) {
		if (pmactr_tally_read_at(old, id) < record->away_at)
			news->unread |= BIT(id);
		if (pmactr_tally_read_at(old, id) < record->link_lost_at &&
		    old->group->first + id != PMACTR_LINK_DOWNED)
			news->link_lost |= BIT(id);
	}
	return true;
}

/* The state stays as it is while an attribute has failed only once or twice, or is unread. */
static void pmactr_update_state(struct pmactr_record *record)
{
	const struct pmactr_backoff *narrow = &record->backoff[PMACTR_JOB_NARROW];
	const struct pmactr_backoff *wide = &record->backoff[PMACTR_JOB_WIDE];
	unsigned long unread = pmactr_planned(&record->standard.plan) & ~record->standard.seen;

	if (pmactr_is_failing(narrow) || pmactr_is_failing(wide))
		record->state = PMACTR_STATE_FAILING;
	else if (!narrow->failures && !wide->failures && !unread)
		record->state = PMACTR_STATE_OK;
}

/**
 * pmactr_record_settle() - credit or drop a port's held readings
 * @record: a port that has held readings
 * @credit: true if they are this port's, and false if they may be another node's
 *
 * Events that are not credited are still in the hardware, and are read when the node
 * is found again. Only a counter that was cleared meanwhile has lost some.
 */
void pmactr_record_settle(struct pmactr_record *record, bool credit)
{
	unsigned int group;

	for (group = 0; group < PMACTR_ALL_GROUPS; group++) {
		if (!record->held[group])
			continue;

		if (credit)
			*record->tally[group] = *record->held[group];
		else
			record->tally[group]->lower_bound |= record->held_clears[group];
		kfree(record->held[group]);
		record->held[group] = NULL;
		record->held_clears[group] = 0;
	}

	record->reader = NULL;
	if (credit)
		pmactr_update_state(record);
}

/* Leave held readings for a later sweep to settle. */
void pmactr_record_leave(struct pmactr_record *record, ktime_t now)
{
	record->reader = NULL;
	record->held_at = now;
}

/* Reset every backoff of the port. */
void pmactr_record_retry(struct pmactr_record *record)
{
	unsigned int i;

	for (i = 0; i < PMACTR_JOBS; i++)
		pmactr_backoff_reset(&record->backoff[i]);
	for (i = 0; i < PMACTR_ALL_GROUPS; i++)
		if (record->tally[i])
			pmactr_backoff_reset(&(record->held[i] ?: record->tally[i])->sets);
}

/**
 * pmactr_record_merge() - take over what was counted under another name
 * @record: a port of a node that has just given its GUID, or can no longer be asked for it
 * @other: the same port as it was counted until now
 */
void pmactr_record_merge(struct pmactr_record *record, const struct pmactr_record *other)
{
	unsigned int group;

	for (group = 0; group < PMACTR_ALL_GROUPS; group++) {
		if (!other->tally[group] || !pmactr_record_tally(record, group, 0))
			continue;

		pmactr_tally_merge(record->tally[group], other->tally[group]);
		if (record->held[group])
			pmactr_tally_merge(record->held[group], other->tally[group]);
	}
}
