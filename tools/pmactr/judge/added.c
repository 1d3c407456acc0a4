// SPDX-License-Identifier: GPL-2.0
/* What each port has gained since a mark, for "stat" and "show since". */
#include "judge.h"

static struct port *add_uncounted_port(struct survey *survey, const struct end *end)
{
	struct port *port = append(&survey->ports);

	port->id = end->id;
	port->state = end->state;
	port->link = end->link;
	port->uncounted = true;
	port->since = end->then ? SINCE_MARK : SINCE_UNMARKED;
	return port;
}

static void add_gains(struct port *port, const struct end *end)
{
	const struct finding *finding;

	port->lacks_errors = end->lacks_errors;
	port->samples_restarted = end->samples_restarted;
	for_each(finding, &end->findings)
		if (finding->fault == FAULT_RISE && finding->is_sampled && end->then)
			add_gain(&port->gains, finding->counter, finding->part, finding->count);
}

/* Takes a survey with ASKS_OF_DIFFERENCE, whose ends lose their ports by this. */
struct ports *added_since_mark(struct survey *survey)
{
	struct port *port;
	struct end *end;

	for_each(port, judged_ports(survey))
		keep_difference(port, &survey->mark);
	for_each(end, &survey->ends)
		if (end->port)
			add_gains(&survey->ports.at[end->port - survey->ports.at], end);

	for_each(end, &survey->ends) {
		if (end->uncounted && end->local)
			add_gains(add_uncounted_port(survey, end), end);
		end->port = NULL;
	}
	sort(&survey->ports, compare_ports);
	return &survey->ports;
}
