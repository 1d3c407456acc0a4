// SPDX-License-Identifier: GPL-2.0
/* Keeps the history's knowledge of the host's own ports up to date. */
#include "judge.h"
#include "select/select.h"

struct update {
	struct known_ports known;
	const struct local_ports *present;
	struct ports counted;
	bool changed;
};

static const struct port *find_counted(const struct update *update, const struct port_id *id,
				       bool peer)
{
	const struct port *port;

	for_each(port, &update->counted)
		if (port->id.remote == peer && port->id.local.port == id->local.port &&
		    !strcmp(port->id.local.device, id->local.device))
			return port;
	return NULL;
}

static void note_change(const struct event *event, void *found)
{
	*(bool *)found |= event->type == PMACTR_EVENT_LINK && event->boot == this_boot() &&
			  is_active(&event->link);
}

/* The module logs no first reading, so it has no entry for a rate that a reboot has changed. */
static void record_new_rate(const struct known_port *known, struct link link, bool with_module)
{
	struct event event = own_event(&known->port.id, PMACTR_EVENT_LINK);
	bool logged = false;

	if (with_module)
		walk_port_history(&known->port.id, "", 0, note_change, &logged);
	if (logged)
		return;

	link.best = known->link.fastest;
	link.degraded = link.mbps < pace_mbps(link.best);
	event.link = link;
	record_event(&event, NULL);
}

/* An Ethernet port of mlx5 reports 4X QDR when it knows no rate. */
static bool has_real_rate(const struct local_port *port, const struct link *link)
{
	return is_active(link) &&
	       (port->infiniband || link->lanes != 4 || strcmp(link->speed, "QDR"));
}

/* While a link is down, its last rate stays. */
static void note_link(struct known_port *known, const struct link *link, bool with_module)
{
	if (!link->state[0])
		return;

	known->link.fastest = faster_pace(known->link.fastest, link->fastest);
	if (is_active(link) && (!is_active(&known->link) || known->up_at < 0))
		known->up_at = uptime_ms();
	strcpy(known->link.state, link->state);
	if (!has_real_rate(&known->port, link))
		return;

	if (known->link.mbps && known->link.mbps != link->mbps)
		record_new_rate(known, *link, with_module);
	known->link.fastest = faster_pace(known->link.fastest, link_pace(link));
	if (link->mbps != known->link.mbps && link->mbps == pace_mbps(known->link.fastest))
		known->fastest_at = uptime_ms();
	known->link.lanes = link->lanes;
	known->link.mbps = link->mbps;
	strcpy(known->link.speed, link->speed);
}

static bool differs(const struct known_port *a, const struct known_port *b)
{
	return compare_ports(&a->port.id, &b->port.id) ||
	       a->port.id.local_guid != b->port.id.local_guid ||
	       strcmp(a->port.bus_path, b->port.bus_path) ||
	       a->port.infiniband != b->port.infiniband ||
	       a->found_at != b->found_at || a->up_at != b->up_at ||
	       strcmp(a->link.state, b->link.state) || a->link.mbps != b->link.mbps ||
	       pace_mbps(a->link.fastest) != pace_mbps(b->link.fastest) ||
	       a->far.guid != b->far.guid || a->far.remote_port != b->far.remote_port;
}

static void note_port(struct update *update, const struct local_port *port)
{
	const struct port *counted = find_counted(update, &port->id, false);
	const struct port *peer = find_counted(update, &port->id, true);
	struct link link = counted ? counted->link : read_link(&port->id.local);
	struct known_port *known = place_of_port(&update->known, update->present, port) ?:
				   append(&update->known);
	struct known_port before = *known;

	if (!known->present || known->found_at < 0)
		known->found_at = uptime_ms();
	known->present = true;
	known->port = *port;

	/* A port that changes its link layer has lost its link, until it has a new one. */
	if (known->link.fastest.lanes && before.port.infiniband != port->infiniband) {
		if (is_active(&link))
			known->link = (struct link){};
		else
			known->port.infiniband = before.port.infiniband;
	}

	/* Another far end means another cable. */
	if (peer && peer->id.guid && !is_stale(peer)) {
		if (known->far.remote && !is_same_port(&known->far, &peer->id)) {
			known->link.fastest = (struct pace){};
			link.fastest = peer->link.fastest;
		}
		known->far = peer->id;
	}
	note_link(known, &link, counted);
	update->changed |= differs(&before, known);
}

/* Note which adapters and links the host has. Returns true if the module counts any of them. */
bool record_links(const struct local_ports *present, bool with_module)
{
	struct update update = { load_known_ports(), present };
	struct selection own = SELECT_ALL;
	const struct local_port *port;
	struct known_port *known;

	own.own_cables = true;
	own.only_risen = true;
	if (with_module)
		free(fetch_ports(&own, false, NULL, &update.counted));

	update.changed = forget_other_host(&update.known, present);
	for_each(known, &update.known) {
		if (known->present && !find_local_port(present, &known->port.id)) {
			known->present = false;
			update.changed = true;
		}
	}
	for_each(port, present)
		if (!port->is_virtual)
			note_port(&update, port);

	if (update.changed)
		record_known_ports(&update.known);
	free(update.known.at);
	free(update.counted.at);
	return update.counted.count;
}

void record_samples(const struct local_ports *present, bool after_pause)
{
	const struct local_port *port;
	const struct sample *sample;

	for_each(port, present) {
		g_autofree struct samples samples = sample_port(port);

		for_each(sample, &samples)
			record_sample(&port->id, sample, after_pause);
	}
}

/* Call this as the recorder stops. A link that is down then did not just go with its host. */
void record_last_moment(void)
{
	g_autofree struct known_ports ports = load_known_ports();
	const struct known_port *known;

	for_each(known, &ports)
		if (is_down(&known->link) && known->link.fastest.lanes)
			record_uptime();
}
