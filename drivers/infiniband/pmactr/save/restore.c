// SPDX-License-Identifier: GPL-2.0
/*
 * Taking up the items of a save. They come from user space, so nothing in them is trusted:
 * format.c checks each field, and this file checks that the fields fit together.
 */
#include "save/format.h"
#include "save/save.h"
#include "watches/watch.h"

static int pmactr_get(const struct nlattr *item, enum pmactr_part part, void *to)
{
	return pmactr_get_part(nla_find_nested(item, part), to);
}

/* Return the counter of that name and store its group in @group, or return NULL. */
static const struct pmactr_counter *pmactr_counter_named(const char *name, unsigned int *group)
{
	unsigned int id;

	for (*group = 0; *group < PMACTR_ALL_GROUPS; ++*group)
		for (id = 0; id < pmactr_groups[*group].nr_counters; id++)
			if (!strcmp(pmactr_groups[*group].counters[id].name, name))
				return &pmactr_groups[*group].counters[id];
	return NULL;
}

/*
 * Put a counter into the plan, under the attribute that it was read from. The layouts of an
 * optional attribute share one ID, so the saved capabilities choose among them. If this module does
 * not know the attribute, the counter stays out, and its next reading is taken as a new start.
 */
static int pmactr_restore_source(struct pmactr_tally *tally, unsigned int id,
				 const struct pmactr_saved_counter *saved)
{
	bool is_optional = tally->group != &pmactr_groups[PMACTR_STANDARD];
	const struct pmactr_field *field;
	unsigned int attr;

	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++) {
		field = &tally->group->counters[id].in[attr];
		if (tally->group->attributes[attr].id != saved->attribute || !field->width ||
		    (is_optional && field->caps && !(field->caps & tally->caps)))
			continue;
		if (saved->count.last > pmactr_ceiling(field) && !saved->rebase && !field->by_lane)
			return -EINVAL;
		tally->plan.from[attr] |= BIT(id);
		break;
	}
	return 0;
}

static int pmactr_restore_counter(struct pmactr_record *record, const struct nlattr *part)
{
	struct pmactr_saved_counter saved = {};
	const struct pmactr_counter *counter;
	struct pmactr_tally *tally;
	unsigned int group, id;

	if (pmactr_get_part(part, &saved) || saved.count.initial > saved.count.total)
		return -EINVAL;

	counter = pmactr_counter_named(saved.name, &group);
	if (!counter)
		return 0;

	tally = record->tally[group];
	id = counter - pmactr_groups[group].counters;
	if (!tally || __test_and_set_bit(id, &tally->seen))
		return -EINVAL;

	tally->count[id] = saved.count;
	__assign_bit(id, &tally->provisional, saved.provisional);
	__assign_bit(id, &tally->rebase, saved.rebase);
	__assign_bit(id, &tally->cleared, saved.cleared);
	__assign_bit(id, &tally->lower_bound, saved.lower_bound);
	return pmactr_restore_source(tally, id, &saved);
}

static int pmactr_restore_record(struct pmactr_record *record, const struct nlattr *item)
{
	const struct nlattr *part;
	struct pmactr_tally *tally;
	struct pmactr_plan plan;
	unsigned int group;
	int left, err = 0;

	for (group = 0; !err && group < PMACTR_ALL_GROUPS; group++) {
		part = nla_find_nested(item, PMACTR_PART_TALLY + group);
		if (part) {
			tally = pmactr_record_tally(record, group, ktime_get());
			err = tally ? pmactr_get_part(part, tally) : -ENOMEM;
		}
	}

	nla_for_each_nested(part, item, left)
		if (!err && nla_type(part) == PMACTR_PART_COUNTER)
			err = pmactr_restore_counter(record, part);

	/* An optional group is planned only when its capabilities change, so do that for it. */
	for (group = PMACTR_DETAILS; group < PMACTR_ALL_GROUPS; group++) {
		tally = record->tally[group];
		if (tally) {
			plan = pmactr_plan(tally->group, tally->caps, 0);
			pmactr_tally_source(tally, &plan, false);
		}
	}

	err = err ?: pmactr_get(item, PMACTR_PART_LINK, &record->standard.link);
	record->standard.link_hint = pmactr_tally_link_hint(&record->standard);
	return err;
}

