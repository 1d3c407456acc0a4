// SPDX-License-Identifier: GPL-2.0
/* Acknowledgments: each port's errors as they stood when it was last declared repaired. */
#include "store.h"

#define ACKS	"acks"

static int by_port_and_latest(const void *first, const void *second)
{
	const struct remembered *a = first, *b = second;

	return compare_ports(a, b) ?: compare_u64(b->time_ms, a->time_ms);
}

/* Load one's own and root's. recall() finds the later of the two. */
char *load_acks(struct baseline *acks)
{
	char *problem = load_file(OWNER_SELF, ACKS, ACKS, read_baseline_row, acks) ?:
			load_file(OWNER_ROOT, ACKS, ACKS, read_baseline_row, acks);

	sort(acks, by_port_and_latest);
	return problem;
}

/* The ports must be in order. */
char *acknowledge(const struct ports *ports)
{
	struct baseline acks __cleanup(free_baseline) = { .time_ms = wall_ms() };
	struct baseline old __cleanup(free_baseline) = {};
	__u64 judged = ~counters_of_kind(PMACTR_KIND_TRAFFIC);
	struct remembered *then;
	const struct port *port;
	char *problem;

	problem = lock_store() ?: load_file(OWNER_SELF, ACKS, ACKS, read_baseline_row, &old);
	if (problem)
		return problem;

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
	return save_file(ACKS, ACKS, write_baseline, &acks);
}
