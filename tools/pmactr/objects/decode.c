// SPDX-License-Identifier: GPL-2.0
/* From a context's bytes to its fields, by its driver's table. The bytes may be anything. */
#include <arpa/inet.h>

#include "layout.h"
#include "objects.h"

static const struct driver_layout *const drivers[] = { &mlx5_layout, &hns_layout };

static const struct driver_layout *find_driver(const struct object *object)
{
	const struct field *id = attribute(object, "driver_id");

	for (size_t i = 0; id && i < ARRAY_SIZE(drivers); i++)
		if (drivers[i]->driver_id == id->number)
			return drivers[i];
	return NULL;
}

static __u64 width_mask(const struct field_layout *row)
{
	return ~0ULL >> (63 - (row->high - row->low));
}

/* The offset of the byte that holds a bit of a row's number. */
static size_t byte_of(const struct field_layout *row, unsigned int bit, bool big_endian)
{
	return row->byte + (big_endian ? (row->high | 31) - bit : bit) / 8;
}

/* The offsets of a field's first and last byte. */
static size_t first_byte(const struct field_layout *row, bool big_endian)
{
	return byte_of(row, big_endian ? row->high : row->low, big_endian);
}

static size_t last_byte(const struct field_layout *row, bool big_endian)
{
	return byte_of(row, big_endian ? row->low : row->high, big_endian);
}

static __u64 read_bits(const unsigned char *bytes, const struct field_layout *row, bool big_endian)
{
	__u64 number = 0;

	for (unsigned int bit = row->high + 1; bit-- > row->low;)
		number = number << 1 | (bytes[byte_of(row, bit, big_endian)] >> bit % 8 & 1);
	return number;
}

static void read_field(struct field *field, const unsigned char *bytes,
		       const struct field_layout *row, bool big_endian)
{
	snprintf(field->name, sizeof(field->name), "%s", row->name);
	field->role = row->role;
	if (row->style == STYLE_GID) {
		field->type = FIELD_WORD;
		inet_ntop(AF_INET6, bytes + first_byte(row, big_endian), field->text,
			  sizeof(field->text));
		return;
	}

	field->number = read_bits(bytes, row, big_endian);
	field->wrap_mask = row->style == STYLE_COUNTER ? width_mask(row) : 0;
	field->type = row->words ? FIELD_WORD : row->style == STYLE_HEX ? FIELD_HEX : FIELD_DECIMAL;
	if (row->words && row->words[field->number])
		snprintf(field->text, sizeof(field->text), "%s", row->words[field->number]);
	else
		sprintf(field->text, field->type == FIELD_HEX ? "0x%llx" : "%llu", field->number);
}

/* The attribute to compare a field with, or NULL. A state that has no name cannot be compared. */
static const struct field *known_value(const struct object *object, const struct field_layout *row)
{
	const char *name = row->equals ?: row->log2_above;
	const struct field *known = name ? attribute(object, name) : NULL;

	return known && (known->type == FIELD_WORD) == !!row->words ? known : NULL;
}

static bool agrees(const struct field *field, const struct field *known,
		   const struct field_layout *row)
{
	/* ib_core splits the hardware's XRC into XRC_INI and XRC_TGT. */
	if (row->words)
		return strlen(field->text) == strcspn(known->text, "_") &&
		       !strncmp(field->text, known->text, strlen(field->text));
	if (row->log2_above)
		return field->number < 64 && (1ULL << field->number) - 1 == known->number;
	return field->number == (known->number & width_mask(row));
}

static char *read_fields(struct object *object, const struct driver_layout *driver, size_t start)
{
	bool checked = false;

	for (const struct field_layout *row = driver->contexts[object->kind]; row->name; row++) {
		const struct field *known = known_value(object, row);
		struct field *field = append(&object->context);

		if (start + last_byte(row, driver->big_endian) >= object->raw.count)
			return g_strdup_printf("it ends before its %s", row->name);

		read_field(field, object->raw.at + start, row, driver->big_endian);
		if (known && !agrees(field, known, row))
			return g_strdup_printf("its %s would be %s, but ib_core has %s %s",
					       field->name, field->text, known->name, known->text);
		checked |= !!known;
	}
	return checked ? NULL : g_strdup("ib_core knows none of its fields, to check it by");
}

/* Fill in the context and the layout, or else the problem. */
void decode_context(struct object *object)
{
	g_autofree char *problem = NULL;
	const struct driver_layout *driver = find_driver(object);
	size_t start = 0;

	if (object->problem[0])
		return;
	if (!driver) {
		strcpy(object->problem, "pmactr has no table for this driver");
		return;
	}

	problem = driver->locate(object, &start) ?: read_fields(object, driver, start);
	if (problem) {
		snprintf(object->problem, sizeof(object->problem), "read as %s's, %s",
			 driver->name, problem);
		object->context.count = 0;
	} else {
		object->layout = driver->name;
	}
}
