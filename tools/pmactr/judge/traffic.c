// SPDX-License-Identifier: GPL-2.0
/* Measures how much each port of the fabric sends and waits, from two dumps. */
#include "congestion.h"
#include "records/rates.h"

#define RUN_DISCOVER	"as root, run \"pmactr discover | pmactr watch load -\""

/* Their indexes in counters[]. */
static int data_counter = NONE, wait_counter = NONE, loss_counter;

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
		loss_counter = counter_index("link_downed", 0);
	}
	if (data_counter == NONE || !has_counter(port->present, data_counter) ||
	    wait_counter == NONE || !has_counter(port->present, wait_counter) ||
	    is_stale(port) || !port->link.mbps || !port_key(&port->id).guid)
		return false;

	*reading = (struct reading) {
		read_at(port), port->start_time_ms,
		port->totals[data_counter] * port->data_octets, port->totals[wait_counter],
		has_counter(port->present, loss_counter) ? port->totals[loss_counter] : 0
	};
	return true;
}

/* A switch's port 0 has no cable, and a link that is not active is not congested. */
void note_sender(struct port *port, void *senders)
{
	struct sender *sender;

	if ((port->link.state[0] && !is_active(&port->link)) ||
	    !(port->id.remote ? port->id.remote_port : port->infiniband))
		return;

	sender = append((struct senders *)senders);
	sender->plug = port_key(&port->id);
	sender->gap = take_reading(port, &sender->reading) ? GAP_UNREAD : GAP_UNCOUNTED;
	sender->saturated = has_counter(port->saturated, wait_counter);
	sender->capacity = data_mbps(&port->link) * 1e6 / 8;
}

static void measure(struct sender *sender, const struct reading *first)
{
	const struct reading *second = &sender->reading;
	double seconds = second->read_at - first->read_at;

	/* Totals that began at another time have restarted, or are another watch's. */
	if (sender->gap != GAP_UNREAD || !first->read_at ||
	    second->start_time_ms != first->start_time_ms || second->octets < first->octets ||
	    second->ticks < first->ticks ||
	    seconds <= (second->octets > first->octets ? 0 : SAME_READING_SECONDS))
		return;

	sender->gap = second->losses == first->losses ? GAP_NONE : GAP_UNCOUNTED;
	sender->octets = (second->octets - first->octets) / seconds;
	sender->ticks = (second->ticks - first->ticks) / seconds;
}

static int by_plug_and_start(const void *first, const void *second)
{
	const struct sender *a = first, *b = second;

	return compare_plugs(a, b) ?: (int)a->gap - (int)b->gap ?:
	       compare_u64(a->reading.start_time_ms, b->reading.start_time_ms);
}

/* A port that is watched through two local ports is one sender. */
static void end_dump(struct senders *senders)
{
	sort(senders, by_plug_and_start);
	unique(senders, compare_plugs, NULL, NULL);
	arrival.guid = 0;
}

bool watches_fabric(const struct survey *survey)
{
	return find_in(end, &survey->ends, end->id.remote && !end->id.peer);
}

/* Take one dump. The survey must have its selection, and a callback that calls note_sender(). */
char *survey_senders(struct congestion *congestion, const struct senders *earlier)
{
	struct senders *senders = &congestion->senders;
	struct survey *survey = &congestion->survey;
	struct sender *sender = NULL;
	char *problem;

	survey->asks |= ASK_TRAFFIC | ASK_ONLY_RATES | ASK_BOTH_ENDS | ASK_UNSELECTED;
	survey->selection.only_sending = true;
	problem = take_survey(survey);
	end_dump(senders);
	for_each(before, earlier) {
		sender = search_after(senders, sender, before, compare_plugs);
		if (sender)
			measure(sender, &before->reading);
	}
	for_each(end, &survey->ends) {
		struct plug plug = port_key(&end->id);

		sender = search_after(senders, sender, &plug, compare_plugs);
		if (sender && !(sender->end && sender->end->selected))
			sender->end = end;
	}
	return problem;
}

/* The survey must have its selection, and all else must be zeros. */
char *measure_traffic(struct congestion *congestion, unsigned int interval_ms)
{
	g_autofree struct senders earlier = {};
	const struct selection all = { .target.port = NONE, .only_sending = true };
	struct survey *survey = &congestion->survey;
	char *problem = walk_any_ports(&all, note_sender, &earlier);

	end_dump(&earlier);
	if (!problem)
		pause_ms(interval_ms);

	survey->asks = ASK_LOSSES;
	survey->port_callback = note_sender;
	survey->port_data = &congestion->senders;
	problem = problem ?: survey_senders(congestion, &earlier) ?:
		  g_steal_pointer(&survey->no_module);
	if (!problem && !watches_fabric(survey))
		return g_strdup("no switch is watched; " RUN_DISCOVER);
	if (!problem && !survey->cabling.discovered.count)
		return g_strdup("the cabling is not known; " RUN_DISCOVER);
	return problem;
}

void free_congestion(struct congestion *congestion)
{
	for_each(root, &congestion->roots)
		free(root->ports);
	free_survey(&congestion->survey);
	free(congestion->senders.at);
	free(congestion->roots.at);
}
