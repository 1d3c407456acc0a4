// SPDX-License-Identifier: GPL-2.0
/* The counters and states that there are. */
#include <string.h>

#include "base/common.h"
#include "schema.h"

/* The module names its counters; these are the ones seen so far. */
char *counter_names[MAX_COUNTERS];
unsigned int nr_counters;

int counter_index(const char *name)
{
	unsigned int i;

	for (i = 0; i < nr_counters; i++)
		if (!strcmp(counter_names[i], name))
			return i;
	return NONE;
}

/* Counters that rise on a healthy link. */
bool is_traffic(unsigned int counter)
{
	const char *suffix = strrchr(counter_names[counter], '_') ?: "";

	return !strcmp(suffix, "_data") || !strcmp(suffix, "_packets") || !strcmp(suffix, "_wait");
}

const char *state_name(enum pmactr_state state)
{
	static const char * const names[] = {
		[PMACTR_STATE_PROBING] = "probing",
		[PMACTR_STATE_OK] = "ok",
		[PMACTR_STATE_LINK_DOWN] = "link_down",
		[PMACTR_STATE_FAILING] = "failing",
	};

	return state < ARRAY_SIZE(names) ? names[state] : "unknown";
}