static int pmactr_restore_entry(const struct nlattr *item)
{
	struct pmactr_entry *entry;
	struct pmactr_key key = {};
	int err;

	if (pmactr_get(item, PMACTR_PART_KEY, &key))
		return -EINVAL;

	entry = pmactr_entry_add(&key);
	if (!entry)
		return -ENOMEM;

	err = pmactr_get(item, PMACTR_PART_ENTRY, entry) ?:
	      pmactr_restore_record(&entry->record, item) ?:
	      (pmactr_entry_has_twin(entry) ? -EEXIST : 0);
	pmactr_entry_put(entry, !err);
	return err;
}

/* Tell whether a request could have made this watch, and a sweep could have found its node. */
static bool pmactr_is_possible(const struct pmactr_selection *selection,
			       const struct pmactr_identity *node)
{
	bool has_ports = !bitmap_empty(selection->ports, PMACTR_PORT_SET_BITS);

	if ((!selection->all && !has_ports) || test_bit(PMACTR_NO_PORT, selection->ports) ||
	    !bitmap_subset(selection->clear, selection->ports, PMACTR_PORT_SET_BITS) ||
	    (selection->interval_ms && selection->interval_ms < PMACTR_MIN_INTERVAL_MS) ||
	    node->first_port + node->nr_ports > PMACTR_NO_PORT)
		return false;

	switch (selection->way) {
	case PMACTR_BY_CABLE:
		return !selection->guid && !selection->lid && !has_ports;
	case PMACTR_BY_LID:
		return !selection->guid && selection->lid && selection->lid == node->lid;
	case PMACTR_BY_GUID:
		return selection->guid;
	default:
		return false;
	}
}

static int pmactr_restore_watch(const struct nlattr *item)
{
	struct pmactr_parked parked = {};

	if (pmactr_get(item, PMACTR_PART_WATCH, &parked) ||
	    pmactr_get(item, PMACTR_PART_KEY, &parked.key) ||
	    pmactr_get(item, PMACTR_PART_NODE, &parked.node) ||
	    !pmactr_is_possible(&parked.selection, &parked.node))
		return -EINVAL;

	parked.selection.groups &= GENMASK(PMACTR_ALL_GROUPS - 1, PMACTR_DETAILS);
	return pmactr_park(&parked);
}

/* Return the share of the log that belongs to the record of this port, or NULL. */
static struct pmactr_share **pmactr_share_of(const struct pmactr_subject *subject)
{
	struct pmactr_key key = { .port = subject->port };
	struct pmactr_entry *entry;

	memcpy(key.adapter, subject->adapter, sizeof(key.adapter));
	if (subject->remote)
		pmactr_key_behind(&key, &subject->node, subject->remote_port);
	entry = pmactr_entry_peek(&key, subject->index);
	return entry ? &entry->share : NULL;
}

static int pmactr_restore_event(const struct nlattr *item)
{
	struct pmactr_saved_counter saved = {};
	struct pmactr_event event = {};
	unsigned int group;

	if (pmactr_get(item, PMACTR_PART_EVENT, &event) ||
	    pmactr_get(item, PMACTR_PART_NODE, &event.subject.node) ||
	    pmactr_get(item, PMACTR_PART_LINK, &event.link) ||
	    pmactr_get(item, PMACTR_PART_COUNTER, &saved) || !event.id ||
	    event.grown_at < event.made_at || (pmactr_event_grows(&event) && !saved.name[0]))
		return -EINVAL;

	event.counter = pmactr_counter_named(saved.name, &group);
	if (event.type > PMACTR_EVENT_MOVED || (saved.name[0] && !event.counter))
		return 0;
	return pmactr_log_restore(pmactr_share_of(&event.subject), &event);
}

/**
 * pmactr_restore() - take up one item of a save, while no port is started
 * @item: the item. What this module does not know of it is skipped.
 *
 * Return: 0; or -EINVAL, -EEXIST, -ENOSPC or -ENOMEM, and nothing of it has been taken.
 */
int pmactr_restore(const struct nlattr *item)
{
	if (!nla_len(item) || !pmactr_is_attributes(item))
		return -EINVAL;

	switch (nla_type(nla_data(item))) {
	case PMACTR_PART_ENTRY:
		return pmactr_restore_entry(item);
	case PMACTR_PART_WATCH:
		return pmactr_restore_watch(item);
	case PMACTR_PART_EVENT:
		return pmactr_restore_event(item);
	default:
		return 0;
	}
}
