/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_STORE_MARKS_H
#define PMACTR_STORE_MARKS_H

#include "baseline.h"

typedef void (*mark_cb_t)(const char *name, const struct baseline *mark, void *data);

/* Each exits on an error, and for a name that no mark can have. */
const char *checked_mark_name(const char *name);
struct baseline load_mark(const char *name);
void save_mark(const char *name, const struct baseline *mark);
void delete_mark(const char *name);

bool has_mark(const char *name);
bool walk_marks(mark_cb_t callback, void *data);

#endif
