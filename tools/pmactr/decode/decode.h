/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_DECODE_DECODE_H
#define PMACTR_DECODE_DECODE_H

#include "records/object.h"

void decode_context(struct object *object);

#endif
