/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_LIMITS_H
#define PMACTR_JUDGE_LIMITS_H

#include "records/schema.h"

/* From best to worst. A note is worth showing, and changes no verdict. */
enum level {
	LEVEL_OK,
	LEVEL_NOTE,
	LEVEL_UNKNOWN,
	LEVEL_WARNING,
	LEVEL_CRITICAL,
	LEVELS
};

/* States of a link that have a level of their own. */
enum condition {
	CONDITION_DEGRADED,
	CONDITION_DOWN,
	CONDITION_INACTIVE,
	CONDITIONS
};

/* A counter may rise by this much in any such time. With no time there is no limit. */
struct limit {
	__u64 count;
	__u64 window_ms;
};

struct limits {
	struct limit of_counter[MAX_COUNTERS][LEVELS];
	enum level of_condition[CONDITIONS];
	unsigned int links;	/* the active ones that this host should have, or 0 */
};

extern const char * const level_names[LEVELS];
extern const char * const condition_names[CONDITIONS];

char *load_limits(const char *path, struct limits *limits);

#endif
