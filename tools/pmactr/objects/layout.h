/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_DECODE_LAYOUT_H
#define PMACTR_DECODE_LAYOUT_H

#include "object.h"

enum field_style {
	STYLE_DECIMAL,
	STYLE_COUNTER,		/* it only rises, and wraps */
	STYLE_HEX,
	STYLE_GID,		/* 16 bytes, in the order of the wire */
};

/*
 * One row of a table, which an empty row ends. The field is bits @high to @low of the number
 * that starts at @byte. A big-endian number has 32 bits, or as many as @high needs.
 */
struct field_layout {
	const char *name;
	unsigned int byte, high, low;
	enum field_style style;
	enum field_role role;
	const char *const *words;	/* one for each value that fits, or NULL for some */
	/* The attribute that it must agree with, or the context is not believed. */
	const char *equals;
	const char *log2_above;		/* likewise, but that is (1 << this) - 1 */
};

struct driver_layout {
	const char *name;
	unsigned int driver_id;		/* enum rdma_driver_id */
	bool big_endian;
	/* Find where in object->raw the context starts, or return a problem. */
	char *(*locate)(const struct object *object, size_t *start);
	const struct field_layout *contexts[OBJECT_KINDS];
};

extern const struct driver_layout hns_layout, mlx5_layout;

#endif
