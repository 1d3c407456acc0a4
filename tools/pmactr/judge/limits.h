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

#define MAX_CHECKS	24

struct end;
struct limits;

/* One kind of finding. See checks.c. */
struct check {
	const char *name;
	enum level level;
	void (*run)(const struct limits *limits, struct end *end, unsigned int fault);
};

/* Which critical findings stay until an ack. */
enum hold {
	HOLD_TRAFFIC,	/* the errors that an idle link cannot show */
	HOLD_OFF,
	HOLD_CRITICAL,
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
	struct limit of_counter[ALL_COUNTERS][LEVELS];
	enum level of_check[MAX_CHECKS];
	DECLARE_ARRAY(expected, struct expectation);
	DECLARE_ARRAY(ignored, struct target);
	unsigned int links;
	enum hold hold;
	bool module_optional;
};

extern const char * const level_names[LEVELS];

char *load_limits(const char *path, const struct check *checks, bool with_module,
		  struct limits *limits);
void free_limits(struct limits *limits);
__s64 longest_window(const struct limits *limits, int counter);
bool is_held(const struct limits *limits, int counter);

#endif
