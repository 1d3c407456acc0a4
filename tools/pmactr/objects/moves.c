// SPDX-License-Identifier: GPL-2.0
/* What differs between two readings of a QP, CQ or MR. */
#include "objects.h"

#define WORD_SIZE	4

static const struct field unknown = { .text = "-" };

/* Takes two objects with the same device and ID. The ID may have been given out again. */
bool is_same_object(const struct object *before, const struct object *after)
{
	return has_same_owner(before, after) &&
	       !strcmp(attribute_text(before, "type"), attribute_text(after, "type"));
}

static void compare(struct moves *moves, const char *prefix, const char *name,
		    const struct field *from, const struct field *to)
{
	struct move *move;

	if (!strcmp(from->text, to->text))
		return;

	move = append(moves);
	snprintf(move->name, sizeof(move->name), "%s%s", prefix, name);
	move->from = *from;
	move->to = *to;
}

static void compare_fields(struct moves *moves, const char *prefix, const struct fields *before,
			   const struct fields *after)
{
	for_each(field, after)
		compare(moves, prefix, field->name, field_named(before, field->name) ?: &unknown,
			field);
	for_each(field, before)
		if (!field_named(after, field->name))
			compare(moves, prefix, field->name, field, &unknown);
}

static struct field word_at(const struct object *object, size_t offset)
{
	struct field word = { .type = FIELD_WORD };

	if (offset >= object->raw.count)
		return unknown;

	for (size_t i = 0; i < WORD_SIZE && offset + i < object->raw.count; i++)
		sprintf(word.text + 2 * i, "%02x", object->raw.at[offset + i]);
	return word;
}

static void compare_bytes(struct moves *moves, const struct object *before,
			  const struct object *after)
{
	for (size_t offset = 0; offset < before->raw.count || offset < after->raw.count;
	     offset += WORD_SIZE) {
		g_autofree char *name = g_strdup_printf("0x%04zx", offset);
		struct field from = word_at(before, offset), to = word_at(after, offset);

		compare(moves, "raw.", name, &from, &to);
	}
}

static struct field context_form(const struct object *object)
{
	struct field form = { .type = FIELD_WORD };

	strcpy(form.text, object->layout ? "decoded" : object->raw.count ? "undecoded" : "absent");
	return form;
}

/* The bytes are compared if @raw, or if they are all that there is. Free the result's "at". */
struct moves find_moves(const struct object *before, const struct object *after, bool raw)
{
	struct field from = context_form(before), to = context_form(after);
	bool decoded = before->layout && after->layout;
	struct moves moves = {};

	compare_fields(&moves, "", &before->attributes, &after->attributes);
	compare(&moves, "", "context", &from, &to);
	if (decoded)
		compare_fields(&moves, "context.", &before->context, &after->context);
	if ((raw || !decoded) && before->raw.count && after->raw.count)
		compare_bytes(&moves, before, after);
	return moves;
}
