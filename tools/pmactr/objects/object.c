// SPDX-License-Identifier: GPL-2.0
/* A QP, CQ or MR, as lists of named fields. */
#include "object.h"

const char *const object_kinds[OBJECT_KINDS] = { "qp", "cq", "mr" };

struct field *field_named(const struct fields *fields, const char *name)
{
	return find_in(field, fields, !strcmp(field->name, name));
}

/* NULL if ib_core did not give it, or did not know. */
const struct field *attribute(const struct object *object, const char *name)
{
	const struct field *field = field_named(&object->attributes, name);

	return field && field->type != FIELD_UNKNOWN ? field : NULL;
}

const char *attribute_text(const struct object *object, const char *name)
{
	const struct field *field = attribute(object, name);

	return field ? field->text : "-";
}

const struct field *field_in_role(const struct object *object, enum field_role role)
{
	return find_in(field, &object->context, field->role == role);
}

/* By how much one wrapping counter is ahead of another; 0 if it is behind, or either is NULL. */
__u64 field_lead(const struct field *ahead, const struct field *behind)
{
	__u64 lead = ahead && behind ? (ahead->number - behind->number) & ahead->wrap_mask : 0;

	return lead && lead <= ahead->wrap_mask / 2 + 1 ? lead : 0;
}

/* A process may change its name, so only its pid counts. */
bool has_same_owner(const struct object *a, const struct object *b)
{
	return a->in_kernel == b->in_kernel && a->pid == b->pid &&
	       (!a->in_kernel || !strcmp(a->owner, b->owner));
}

/* The order in which they are listed. */
int compare_objects(const struct object *a, const struct object *b)
{
	return strverscmp(a->device, b->device) ?: compare_u64(a->id, b->id);
}

void free_object(struct object *object)
{
	free(object->attributes.at);
	free(object->context.at);
	free(object->raw.at);
	*object = (struct object){};
}
