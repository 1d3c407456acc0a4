/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_OBJECT_JSON_H
#define PMACTR_PRINT_OBJECT_JSON_H

#include <json-c/json.h>

#include "judge/object_findings.h"
#include "judge/object_moves.h"

struct json_object *object_json(const struct object *object, const struct findings *findings,
				bool raw);
struct json_object *moves_json(const struct moves *moves);

#endif
