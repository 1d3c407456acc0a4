// SPDX-License-Identifier: GPL-2.0
/*
 * The recorder's look of each minute, which takes one dump. It compares that with the dump before,
 * and records the episodes: the host's ports that were held up or paused, and the fabric's roots.
 */
#include "judge/congestion.h"
#include "recorder.h"
#include "records/rates.h"
#include "select/select.h"

/* Of each minute, only this many of the likeliest roots are kept. */
#define MOST_ROOTS	64

/* A pause frame stops a link for at most this many bits. */
#define PAUSE_BITS	(65535 * 512.0)
/* A port is paused if its pause frames could have stopped it for this share of the time. */
#define PAUSED_SHARE	0.2

/* An episode that lasted until the look, and so may go on. */
struct open_episode {
	struct event event;
	char *ports;
};

/* One of the host's ports at a look. */
struct own_port {
	struct port_id id;
	struct samples samples;
	bool is_counted;
	double octets;		/* that the module has counted, or NAN */
	struct corrections corrections;	/* of the module; its life is 0 if there are none */
};

struct minute {
	__s64 at;
	bool is_taken;
	bool is_last;
	enum look look;
	struct congestion congestion;
	__u64 cabling_stamp;
	struct counted_runs counted;
	DECLARE_ARRAY(ports, struct own_port);
	DECLARE_ARRAY(episodes, struct open_episode);
};

static struct minute last;

static void note_port(struct port *port, void *data)
{
	struct minute *minute = data;
	struct corrections corrections = {};
	bool has_fec = !is_stale(port) && read_counted_corrections(port, &corrections);

	note_sender(port, &minute->congestion.senders);
	note_counted(port, &minute->counted);
	if (!port->id.remote)
		*append(&minute->ports) = (struct own_port) {
			port->id, {}, true, port_amount(port, RATE_XMIT_BITS), corrections
		};
	else if (has_fec && is_active(&port->link) && !minute->is_last)
		follow_error_rate(&port->id, "", &port->link, &corrections);
}

/* An episode goes on for as long as the same ports wait behind it. */
static void record_episode(struct minute *minute, const struct port_id *id, struct episode now,
			   const char *ports)
{
	struct event event = own_event(id, EVENT_EPISODE);
	double share;

	strcpy(event.counter, EPISODES);
	event.time_ms -= event.made_at - last.at;
	event.made_at = last.at;
	for_each(open, &last.episodes)
		if (open->event.episode.kind == now.kind && !compare_ports(&open->event, id) &&
		    !strcmp(open->event.port.description, id->description) &&
		    !strcmp(open->ports, ports) &&
		    minute->at - open->event.made_at <= LONGEST_EPISODE_MS)
			event = open->event;

	event.grown_at = minute->at;
	event.count = event.grown_at - event.made_at;
	share = (double)(minute->at - last.at) / event.count;
	now.octets = event.episode.octets + (now.octets - event.episode.octets) * share;
	now.waits = event.episode.waits + (now.waits - event.episode.waits) * share;
	event.episode = now;
	record_measure(&event, ports);
	*append(&minute->episodes) = (struct open_episode){ event, g_strdup(ports) };
}

static void record_waiting(struct minute *minute, bool with_roots)
{
	struct congestion *congestion = &minute->congestion;

	if (congestion->senders.count)
		judge_waiting(congestion);
	for_each(sender, &congestion->senders)
		if (sender->waits && !sender->end->id.remote)
			record_episode(minute, &sender->end->id, (struct episode) {
				EPISODE_HELD_UP, sender->octets, sender->ticks }, "");
	if (!with_roots)
		return;

	find_roots(congestion, MOST_ROOTS);
	for_each(root, &congestion->roots)
		if (root->ports)
			record_episode(minute, &root->sender->end->id, (struct episode) {
				root->kind, root->sender->octets, root->sender->ticks, root->behind
			}, root->ports);
	if (congestion->nr_by_gap[GAP_SATURATED] || congestion->nr_by_gap[GAP_UNREAD] ||
	    congestion->nr_by_gap[GAP_UNCOUNTED])
		minute->look = LOOK_AT_FABRIC;
}

/* Some drivers count each pause frame twice, with its priority and without. The larger holds. */
static void record_pauses(struct minute *minute, const struct end *end, const struct own_port *now)
{
	g_autofree struct gains gains = {};
	static const char * const names[] = { "pauses_received", "pauses_sent" };
	const struct own_port *before = search_first(&last.ports, now, compare_ports);
	double seconds = (minute->at - last.at) / 1e3, octets;
	const struct gain *sent, *most;
	struct port_id id = end->id;

	if (!before || !true_mbps(&end->link) || !seconds)
		return;

	add_gains_between(&gains, &before->samples, &now->samples);
	sent = find_gain(&gains, counter_index("xmit_bytes", 0), "");
	octets = sent ? sent->count : now->octets - before->octets;
	for (int i = 0; i < 2; i++) {
		int counter = counter_index(names[i], 0);

		most = &(struct gain){};
		for_each(gain, &gains)
			if (gain->counter == counter && gain->count >= most->count)
				most = gain;
		if (most->count * PAUSE_BITS < PAUSED_SHARE * bits_in(&end->link, seconds * 1e3))
			continue;

		g_strlcpy(id.description, most->part, sizeof(id.description));
		record_episode(minute, &id, (struct episode) {
			EPISODE_PAUSED + i, octets >= 0 ? octets / seconds : -1,
			most->count / seconds
		}, "");
	}
}

