/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_OBJECT_TEXT_H
#define PMACTR_KERNEL_OBJECT_TEXT_H

#include "records/object.h"

bool parse_object(char *text, struct object *object);

#endif
