/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_OBJECT_FINDINGS_H
#define PMACTR_JUDGE_OBJECT_FINDINGS_H

#include "records/object.h"

struct finding {
	const char *name;	/* one word, for programs */
	char text[120];
};

struct findings {
	struct finding at[6];
	size_t count;
};

struct findings judge_object(const struct object *before, const struct object *object);

#endif
