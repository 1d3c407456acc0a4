// SPDX-License-Identifier: GPL-2.0
/*
 * pmactr goes on asking a node that has gone. A switch counts such a query as a discard while the
 * route leads to a link that is not active, and as a relay error once there is no route. Neither
 * says anything about congestion or the routing.
 */
#include "judge.h"

/* More than the queries that one silent node gets in the minute that an entry covers. */
#define MOST_QUERIES	60

/* By then the subnet manager has made a link active that has returned. */
#define ACTIVATION_MS	(2 * MINUTE_MS)

struct times {
	__s64 *at;
	size_t count;
};

/* When the silences began and when they ended, each in order. */
struct edges {
	bool is_made;
	struct times starts;
	struct times ends;
};

static int by_node_and_place(const void *first, const void *second)
{
	const struct event *a = *(const struct event **)first, *b = *(const struct event **)second;

	return compare_nodes(&a->port, &b->port) ?: (a > b) - (a < b);
}

/* A node is logged as failing only after several tries. */
static void add_failing_nodes(struct survey *survey)
{
	g_autofree struct matches changes = {};
	const struct events *log = module_log(survey);
	const struct event *event, *later = NULL;
	__s64 until = FAR_AHEAD;
	size_t i;

	for_each(event, log)
		if (event->port.remote &&
		    (event->type == PMACTR_EVENT_FAILING || event->type == PMACTR_EVENT_RECOVERED))
			*append(&changes) = (void *)event;
	sort(&changes, by_node_and_place);

	for (i = changes.count; i--; later = event) {
		event = changes.at[i];
		if (later && compare_nodes(&event->port, &later->port))
			until = FAR_AHEAD;
		if (event->type == PMACTR_EVENT_RECOVERED)
			until = event->made_at;
		else
			*append(&survey->silences) = (struct silence) {
				{ event->made_at - MINUTE_MS, until }, event->port.guid
			};
	}
}

static int by_node_and_start(const void *first, const void *second)
{
	const struct silence *a = first, *b = second;

	return compare_u64(a->guid, b->guid) ?: compare_spans(a, b);
}

static int compare_times(const void *first, const void *second)
{
	const __s64 *a = first, *b = second;

	return (*a > *b) - (*a < *b);
}

/* The log and the neighbors may tell of the same silence, which counts once. */
static struct edges make_edges(struct survey *survey)
{
	struct edges edges = { true };
	const struct silence *silence;
	__s64 *until = NULL;

	add_failing_nodes(survey);
	sort(&survey->silences, by_node_and_start);
	for_each(silence, &survey->silences) {
		if (until && silence->guid && silence->guid == silence[-1].guid &&
		    silence->span.from <= *until) {
			*until = MAX(*until, silence->span.until);
			continue;
		}
		*append(&edges.starts) = silence->span.from;
		until = append(&edges.ends);
		*until = silence->span.until;
	}
	sort(&edges.starts, compare_times);
	sort(&edges.ends, compare_times);
	return edges;
}

static size_t count_before(const struct times *times, __s64 at)
{
	size_t low = 0, high = times->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (times->at[middle] < at)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static size_t count_silences(const struct edges *edges, struct span span)
{
	return count_before(&edges->starts, span.until + SLACK_MS) -
	       count_before(&edges->ends, span.from - SLACK_MS);
}

static bool may_be_stray(const struct end *end, const struct rise *rise)
{
	const char *name = counters[rise->counter].name;
	struct span lately = { rise->made_at - ACTIVATION_MS, rise->grown_at };

	if (!strcmp(name, "port_xmit_discards") || !strcmp(name, "xmit_inactive_discards"))
		return rise->unread_ms || find_loss(end, lately);
	return !strcmp(name, "port_rcv_switch_relay_errors") ||
	       !strcmp(name, "rcv_dlid_mapping_errors");
}

void excuse_strays(struct survey *survey)
{
	struct edges edges = {};
	struct rise *rise;
	struct end *end;

	for_each(end, &survey->ends) {
		for_each(rise, &end->past.rises) {
			if (!may_be_stray(end, rise))
				continue;
			if (!edges.is_made)
				edges = make_edges(survey);
			if (rise->count <= MOST_QUERIES * count_silences(&edges, rise_span(rise)))
				rise->excused = rise->count;
		}
	}
	free(edges.starts.at);
	free(edges.ends.at);
}
