// SPDX-License-Identifier: GPL-2.0
/* Adds up the ports of each node. */
#include "port.h"

static void add_up(struct port *sum, struct port *port)
{
	/* A port that lacks a counter makes the sum of it a lower bound. */
	sum->lower_bound |= port->lower_bound | (sum->present ^ port->present);
	sum->present |= port->present;
	for (unsigned int i = 0; i < nr_counters; i++) {
		if (__builtin_add_overflow(sum->totals[i], port->totals[i], &sum->totals[i])) {
			sum->totals[i] = ~0ULL;
			sum->lower_bound |= 1ULL << i;
		}
		if (__builtin_add_overflow(sum->initial[i], port->initial[i], &sum->initial[i]))
			sum->initial[i] = ~0ULL;
		if (has_counter(port->risen, i) &&
		    (!has_counter(sum->risen, i) || port->rise_age_ms[i] < sum->rise_age_ms[i]))
			sum->rise_age_ms[i] = port->rise_age_ms[i];
		if (port->widths[i] && (!sum->widths[i] || port->widths[i] < sum->widths[i]))
			sum->widths[i] = port->widths[i];
	}

	for_each(gain, &port->gains)
		add_gain(&sum->gains, gain->counter, gain->part, gain->count);
	free(port->gains.at);

	sum->uncounted &= port->uncounted;
	sum->risen |= port->risen;
	sum->saturated |= port->saturated;
	if (port->start_time_ms > sum->start_time_ms)
		sum->start_time_ms = port->start_time_ms;
	if (port->state != PMACTR_STATE_OK)
		sum->state = port->state;
	if (port->since > sum->since)
		sum->since = port->since;
	if (port->age_ms > sum->age_ms)
		sum->age_ms = port->age_ms;
}

/* Replace the ports of each node by their sum. */
void sum_ports(struct ports *ports)
{
	struct port *sum = NULL;
	size_t nodes = 0;

	for (size_t i = 0; i < ports->count; i++) {
		struct port port = ports->at[i];
		int number = port.id.remote ? port.id.remote_port : port.id.local.port;

		if (sum && !compare_nodes(&sum->id, &port.id)) {
			add_up(sum, &port);
		} else {
			sum = &ports->at[nodes++];
			*sum = port;
			sum->id.is_sum = true;
			sum->link = (struct link){};
			memset(sum->groups, 0, sizeof(sum->groups));
			sum->id.remote_port = NONE;
			if (!port.id.remote)
				sum->id.local.port = NONE;
		}
		if (number != NONE)
			add_port(&sum->id.summed, number);
	}
	ports->count = nodes;
}
