// SPDX-License-Identifier: GPL-2.0
/* QPs, CQs and MRs as JSON. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "json.h"
#include "object_json.h"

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
	char *digits = malloc(2 * object->raw.count + 1);
	struct json_object *json;
	size_t i;

	if (!digits)
		err(EXIT_FAILURE, NULL);

	for (i = 0; i < object->raw.count; i++)
		sprintf(digits + 2 * i, "%02x", object->raw.at[i]);
	json = object->raw.count ? json_object_new_string(digits) : NULL;
	free(digits);
	return json;
}

static struct json_object *findings_json(const struct findings *findings)
{
	struct json_object *json = json_object_new_object();
	size_t i;

	for (i = 0; i < findings->count; i++)
		json_object_object_add(json, findings->at[i].name,
				       json_object_new_string(findings->at[i].text));
	return json;
}

static void add_text(struct json_object *json, const char *key, const char *bytes)
{
	char text[TEXT_SIZE];

	json_object_object_add(json, key,
			       bytes ? json_object_new_string(as_utf8(bytes, text)) : NULL);
}

struct json_object *object_json(const struct object *object, const struct findings *findings,
				bool raw)
{
	struct json_object *json = json_object_new_object(), *context = NULL;

	add_text(json, "device", object->device);
	json_object_object_add(json, "id", u64_json(object->id));
	json_object_object_add(json, "pid", object->in_kernel ? NULL : u64_json(object->pid));
	add_text(json, "comm", object->in_kernel ? NULL : object->owner);
	add_text(json, "kernel", object->in_kernel ? object->owner : NULL);
	add_fields(json, &object->attributes);
	json_object_object_add(json, "findings", findings_json(findings));

	if (object->layout)
		context = add_fields(json_object_new_object(), &object->context);
	add_text(json, "layout", object->layout);
	json_object_object_add(json, "context", context);
	add_text(json, "context_problem", object->layout ? NULL : object->problem);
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
