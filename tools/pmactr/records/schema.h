/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_SCHEMA_H
#define PMACTR_RECORDS_SCHEMA_H

#include <linux/types.h>
#include <rdma/pmactr_netlink.h>

#include "base/base.h"

/* The module's counters come first, and a set of them is a __u64. Then come the command's own. */
#define MAX_COUNTERS	64
#define ALL_COUNTERS	(2 * MAX_COUNTERS)

struct counter {
	char *name;
	enum pmactr_kind kind;
	enum pmactr_unit unit;
	int parent;	/* the counter that this is a detail of, or NONE */
};

extern struct counter counters[ALL_COUNTERS];	/* a free place has no name */
extern unsigned int nr_counters;		/* of the module */
extern const char * const group_names[PMACTR_GROUPS];

bool define_counter(const char *name, enum pmactr_kind kind, enum pmactr_unit unit,
		    const char *parent);
int define_own_counter(const char *name, enum pmactr_kind kind);
int define_error(const char *name);
int lane_counter(unsigned int lane);
void define_state(unsigned int state, const char *name);
int counter_index(const char *name, unsigned int first);
__u64 counters_of_kind(enum pmactr_kind kind);
const char *state_name(enum pmactr_state state);

static inline bool has_counter(__u64 set, unsigned int counter)
{
	return counter < MAX_COUNTERS && set >> counter & 1;
}

/*
 * This loop runs once, so that it can declare the index, and then takes its bit out of left_.
 * A "break" leaves bit_ set, which ends the outer loop too.
 */
#define with_lowest_bit(counter) \
	for (unsigned int counter = __builtin_ctzll(bit_ = left_ & -left_); bit_; \
	     left_ ^= bit_, bit_ = 0)

/* As with for_each(), the body of the loop gets an index named @counter. */
#define for_each_counter(counter, set) \
	for (__u64 left_ = (set), bit_ = 0; left_ && !bit_;) \
		with_lowest_bit(counter)

#endif
