/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_CAUSE_H
#define PMACTR_JUDGE_CAUSE_H

#include "end.h"

/* What the findings of one cable suggest. */
struct cause {
	const char *name;
	const char *advice;		/* with HERE and THERE for the names of the two ends */
	const struct end *here;
};

struct cause find_cause(const struct end *end);

#endif
