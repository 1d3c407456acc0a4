// SPDX-License-Identifier: GPL-2.0
/* Some of the ports of one node. */
#include <string.h>

#include "base/format.h"
#include "port_set.h"

/* A-B,C */
const char *port_set_text(const struct port_set *set)
{
	char text[LINE_SIZE] = ",", *end = text;
	unsigned int first, last;

	for (first = 0; first <= PMACTR_MAX_PORT; first = last + 1) {
		last = first;
		if (!has_port(set, first))
			continue;
		while (last < PMACTR_MAX_PORT && has_port(set, last + 1))
			last++;
		end += sprintf(end, ",%u", first);
		if (last > first)
			end += sprintf(end, "-%u", last);
	}
	return format("%s", text + 1);
}

bool has_ports(const struct port_set *set)
{
	return memcmp(set, &(struct port_set){}, sizeof(*set));
}
