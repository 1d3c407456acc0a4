/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_OBJECT_H
#define PMACTR_PRINT_OBJECT_H

#include "judge/object_findings.h"
#include "judge/object_moves.h"

void print_object_heading(enum object_kind kind);
void print_object_row(const struct object *object, const struct findings *findings, bool raw);
void print_object_in_full(const struct object *object, const struct findings *findings, bool raw);
void print_object_change(const struct object *object, const char *change, const struct moves *moves,
			 const struct findings *findings);

#endif
