/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_GROUP_H
#define PMACTR_PRINT_GROUP_H

#include "json.h"

void print_group_excuses(const struct port *port);
void add_groups_json(struct json_object *object, const struct port *port);

#endif
