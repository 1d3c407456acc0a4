// SPDX-License-Identifier: GPL-2.0
/* What differs between two readings of a QP, CQ or MR. */
#include <string.h>

#include "base/array.h"
#include "base/format.h"
#include "object_moves.h"

#define WORD_SIZE	4

static const struct field unknown = { .text = "-" };

/* For two of the same device and ID, since an ID can be given out again. */
bool is_same_object(const struct object *before, const struct object *after)
{
	return before->in_kernel == after->in_kernel && before->pid == after->pid &&
	       (!before->in_kernel || !strcmp(before->owner, after->owner)) &&
	       !strcmp(attribute_text(before, "type"), attribute_text(after, "type"));
}

static void compare(struct moves *moves, const char *name, const struct field *from,
		    const struct field *to)
{
	struct move *move;

	if (!strcmp(from->text, to->text))
		return;

	move = append(moves);
	snprintf(move->name, sizeof(move->name), "%s", name);
	move->from = *from;
	move->to = *to;
}

static void compare_fields(struct moves *moves, const char *prefix, const struct fields *before,
			   const struct fields *after)
{
	size_t i;

	for (i = 0; i < after->count; i++)
		compare(moves, format("%s%s", prefix, after->at[i].name),
			field_named(before, after->at[i].name) ?: &unknown, &after->at[i]);
	for (i = 0; i < before->count; i++)
		if (!field_named(after, before->at[i].name))
			compare(moves, format("%s%s", prefix, before->at[i].name), &before->at[i],
				&unknown);
}

static struct field word_at(const struct object *object, size_t offset)
{
	struct field word = { .type = FIELD_WORD };
	size_t i;

	if (offset >= object->raw.count)
		return unknown;

	for (i = 0; i < WORD_SIZE && offset + i < object->raw.count; i++)
		sprintf(word.text + 2 * i, "%02x", object->raw.at[offset + i]);
	return word;
}

static void compare_bytes(struct moves *moves, const struct object *before,
			  const struct object *after)
{
	size_t offset;

	for (offset = 0; offset < before->raw.count || offset < after->raw.count;
	     offset += WORD_SIZE) {
		struct field from = word_at(before, offset), to = word_at(after, offset);

		compare(moves, format("raw.0x%04zx", offset), &from, &to);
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
	compare(&moves, "context", &from, &to);
	if (decoded)
		compare_fields(&moves, "context.", &before->context, &after->context);
	if ((raw || !decoded) && before->raw.count && after->raw.count)
		compare_bytes(&moves, before, after);
	return moves;
}
