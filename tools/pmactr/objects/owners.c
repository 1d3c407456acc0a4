// SPDX-License-Identifier: GPL-2.0
/* Counts QPs, CQs or MRs by their device and owner, and a QP also by its state. */
#include "objects.h"

static struct owner_sum *find_owner(struct owners *owners, const struct object *object)
{
	struct owner_sum *owner;

	/* Neighbors in a listing mostly have the same owner, so the search runs backwards. */
	for (size_t i = owners->count; i--;)
		if (has_same_owner(&owners->at[i].first, object) &&
		    !strcmp(owners->at[i].first.device, object->device))
			return &owners->at[i];

	owner = append(owners);
	owner->first = (struct object){ object->kind, .id = object->id, .pid = object->pid,
					.in_kernel = object->in_kernel };
	strcpy(owner->first.device, object->device);
	strcpy(owner->first.owner, object->owner);
	return owner;
}

void count_object(struct owners *owners, const struct object *object)
{
	const char *name = attribute(object, "state") ? attribute_text(object, "state") : "unknown";
	struct owner_sum *owner = find_owner(owners, object);
	struct field *state = field_named(&owner->states, name);

	owner->count++;
	if (object->kind != OBJECT_QP)
		return;

	state = state ?: append(&owner->states);
	g_strlcpy(state->name, name, sizeof(state->name));
	state->type = FIELD_DECIMAL;
	state->number++;
}

static int by_count(const void *first, const void *second)
{
	const struct owner_sum *a = first, *b = second;

	return compare_u64(b->count, a->count) ?: compare_objects(&a->first, &b->first);
}

static int by_number(const void *first, const void *second)
{
	const struct field *a = first, *b = second;

	return compare_u64(b->number, a->number) ?: strcmp(a->name, b->name);
}

/* The largest counts come first. */
void rank_owners(struct owners *owners)
{
	sort(owners, by_count);
	for_each(owner, owners)
		sort(&owner->states, by_number);
}

void free_owners(struct owners *owners)
{
	for_each(owner, owners)
		free(owner->states.at);
	free(owners->at);
}
