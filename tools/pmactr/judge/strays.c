// SPDX-License-Identifier: GPL-2.0
/*
 * pmactr goes on asking a node that has gone. A switch counts such a query as a discard while the
 * route leads to a link that is not active, and as a relay error once there is no route. Neither
 * says anything about congestion or the routing.
 */
#include "judge.h"

/* More than the queries that one silent node gets in the minute that an entry covers. */
#define MOST_QUERIES	60

static __s64 recovered_at(const struct events *log, const struct event *failing)
{
	const struct event *event;

	for (event = failing + 1; event < log->at + log->count; event++)
		if (event->type == PMACTR_EVENT_RECOVERED &&
		    !compare_nodes(&event->port, &failing->port))
			return event->made_at;
	return FAR_AHEAD;
}

/* A node is logged as failing only after several tries. */
static void add_failing_nodes(struct survey *survey)
{
	const struct events *log = module_log(survey);
	const struct event *event;

	for_each(event, log)
		if (event->type == PMACTR_EVENT_FAILING && event->port.remote)
			*append(&survey->silences) = (struct span) {
				event->made_at - MINUTE_MS, recovered_at(log, event)
			};
}

static bool may_be_stray(const struct end *end, const struct rise *rise)
{
	const char *name = counters[rise->counter].name;

	if (!strcmp(name, "port_xmit_discards") || !strcmp(name, "xmit_inactive_discards"))
		return rise->unread_ms || end->losses.count;
	return !strcmp(name, "port_rcv_switch_relay_errors") ||
	       !strcmp(name, "rcv_dlid_mapping_errors");
}

void excuse_strays(struct survey *survey)
{
	const struct span *silence;
	bool has_failing = false;
	struct rise *rise;
	struct end *end;

	for_each(end, &survey->ends) {
		for_each(rise, &end->past.rises) {
			__u64 most = 0;

			if (!may_be_stray(end, rise))
				continue;
			if (!has_failing)
				add_failing_nodes(survey);
			has_failing = true;

			for_each(silence, &survey->silences)
				most += spans_meet(*silence, rise_span(rise)) ? MOST_QUERIES : 0;
			if (rise->count <= most)
				rise->excused = rise->count;
		}
	}
}
