// SPDX-License-Identifier: GPL-2.0
/* Fetches the totals of the selected ports, for the commands that print or remember them. */
#include "judge.h"

#define FRESH_WAIT_SECONDS	3
#define FRESH_POLL_MS		100

static void keep_port(struct port *port, void *ports)
{
	*append((struct ports *)ports) = *port;
}

static int by_port_and_age(const void *first, const void *second)
{
	const struct port *a = first, *b = second;

	return compare_ports(a, b) ?: compare_u64(a->age_ms, b->age_ms);
}

static bool are_younger(const struct ports *ports, double seconds)
{
	return !find_in(port, ports,
			port->id.remote && !is_stale(port) && port->age_ms > 1000 * seconds);
}

/* The ports come sorted, each once. With @cabling, they are fetched as by walk_cables(). */
char *fetch_ports(const struct selection *selection, bool fresh, struct cabling *cabling,
		  struct ports *ports)
{
	double began_at = now(), waited = 0;
	char *problem;

	for (;;) {
		ports->count = 0;
		if (cabling)
			problem = walk_cables(selection, cabling, keep_port, ports);
		else
			problem = walk_ports(selection, keep_port, ports);
		sort(ports, by_port_and_age);
		unique(ports, compare_ports, NULL, NULL);
		if (problem || !fresh || are_younger(ports, waited) ||
		    now() - began_at >= FRESH_WAIT_SECONDS)
			return problem;

		pause_ms(FRESH_POLL_MS);
		waited = now() - began_at;
	}
}
