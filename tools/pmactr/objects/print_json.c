// SPDX-License-Identifier: GPL-2.0
/* QPs, CQs and MRs as JSON. */
#include "objects.h"
#include "print/json.h"

/* Keys and addresses stay in hexadecimal, as strings, which no reader rounds. */
static struct json_object *field_json(const struct field *field)
{
	if (field->type == FIELD_UNKNOWN)
		return NULL;
	if (field->type == FIELD_DECIMAL)
		return u64_json(field->number);
	return json_object_new_string(field->text);
}

static struct json_object *add_fields(struct json_object *json, const struct fields *fields)
{
	for_each(field, fields)
		add_json(json, field->name, field_json(field));
	return json;
}

static struct json_object *bytes_json(const struct object *object)
{
	g_autofree char *digits = g_malloc(2 * object->raw.count + 1);

	for (size_t i = 0; i < object->raw.count; i++)
		sprintf(digits + 2 * i, "%02x", object->raw.at[i]);
	return object->raw.count ? json_object_new_string(digits) : NULL;
}

static struct json_object *findings_json(const struct findings *findings)
{
	struct json_object *json = json_object_new_object();

	for (size_t i = 0; i < findings->count; i++)
		add_string(json, findings->at[i].name, findings->at[i].text);
	return json;
}

static struct json_object *add_owner(struct json_object *json, const struct object *object)
{
	add_json(json, "pid", object->in_kernel ? NULL : u64_json(object->pid));
	add_string(json, "comm", object->in_kernel ? NULL : object->owner);
	add_string(json, "kernel", object->in_kernel ? object->owner : NULL);
	return json;
}

struct json_object *owner_json(const struct owner_sum *owner)
{
	struct json_object *json = json_object_new_object();

	add_string(json, "device", owner->first.device);
	add_u64(add_owner(json, &owner->first), "count", owner->count);
	add_json(json, "states", add_fields(json_object_new_object(), &owner->states));
	return json;
}

struct json_object *object_json(const struct object *object, const struct findings *findings,
				bool raw)
{
	struct json_object *json = json_object_new_object(), *context = NULL;

	add_string(json, "device", object->device);
	add_u64(json, "id", object->id);
	add_fields(add_owner(json, object), &object->attributes);
	add_json(json, "findings", findings_json(findings));

	if (object->layout)
		context = add_fields(json_object_new_object(), &object->context);
	add_string(json, "layout", object->layout);
	add_json(json, "context", context);
	add_string(json, "context_problem", object->layout ? NULL : object->problem);
	if (raw || !object->layout)
		add_json(json, "raw", bytes_json(object));
	return json;
}

struct json_object *add_change(struct json_object *json, const char *change,
			       const struct moves *moves)
{
	struct json_object *moved = json_object_new_object();

	for_each(move, moves) {
		struct json_object *ends = json_object_new_object();

		add_json(ends, "from", field_json(&move->from));
		add_json(ends, "to", field_json(&move->to));
		add_json(moved, move->name, ends);
	}
	add_string(json, "change", change);
	add_json(json, "moved", moved);
	return json;
}
