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
	const struct port *port;

	for_each(port, ports)
		if (port->id.remote && !is_stale(port) && port->age_ms > 1000 * seconds)
			return false;
	return true;
}

static void judge_rates(struct ports *ports, const struct cabling *cabling)
{
	g_autofree struct ends ends = {};
	const struct port *port;
	size_t i;

	for_each(port, ports)
		append(&ends)[0] = (struct end){ port->id, .link = port->link };
	join_ends(&ends, cabling);
	for (i = 0; i < ends.count; i++) {
		judge_rate(&ends.at[i]);
		ports->at[i].link = ends.at[i].link;
	}
}

/* The ports come sorted, each once. A damaged cabling file gives only a warning. */
char *fetch_ports(const struct selection *selection, unsigned int flags, struct ports *ports)
{
	struct cabling cabling __cleanup(free_cabling) = {};
	double began_at = now(), waited = 0;
	char *problem;

	if (flags & FETCH_JUDGED)
		complain(load_cabling(&cabling.discovered));

	for (;;) {
		ports->count = 0;
		if (flags & FETCH_JUDGED)
			problem = walk_cables(selection, &cabling, keep_port, ports);
		else
			problem = walk_ports(selection, keep_port, ports);
		sort(ports, by_port_and_age);
		unique(ports, compare_ports, NULL, NULL);
		if (problem || !(flags & FETCH_FRESH) || are_younger(ports, waited) ||
		    now() - began_at >= FRESH_WAIT_SECONDS)
			break;

		pause_ms(FRESH_POLL_MS);
		waited = now() - began_at;
	}

	if (flags & FETCH_JUDGED)
		judge_rates(ports, &cabling);
	return problem;
}
