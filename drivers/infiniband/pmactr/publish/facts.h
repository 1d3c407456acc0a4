/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_FACTS_H
#define PMACTR_PUBLISH_FACTS_H

#include "pma/row.h"

/**
 * struct pmactr_fact - a file of pma_status/ that is made from a port's row
 * @name: of the file
 * @show: writes its text to a sysfs buffer without sleeping, and returns the length
 * @fresh: reading it refreshes the port first
 */
struct pmactr_fact {
	const char *name;
	int (*show)(const struct pmactr_row *row, char *buf);
	bool fresh;
};

#define PMACTR_FACTS	9

extern const struct pmactr_fact pmactr_facts[PMACTR_FACTS];

#endif
