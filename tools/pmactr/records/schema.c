// SPDX-License-Identifier: GPL-2.0
/* The counters and states, as the module describes them. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "base/common.h"
#include "schema.h"

struct counter counters[MAX_COUNTERS];
unsigned int nr_counters;

const char * const group_names[PMACTR_GROUPS] = {
	[PMACTR_GROUP_DETAILS] = "details",
	[PMACTR_GROUP_FEC] = "fec",
};

static char **state_names;
static unsigned int nr_states;

static char *copy_name(const char *name)
{
	char *copy = strdup(name);

	if (!copy)
		err(EXIT_FAILURE, NULL);
	return copy;
}

/* A known counter keeps its index, so that records from before a reload stay valid. */
void define_counter(const char *name, enum pmactr_kind kind, enum pmactr_unit unit,
		    const char *parent)
{
	if (counter_index(name, 0) != NONE)
		return;
	if (nr_counters == MAX_COUNTERS)
		errx(EXIT_FAILURE, "the module has more counters than this command knows");
	counters[nr_counters] = (struct counter) {
		copy_name(name), kind, unit, counter_index(parent, 0)
	};
	nr_counters++;
}

/* States must be defined in order, from 0. */
void define_state(unsigned int state, const char *name)
{
	if (state < nr_states)
		return;
	state_names = reallocarray(state_names, nr_states + 1, sizeof(*state_names));
	if (!state_names)
		err(EXIT_FAILURE, NULL);
	state_names[nr_states++] = copy_name(name);
}

/* Returns the index or NONE. The search covers all counters, starting at first. */
int counter_index(const char *name, unsigned int first)
{
	unsigned int i;

	for (i = first; i < first + nr_counters; i++)
		if (!strcmp(counters[i % nr_counters].name, name))
			return i % nr_counters;
	return NONE;
}

__u64 counters_of_kind(enum pmactr_kind kind)
{
	__u64 set = 0;
	unsigned int i;

	for (i = 0; i < nr_counters; i++)
		if (counters[i].kind == kind)
			set |= 1ULL << i;
	return set;
}

const char *state_name(enum pmactr_state state)
{
	return state < nr_states ? state_names[state] : "unknown";
}
