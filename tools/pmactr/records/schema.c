// SPDX-License-Identifier: GPL-2.0
/* The counters and states, as the module describes them. */
#include "event.h"
#include "schema.h"

struct counter counters[ALL_COUNTERS];
unsigned int nr_counters;
static unsigned int nr_own;

const char * const group_names[PMACTR_GROUPS] = {
	[PMACTR_GROUP_DETAILS] = "details",
	[PMACTR_GROUP_FEC] = "fec",
};

const char * const episode_names[EPISODE_KINDS] = {
	[ROOT_SLOW_RECEIVER] = "slow_receiver", [ROOT_DEGRADED_LINK] = "degraded_link",
	[ROOT_FULL_LINK] = "full_link", [ROOT_UNKNOWN] = "unknown", [EPISODE_HELD_UP] = "held_up",
	[EPISODE_PAUSED] = "paused", [EPISODE_PAUSING] = "pausing",
};

static __u64 of_kind[PMACTR_KIND_CORRECTION + 1];

static DECLARE_ARRAY(states, char *);

/*
 * A known counter keeps its index, so that records from before a reload stay valid.
 * Returns false if there is no room for another.
 */
bool define_counter(const char *name, enum pmactr_kind kind, enum pmactr_unit unit,
		    const char *parent)
{
	if ((unsigned int)counter_index(name, 0) < MAX_COUNTERS)
		return true;
	if (nr_counters == MAX_COUNTERS)
		return false;

	counters[nr_counters] = (struct counter) {
		g_strdup(name), kind, unit, counter_index(parent, 0)
	};
	if (kind < ARRAY_SIZE(of_kind))
		of_kind[kind] |= 1ULL << nr_counters;
	nr_counters++;
	return true;
}

/* For a name that does not come from the module. Returns the index or, with a warning, NONE. */
int define_own_counter(const char *name, enum pmactr_kind kind)
{
	int i = counter_index(name, 0);
	static bool has_warned;

	if (i == NONE && MAX_COUNTERS + nr_own < ALL_COUNTERS) {
		i = MAX_COUNTERS + nr_own++;
		counters[i] = (struct counter){ g_strdup(name), kind, PMACTR_UNIT_EVENTS, NONE };
	} else if (i == NONE && !has_warned) {
		complain(g_strdup_printf("too many kinds of counters; %s is not judged", name));
		has_warned = true;
	}
	return i;
}

int define_error(const char *name)
{
	return define_own_counter(name, PMACTR_KIND_ERROR);
}

/* The corrections of one lane. */
int lane_counter(unsigned int lane)
{
	char name[32];

	snprintf(name, sizeof(name), "fec_corrected_lane%u", lane);
	return define_own_counter(name, PMACTR_KIND_CORRECTION);
}

/* States must be defined in order, from 0. */
void define_state(unsigned int state, const char *name)
{
	if (state >= states.count)
		*append(&states) = g_strdup(name);
}

/* Returns the index or NONE. The search of the module's counters starts at first. */
int counter_index(const char *name, unsigned int first)
{
	for (unsigned int i = first; i < first + nr_counters; i++)
		if (!strcmp(counters[i % nr_counters].name, name))
			return i % nr_counters;
	for (unsigned int i = MAX_COUNTERS; i < MAX_COUNTERS + nr_own; i++)
		if (!strcmp(counters[i].name, name))
			return i;
	return NONE;
}

__u64 counters_of_kind(enum pmactr_kind kind)
{
	return of_kind[kind];
}

const char *state_name(enum pmactr_state state)
{
	return state < states.count ? states.at[state] : "unknown";
}
