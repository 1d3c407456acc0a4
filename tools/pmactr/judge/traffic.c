// SPDX-License-Identifier: GPL-2.0
/* Measures how much each port of the fabric sends and waits, from two dumps. */
#include "congestion.h"
#include "records/rates.h"

#define RUN_DISCOVER	"as root, run \"pmactr discover | pmactr watch load -\""

/* Their indexes in counters[]. */
static int data_counter = NONE, wait_counter = NONE;

/* The node whose ports are arriving, and when they began to. */
static struct {
	__u64 guid;
	__u64 age_ms;
	double at;
} arrival;

/* Reading the clock can take a system call, so the ports of a node share one. */
static double read_at(const struct port *port)
{
	if (arrival.guid != port_key(&port->id).guid || arrival.age_ms != port->age_ms)
		arrival = (typeof(arrival)){ port_key(&port->id).guid, port->age_ms, now() };
	return arrival.at - port->age_ms / 1e3;
}

/* The module reads each node at its own moment, so a reading has its own time. */
static bool take_reading(const struct port *port, struct reading *reading)
{
	if (data_counter == NONE || wait_counter == NONE) {
		data_counter = counter_index("port_xmit_data", 0);
		wait_counter = counter_index("port_xmit_wait", 0);
	}
	if (data_counter == NONE || !has_counter(port->present, data_counter) ||
	    wait_counter == NONE || !has_counter(port->present, wait_counter) ||
	    is_stale(port) || !port->link.mbps || !port_key(&port->id).guid)
		return false;

	*reading = (struct reading) {
		read_at(port), port->start_time_ms,
		port->totals[data_counter] * port->data_octets, port->totals[wait_counter]
	};
	return true;
}

static void note_first(struct port *port, void *senders)
{
	struct sender *sender;

	/* A switch's port 0 has no cable. */
	if (is_down(&port->link) || !(port->id.remote ? port->id.remote_port : port->infiniband))
		return;

	sender = append((struct senders *)senders);
	sender->plug = port_key(&port->id);
	sender->gap = take_reading(port, &sender->first) ? GAP_UNREAD : GAP_UNCOUNTED;
	sender->capacity = data_mbps(&port->link) * 1e6 / 8;
}

static void note_second(struct port *port, void *senders)
{
	struct plug plug = port_key(&port->id);
	struct sender *sender = search_first((struct senders *)senders, &plug, compare_plugs);
	const struct reading *first;
	struct reading second;
	double seconds;

	if (!sender || sender->gap != GAP_UNREAD || !take_reading(port, &second))
		return;

	/* Totals that began at another time have restarted, or are another watch's. */
	first = &sender->first;
	if (second.start_time_ms != first->start_time_ms || second.octets < first->octets ||
	    second.ticks < first->ticks)
		return;

	seconds = second.read_at - first->read_at;
	if (seconds <= (second.octets > first->octets ? 0 : SAME_READING_SECONDS))
		return;

	sender->gap = GAP_NONE;
	sender->saturated = has_counter(port->saturated, wait_counter);
	sender->octets = (second.octets - first->octets) / seconds;
	sender->ticks = (second.ticks - first->ticks) / seconds;
}

static int by_plug_and_gap(const void *first, const void *second)
{
	const struct sender *a = first, *b = second;

	return compare_plugs(a, b) ?: (int)a->gap - (int)b->gap;
}

/* A port that is watched through two local ports is one sender. Returns false with no watch. */
static bool attach_ends(struct senders *senders, const struct ends *ends)
{
	const struct end *end;
	bool watched = false;

	sort(senders, by_plug_and_gap);
	unique(senders, compare_plugs, NULL, NULL);
	for_each(end, ends) {
		struct plug plug = port_key(&end->id);
		struct sender *sender = search_first(senders, &plug, compare_plugs);

		if (sender && !(sender->end && sender->end->selected))
			sender->end = end;
		watched |= end->id.remote;
	}
	return watched;
}

/* The survey must have its selection, and all else must be zeros. */
char *measure_traffic(struct congestion *congestion, unsigned int interval_ms)
{
	const struct selection all = { .target.port = NONE, .only_sending = true };
	struct senders *senders = &congestion->senders;
	struct survey *survey = &congestion->survey;
	char *problem;

	survey->asks = ASK_TRAFFIC | ASK_ONLY_RATES | ASK_BOTH_ENDS | ASK_UNSELECTED;
	survey->selection.only_sending = true;
	survey->port_callback = note_first;
	survey->port_data = senders;
	problem = take_survey(survey);
	if (problem)
		return problem;
	if (!attach_ends(senders, &survey->ends))
		return g_strdup("no switch is watched; " RUN_DISCOVER);
	if (!survey->cabling.discovered.count)
		return g_strdup("the cabling is not known; " RUN_DISCOVER);

	pause_ms(interval_ms);
	arrival.guid = 0;
	return walk_any_ports(&all, note_second, senders);
}
