// SPDX-License-Identifier: GPL-2.0
/* Each port's numbers from all its sources: as they stand, or what was added since a mark. */
#include "judge.h"

static struct port *add_uncounted_port(struct survey *survey, const struct end *end)
{
	struct port *port = append(&survey->ports);

	port->id = end->id;
	port->state = end->state;
	port->link = end->link;
	port->uncounted = true;
	if (survey->mark.when.wall_ms)
		port->since = end->then ? SINCE_MARK : SINCE_UNMARKED;
	return port;
}

/* What is judged has its gain in a finding, which also knows what the recorder has seen. */
static void add_gains(struct port *port, const struct end *end, bool since_mark)
{
	port->netdevs = end->netdevs;
	port->samples = end->samples;
	port->lacks_errors = end->lacks_errors;
	port->samples_restarted = end->samples_restarted;
	for_each(sample, &end->samples) {
		struct sample marked = *sample;

		if (!since_mark)
			add_gain(&port->gains, sample->counter, sample->part, sample->value);
		else if (sample->is_only_shown && recall_sample(end->then, &marked))
			add_gain(&port->gains, sample->counter, sample->part,
				 sample_gain(&marked, sample));
	}
	for_each(finding, &end->findings)
		if (finding->fault == FAULT_RISE && finding->is_sampled && since_mark && end->then)
			add_gain(&port->gains, finding->counter, finding->part, finding->count);
}

/* Takes a survey with ASK_TOTALS, whose ends lose their ports by this. */
struct ports *port_figures(struct survey *survey)
{
	bool since_mark = survey->mark.when.wall_ms;

	for_each(port, judged_ports(survey))
		if (since_mark)
			keep_difference(port, &survey->mark);
	for_each(end, &survey->ends)
		if (end->port)
			add_gains(&survey->ports.at[end->port - survey->ports.at], end, since_mark);

	for_each(end, &survey->ends) {
		if (end->uncounted && end->local && (since_mark || end->samples.count))
			add_gains(add_uncounted_port(survey, end), end, since_mark);
		end->port = NULL;
	}
	sort(&survey->ports, compare_ports);
	return &survey->ports;
}
