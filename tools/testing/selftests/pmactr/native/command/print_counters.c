// SPDX-License-Identifier: GPL-2.0
/* Prints the module's table for the stand-in: group, name, kind, unit and any parent. */
#include <stdio.h>

#include "pma/counters.h"

int main(void)
{
	const struct pmactr_group *group;
	unsigned int i;

	for (group = pmactr_groups; group < pmactr_groups + PMACTR_ALL_GROUPS; group++) {
		for (i = 0; i < group->nr_counters; i++) {
			const struct pmactr_counter *counter = &group->counters[i];

			printf("%s %s %d %d %s\n", group->name ?: "standard", counter->name,
			       counter->kind, counter->unit,
			       counter->parent ? counter->parent->name : "");
		}
	}
	return 0;
}
