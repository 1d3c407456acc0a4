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
	size_t i;

	for (i = 0; i < fields->count; i++)
		json_object_object_add(json, fields->at[i].name, field_json(&fields->at[i]));
	return json;
}

static struct json_object *bytes_json(const struct object *object)
{
	g_autofree char *digits = g_malloc(2 * object->raw.count + 1);
	size_t i;

	for (i = 0; i < object->raw.count; i++)
		sprintf(digits + 2 * i, "%02x", object->raw.at[i]);
	return object->raw.count ? json_object_new_string(digits) : NULL;
}

static struct json_object *findings_json(const struct findings *findings)
{
	struct json_object *json = json_object_new_object();
	size_t i;

	for (i = 0; i < findings->count; i++)
		add_string(json, findings->at[i].name, findings->at[i].text);
	return json;
}

struct json_object *object_json(const struct object *object, const struct findings *findings,
				bool raw)
{
	struct json_object *json = json_object_new_object(), *context = NULL;

	add_string(json, "device", object->device);
	add_u64(json, "id", object->id);
	json_object_object_add(json, "pid", object->in_kernel ? NULL : u64_json(object->pid));
	add_string(json, "comm", object->in_kernel ? NULL : object->owner);
	add_string(json, "kernel", object->in_kernel ? object->owner : NULL);
	add_fields(json, &object->attributes);
	json_object_object_add(json, "findings", findings_json(findings));

	if (object->layout)
		context = add_fields(json_object_new_object(), &object->context);
	add_string(json, "layout", object->layout);
	json_object_object_add(json, "context", context);
	add_string(json, "context_problem", object->layout ? NULL : object->problem);
	if (raw || !object->layout)
		json_object_object_add(json, "raw", bytes_json(object));
	return json;
}

struct json_object *moves_json(const struct moves *moves)
{
	struct json_object *json = json_object_new_object();
	size_t i;

	for (i = 0; i < moves->count; i++) {
		struct json_object *move = json_object_new_object();

		json_object_object_add(move, "from", field_json(&moves->at[i].from));
		json_object_object_add(move, "to", field_json(&moves->at[i].to));
		json_object_object_add(json, moves->at[i].name, move);
	}
	return json;
}
