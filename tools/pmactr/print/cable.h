/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_CABLE_H
#define PMACTR_PRINT_CABLE_H

#include "json.h"
#include "judge/end.h"

/* Each takes a cable by its worse end. */
void print_cable(const struct end *end, bool on_terminal);
struct json_object *cable_json(const struct end *end);

#endif
