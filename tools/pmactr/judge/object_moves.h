/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_OBJECT_MOVES_H
#define PMACTR_JUDGE_OBJECT_MOVES_H

#include "records/object.h"

/* A field that differs between two readings. It is unknown in one that lacks it. */
struct move {
	char name[48];
	struct field from, to;
};

struct moves {
	struct move *at;
	size_t count;
};

bool is_same_object(const struct object *before, const struct object *after);
struct moves find_moves(const struct object *before, const struct object *after, bool raw);

#endif
