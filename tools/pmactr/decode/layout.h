/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_DECODE_LAYOUT_H
#define PMACTR_DECODE_LAYOUT_H

#include "base/common.h"
#include "records/object.h"

enum field_style {
	STYLE_DECIMAL,
	STYLE_COUNTER,		/* it only rises, and wraps */
	STYLE_HEX,
	STYLE_GID,		/* 16 bytes, in the order of the wire */
};

/* One row of a table. Only its first three members are needed. */
struct field_layout {
	const char *name;
	unsigned int first_bit;		/* in the driver's order of bits */
	unsigned int width;
	enum field_style style;
	enum field_role role;
	const char *const *words;	/* for its values: 1 << width of them, or NULL for some */
	/* The attribute that it must agree with, or the context is not believed. */
	const char *equals;
	const char *log2_above;		/* likewise, but that is (1 << this) - 1 */
};

struct context_layout {
	const struct field_layout *fields;
	size_t count;
};

#define CONTEXT_LAYOUT(fields)	{ fields, ARRAY_SIZE(fields) }

struct driver_layout {
	const char *name;
	unsigned int driver_id;		/* enum rdma_driver_id */
	bool big_endian;		/* bit 0 is the top bit of byte 0; else its bottom bit */
	/* Find where in object->raw the context starts. Returns NULL, or what is wrong. */
	const char *(*locate)(const struct object *object, size_t *start);
	struct context_layout contexts[OBJECT_KINDS];
};

extern const struct driver_layout hns_layout, mlx5_layout;

#endif
