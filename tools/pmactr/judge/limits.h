/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_LIMITS_H
#define PMACTR_JUDGE_LIMITS_H

#include "records/port_id.h"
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
	CONDITION_PCIE,
	CONDITIONS
};

/* A counter may rise by this much in any such time. With no time there is no limit. */
struct limit {
	__u64 count;
	__u64 window_ms;
};

enum layer {
	LAYER_ANY,
	LAYER_INFINIBAND,
	LAYER_ETHERNET,
	LAYER_MAIN,	/* InfiniBand if the host has any, and else Ethernet */
};

/* The ports that a glob matches or, with no glob, so many links of one kind. */
struct expectation {
	struct target glob;
	unsigned int count;
	enum layer layer;
	unsigned int mbps;	/* or 0 */
};

struct limits {
	struct limit of_counter[MAX_COUNTERS][LEVELS];
	enum level of_condition[CONDITIONS];
	struct {
		struct expectation *at;
		size_t count;
	} expected;
	struct {
		struct target *at;
		size_t count;
	} ignored;
	unsigned int links;
	bool hold_critical;
	bool module_optional;
};

extern const char * const level_names[LEVELS];
extern const char * const condition_names[CONDITIONS];

char *load_limits(const char *path, bool with_module, struct limits *limits);
void free_limits(struct limits *limits);
__s64 longest_window(const struct limits *limits, int counter);

#endif