/* A netdev's counts are of bits, and do not fill, so they come before the PMA's. */
static void record_rates(const struct end *end, const struct own_port *port)
{
	struct corrections corrections = port->corrections;

	for (size_t i = 0; i < MAX(end->netdevs.count, 1) && is_active(&end->link); i++) {
		const struct netdev *member = end->netdevs.count > 1 ? &end->netdevs.at[i] : NULL;
		const char *part = member ? member->name : "";

		if ((!member || member->carrier) &&
		    (read_sampled_corrections(&port->samples, part, &corrections) ||
		     (!member && corrections.life)))
			follow_error_rate(&end->id, part, &end->link, &corrections);
	}
}

static void look_at_own_port(struct minute *minute, const struct end *end)
{
	struct own_port *port = find_in(own, &minute->ports, !compare_ports(own, end));

	if (!port) {
		port = append(&minute->ports);
		*port = (struct own_port){ end->id, .octets = NAN };
	}

	if (end->local)
		port->samples = sample_port(end->local, &end->netdevs, SAMPLE_ALL,
					    port->is_counted);
	for_each(sample, &port->samples)
		if (counters[sample->counter].kind == PMACTR_KIND_ERROR && !sample->is_only_shown)
			record_sample(&end->id, sample);
	record_pauses(minute, end, port);
	if (!minute->is_last)
		record_rates(end, port);
	if (end->infiniband && minute->congestion.survey.no_module)
		minute->look = LOOK_NOWHERE;
}

static void free_minute(struct minute *minute)
{
	for_each(port, &minute->ports)
		free(port->samples.at);
	for_each(open, &minute->episodes)
		free(open->ports);
	free(minute->counted.at);
	free(minute->ports.at);
	free(minute->episodes.at);
	free_congestion(&minute->congestion);
}

/* The host may be shutting its links down at the last look, so that says nothing of their rates. */
void look_at_minute(bool is_last)
{
	struct minute minute = { uptime_ms(), true, is_last };
	struct survey *survey = &minute.congestion.survey;
	g_autofree char *problem = NULL;
	struct congestion kept = {};
	bool is_fabric;

	*survey = (struct survey){ SELECT_ALL, ASK_LENIENT };
	survey->port_callback = note_port;
	survey->port_data = &minute;
	minute.cabling_stamp = cabling_stamp();
	if (minute.cabling_stamp == last.cabling_stamp)
		move_array(&survey->cabling.discovered, &last.congestion.survey.cabling.discovered);
	problem = survey_senders(&minute.congestion, &last.congestion.senders);
	is_fabric = !problem && survey->cabling.discovered.count && watches_fabric(survey);
	minute.look = problem ? LOOK_NOWHERE : is_fabric ? LOOK_AT_EVERY_PORT : LOOK_AT_HOST;

	if (!problem && last.is_taken && minute.at > last.at)
		record_waiting(&minute, is_fabric);
	for_each(end, &survey->ends)
		if (!problem && !end->id.remote && !end->missing)
			look_at_own_port(&minute, end);
	if (!is_last)
		end_error_rates();
	if (!last.is_taken || minute.counted.count != last.counted.count ||
	    (last.counted.count && memcmp(minute.counted.at, last.counted.at,
					  last.counted.count * sizeof(*last.counted.at))))
		record_counted(&minute.counted,
			       last.is_taken ? last.at : last_recorded_at(this_boot()));

	/* What a look has measured is the time since the look before. */
	if (!last.is_taken || minute.look != last.look)
		record_look(minute.look, last.is_taken ? last.at : minute.at, !last.is_taken);
	if (is_last)
		record_look(LOOK_NOWHERE, minute.at, false);

	/* Of a fabric's whole survey, only the readings and the cables are needed again. */
	move_array(&kept.senders, &minute.congestion.senders);
	move_array(&kept.survey.cabling.discovered, &survey->cabling.discovered);
	free_congestion(&minute.congestion);
	minute.congestion = kept;
	sort(&minute.ports, compare_ports);
	free_minute(&last);
	last = minute;
}

/* A recorder that runs only once has no two looks to compare, and only notes what is counted. */
void look_once(void)
{
	struct selection all = { .target.port = NONE, .only_risen = true };
	g_autofree struct counted_runs counted = {};

	free(walk_any_ports(&all, note_counted, &counted));
	record_counted(&counted, last_recorded_at(this_boot()));
}

/* What was not committed is lost, so the next look begins afresh. */
void forget_minutes(void)
{
	free_minute(&last);
	last = (struct minute){};
	forget_error_rates();
}
