// SPDX-License-Identifier: GPL-2.0
/*
 * Tells whether two records are about the same port, whenever they were made. Their keys decide
 * that. Only if one has no GUID do the labels stand in, as for a node that answers no SMPs.
 */
#include "port_id.h"

/* Each record has a slot for its key, if it has a GUID, and one for its LID and number. */
struct port_slot {
	struct plug plug;
	bool by_lid;
	struct port_id *id;
};

/* Are both the same local port, or watched through the same one? */
bool is_same_route(const struct port_id *a, const struct port_id *b)
{
	if (a->remote != b->remote || a->local.port != b->local.port)
		return false;
	return a->local_guid && b->local_guid ? a->local_guid == b->local_guid :
						!strcmp(a->local.device, b->local.device);
}

bool is_same_port(const struct port_id *a, const struct port_id *b)
{
	struct plug first = port_key(a), second = port_key(b);

	if (first.guid && second.guid)
		return !compare_plugs(&first, &second);
	return first.port == second.port && a->lid == b->lid && is_same_route(a, b);
}

static int compare_slots(const void *first, const void *second)
{
	const struct port_slot *a = first, *b = second;

	return a->by_lid - b->by_lid ?: compare_plugs(a, b);
}

static int by_slot_and_place(const void *first, const void *second)
{
	const struct port_slot *a = first, *b = second;

	return compare_slots(a, b) ?: (a->id > b->id) - (a->id < b->id);
}

static struct port_slot slot_of(const struct port_id *id, bool by_lid)
{
	struct plug key = port_key(id);

	return (struct port_slot){ { by_lid ? id->lid : key.guid, key.port }, by_lid, (void *)id };
}

struct port_index index_ports(void *first, size_t count, size_t size)
{
	struct port_index index = {};

	for (size_t i = 0; i < count; i++) {
		struct port_id *id = first + i * size;

		if (port_key(id).guid)
			*append(&index) = slot_of(id, false);
		else
			index.lacks_keys = true;
		*append(&index) = slot_of(id, true);
	}
	sort(&index, by_slot_and_place);
	return index;
}

static void add_matches(struct matches *matches, const struct port_index *index,
			const struct port_id *id, bool by_lid)
{
	const struct port_slot wanted = slot_of(id, by_lid);
	const struct port_slot *slot = search_first(index, &wanted, compare_slots);

	for (; slot && slot < index->at + index->count && !compare_slots(slot, &wanted); slot++) {
		bool both_have_keys = port_key(id).guid && port_key(slot->id).guid;

		if (both_have_keys != by_lid && is_same_port(slot->id, id))
			*append(matches) = slot->id;
	}
}

/* Every record of that port. */
struct matches find_ports(const struct port_index *index, const struct port_id *id)
{
	struct matches matches = {};

	add_matches(&matches, index, id, false);
	if (index->lacks_keys || !port_key(id).guid)
		add_matches(&matches, index, id, true);
	return matches;
}
