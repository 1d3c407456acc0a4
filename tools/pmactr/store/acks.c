// SPDX-License-Identifier: GPL-2.0
/* Acknowledgments: each port's errors as they stood when it was last declared repaired. */
#include <stdlib.h>

#include "acks.h"
#include "base/array.h"
#include "base/clock.h"

#define ACKS	"acks"

static int by_port_and_latest(const void *first, const void *second)
{
	const struct remembered *a = first, *b = second;

	return compare_ports(a, b) ?: compare_u64(b->time_ms, a->time_ms);
}

/* One's own and root's. recall() finds the later of the two. */
struct baseline load_acks(void)
{
	struct baseline acks = {};
	enum owner owner;

	for (owner = 0; owner < OWNERS; owner++)
		load_file(stored_path(owner, ACKS), ACKS, read_baseline_row, &acks);
	sort(&acks, by_port_and_latest);
	return acks;
}

/* The ports must be in order. */
void acknowledge(const struct ports *ports)
{
	struct baseline old = {}, acks = { .time_ms = wall_ms() };
	__u64 judged = ~counters_of_kind(PMACTR_KIND_TRAFFIC);
	struct remembered *then;
	const struct port *port;

	lock_store();
	load_file(stored_path(OWNER_SELF, ACKS), ACKS, read_baseline_row, &old);
	for_each(then, &old) {
		if (search_first(ports, then, compare_ports))
			continue;
		*append(&acks) = *then;
		then->gains = NULL;
	}

	/* A port that has nothing to forgive needs no row. */
	for_each(port, ports)
		if (port->risen || is_down(&port->link))
			*append(&acks) = remember(port, judged, acks.time_ms);

	sort(&acks, compare_ports);
	save_file(ACKS, ACKS, write_baseline, &acks);
	free_baseline(&acks);
	free_baseline(&old);
}
