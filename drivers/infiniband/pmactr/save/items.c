// SPDX-License-Identifier: GPL-2.0
/*
 * Records, watches and events as the items of a save. The first part of an item tells its kind.
 * What the next sweep finds out again, such as backoffs and the pace of clearing, is left out.
 */
#include "save/format.h"
#include "save/save.h"

/* Held readings are not saved, which has the same effect as dropping them. */
static int pmactr_save_tally(struct sk_buff *skb, const struct pmactr_record *record,
			     unsigned int group)
{
	const struct pmactr_tally *tally = record->tally[group];
	int err = pmactr_put_part(skb, PMACTR_PART_TALLY + group, tally);
	unsigned int id;

	for_each_set_bit(id, &tally->seen, PMACTR_MAX_COUNTERS) {
		struct pmactr_saved_counter saved = {
			.count = tally->count[id],
			.provisional = tally->provisional & BIT(id),
			.rebase = tally->rebase & BIT(id),
			.cleared = tally->cleared & BIT(id),
			.lower_bound = (tally->lower_bound | record->held_clears[group]) & BIT(id),
		};

		strscpy(saved.name, tally->group->counters[id].name, sizeof(saved.name));
		if (pmactr_tally_present(tally) & BIT(id))
			saved.attribute = tally->group->attributes[pmactr_tally_attr(tally, id)].id;
		err = err ?: pmactr_put_part(skb, PMACTR_PART_COUNTER, &saved);
	}
	return err;
}

int pmactr_save_entry(struct sk_buff *skb, const struct pmactr_entry *entry)
{
	const struct pmactr_record *record = &entry->record;
	unsigned int group;
	int err;

	err = pmactr_put_part(skb, PMACTR_PART_ENTRY, entry) ?:
	      pmactr_put_part(skb, PMACTR_PART_KEY, &entry->key) ?:
	      pmactr_put_part(skb, PMACTR_PART_LINK, &record->standard.link);
	for (group = 0; !err && group < PMACTR_ALL_GROUPS; group++)
		if (record->tally[group])
			err = pmactr_save_tally(skb, record, group);
	return err;
}

int pmactr_save_watch(struct sk_buff *skb, const struct pmactr_parked *parked)
{
	return pmactr_put_part(skb, PMACTR_PART_WATCH, parked) ?:
	       pmactr_put_part(skb, PMACTR_PART_KEY, &parked->key) ?:
	       pmactr_put_part(skb, PMACTR_PART_NODE, &parked->node);
}

int pmactr_save_event(struct sk_buff *skb, const struct pmactr_event *event)
{
	struct pmactr_saved_counter saved = {};

	if (event->counter)
		strscpy(saved.name, event->counter->name, sizeof(saved.name));
	return pmactr_put_part(skb, PMACTR_PART_EVENT, event) ?:
	       pmactr_put_part(skb, PMACTR_PART_NODE, &event->subject.node) ?:
	       pmactr_put_part(skb, PMACTR_PART_LINK, &event->link) ?:
	       pmactr_put_part(skb, PMACTR_PART_COUNTER, &saved);
}
