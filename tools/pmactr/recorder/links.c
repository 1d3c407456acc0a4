// SPDX-License-Identifier: GPL-2.0
/* Keeps the history's knowledge of the host's own ports up to date. */
#include "recorder.h"
#include "select/select.h"

struct update {
	struct known_ports known;
	const struct local_ports *present;
	struct ports counted;
	__s64 at;		/* just before the ports were read */
	bool changed;
};

static const struct port *find_counted(const struct update *update, const struct port_id *id,
				       bool peer)
{
	return find_in(port, &update->counted,
		       port->id.remote == peer && port->id.local.port == id->local.port &&
		       !strcmp(port->id.local.device, id->local.device));
}

static void note_change(const struct event *event, void *found)
{
	*(bool *)found |= event->type == PMACTR_EVENT_LINK && event->boot == this_boot() &&
			  is_active(&event->link);
}

static void record_link(const struct known_port *known, struct link link, struct event event)
{
	link.fastest = limit_pace(known->link.fastest,
				  make_pace(link.enabled_lanes, link.enabled_lane_mbps));
	if (!link.degraded) {
		link.best = link.fastest;
		link.degraded = is_active(&link) && link.mbps < pace_mbps(link.best);
	}
	event.link = link;
	record_event(&event, NULL);
}

static void record_change(const struct known_port *known, struct link link)
{
	record_link(known, link, own_event(&known->port.id, PMACTR_EVENT_LINK));
}

/* The module logs only changes, and so tells nothing of how a boot began. */
static void record_sighting(const struct update *update, const struct known_port *known,
			    struct link link)
{
	struct event event = own_event(&known->port.id, EVENT_SEEN);

	event.made_at = update->at;
	event.grown_at = update->at;
	event.count = known->port.is_virtual ? 0 : known->bus_share;
	record_link(known, link, event);
}

/* A netdev that has no event is up. */
static void note_netdevs(const struct local_port *port)
{
	g_autofree struct netdevs netdevs = find_netdevs(port);

	for_each(netdev, &netdevs) {
		struct event event = own_event(&port->id, PMACTR_EVENT_LINK);
		struct event last = { .link = { "active", "link_up" } };

		g_strlcpy(event.port.description, netdev->name, sizeof(event.port.description));
		event.link = netdev_link(netdev);
		load_latest(&event.port, event.type, &last);
		if (strcmp(last.link.phys_state, event.link.phys_state))
			record_event(&event, NULL);
	}
}

/* The module logs no first reading, so it has no entry for a rate that a reboot has changed. */
static void record_new_rate(const struct known_port *known, const struct link *link, bool counted)
{
	bool logged = false;

	if (counted)
		walk_port_history(&known->port.id, "", 0, note_change, &logged);
	if (!logged)
		record_change(known, *link);
}

/* An Ethernet port of mlx5 reports 4X QDR when it knows no rate. */
static bool has_real_rate(const struct local_port *port, const struct link *link)
{
	return is_active(link) &&
	       (port->infiniband || link->lanes != 4 || strcmp(link->speed, "QDR"));
}

/* While a link is down, its last rate stays. @is_followed says that a new state is an event. */
static void note_link(struct known_port *known, const struct link *link, bool counted,
		      bool is_followed)
{
	bool is_news = is_followed && !counted && strcmp(known->link.state, link->state);

	if (!link->state[0])
		return;

	known->link.fastest = faster_pace(known->link.fastest, link->fastest);
	if (is_active(link) && (!is_active(&known->link) || known->up_at < 0))
		known->up_at = uptime_ms();
	strcpy(known->link.state, link->state);
	if (is_news)
		record_change(known, *link);
	if (!has_real_rate(&known->port, link))
		return;

	if (link->enabled_lanes)
		known->link.best = link->degraded ? link->best : (struct pace){};
	if (!is_news && known->link.mbps && known->link.mbps != link->mbps)
		record_new_rate(known, link, counted);
	known->link.fastest = faster_pace(known->link.fastest, link_pace(link));
	if (link->mbps != known->link.mbps && link->mbps == pace_mbps(known->link.fastest))
		known->fastest_at = uptime_ms();
	known->link.lanes = link->lanes;
	known->link.mbps = link->mbps;
	strcpy(known->link.speed, link->speed);
}

static void note_bus(struct known_port *known)
{
	struct bus_link bus = worst_bus_link(&known->port);
	struct event event = own_event(&known->port.id, EVENT_BUS);
	unsigned int share = bus_link_share(&bus) * FULL_BUS;

	event.count = share;
	if (share != (known->bus_share ?: FULL_BUS))
		record_event(&event, NULL);
	if (share > known->bus_share)
		known->bus_rose_at = known->bus_share ? uptime_ms() : LONG_AGO;
	known->bus_share = share;
}

static bool differs(const struct known_port *a, const struct known_port *b)
{
	return compare_ports(&a->port.id, &b->port.id) ||
	       a->port.id.local_guid != b->port.id.local_guid ||
	       strcmp(a->port.bus_path, b->port.bus_path) ||
	       a->port.infiniband != b->port.infiniband || a->bus_share != b->bus_share ||
	       a->found_at != b->found_at || a->up_at != b->up_at ||
	       strcmp(a->link.state, b->link.state) || a->link.mbps != b->link.mbps ||
	       pace_mbps(a->link.fastest) != pace_mbps(b->link.fastest) ||
	       pace_mbps(a->link.best) != pace_mbps(b->link.best) ||
	       a->far.guid != b->far.guid || a->far.remote_port != b->far.remote_port;
}

static void note_port(struct update *update, const struct local_port *port)
{
	const struct port *counted = port->uplink ? NULL : find_counted(update, &port->id, false);
	const struct port *peer = find_counted(update, &port->id, true);
	struct link link = counted ? counted->link : read_link(port);
	struct known_port *known = place_of_port(&update->known, update->present, port) ?:
				   append(&update->known);
	struct known_port before = *known;
	bool was_here = known->present && known->found_at >= 0 &&
			is_same_port(&known->port.id, &port->id);

	if (!was_here)
		known->found_at = uptime_ms();
	known->present = true;
	known->port = *port;
	if (port->is_virtual)
		known->port.bus_path[0] = '\0';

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
	/* A restart of the driver is no loss of the link, but it may end one. */
	note_link(known, &link, counted,
		  was_here || (before.found_at >= 0 && is_down(&before.link)));
	note_bus(known);
	if (!was_here || strcmp(before.link.state, known->link.state) ||
	    before.link.mbps != known->link.mbps)
		record_sighting(update, known, link);
	note_netdevs(port);
	update->changed |= differs(&before, known);
}

static void record_absence(const struct known_port *known, const struct local_ports *present)
{
	struct event event = own_event(&known->port.id, is_elsewhere(&known->port, present) ?
				       PMACTR_EVENT_MOVED : PMACTR_EVENT_REMOVED);
	struct event last = {};

	/* The module may have logged this already. */
	if (!load_latest(&event.port, event.type, &last) || last.made_at < known->found_at)
		record_event(&event, NULL);
}

/* A software device has no place on a bus, and is forgotten when it goes. */
static void note_absent_ports(struct update *update, const struct local_ports *present)
{
	size_t count = 0;

	for_each(known, &update->known) {
		bool is_absent = !find_local_port(present, &known->port.id);

		if (is_absent && known->port.bus_path[0])
			record_absence(known, present);
		if (is_absent && known->present) {
			known->present = false;
			update->changed = true;
		}
		if (known->present || known->port.bus_path[0])
			update->known.at[count++] = *known;
	}
	update->known.count = count;
}

/* Both ends of the host's cables, as "check" finds them. */
struct ports fetch_own_ports(void)
{
	struct cabling cabling __cleanup(free_cabling) = {};
	struct selection own = SELECT_ALL;
	struct ports ports = {};

	own.own_cables = true;
	free(load_cabling(&cabling.discovered));
	free(fetch_ports(&own, false, &cabling, &ports));
	return ports;
}

/* Note which adapters and links the host has. Returns true if the module counts any of them. */
bool record_links(const struct local_ports *present, bool with_module)
{
	struct update update = { load_known_ports(), present, .at = uptime_ms() };
	struct selection own = SELECT_ALL;

	own.own_cables = true;
	own.only_risen = true;
	if (with_module)
		free(fetch_ports(&own, false, NULL, &update.counted));

	/* The module's log, which is recorded too, begins when it began to count. */
	record_beginning(update.at);
	for_each(counted, &update.counted)
		if (counted->start_time_ms)
			record_beginning(MAX((__s64)counted->start_time_ms - boot_wall_ms(), 0));

	update.changed = forget_other_host(&update.known, present);
	note_absent_ports(&update, present);
	for_each(port, present)
		if (!port->is_function)
			note_port(&update, port);

	if (update.changed)
		record_known_ports(&update.known);
	free(update.known.at);
	free(update.counted.at);
	return update.counted.count;
}

/*
 * A number that changes when a port comes or goes, or a netdev, or a link that the module tells
 * nothing of. Reading a netdev's carrier costs the driver nothing, unlike reading a port's state.
 */
unsigned int links_signature(const struct local_ports *present)
{
	unsigned int signature = present->count;

	for_each(port, present) {
		g_autofree char *path = port_path(&port->id.local);
		g_autofree struct netdevs netdevs = {};
		g_autofree char *state = NULL;

		if (port->is_function)
			continue;

		netdevs = find_netdevs(port);
		for_each(netdev, &netdevs)
			signature = signature * 31 + 2 * netdev->changes + netdev->enabled;
		state = netdevs.count || has_file(path, "pma_counters") ? NULL :
			read_value(path, "state");
		signature = signature * 31 + g_str_hash(state ?: "");
	}
	return signature;
}

static void record_errors(const struct local_port *port)
{
	g_autofree struct netdevs netdevs = find_netdevs(port);
	g_autofree struct samples samples = sample_port(port, &netdevs, SAMPLE_ERRORS, true);

	for_each(sample, &samples)
		record_sample(&port->id, sample);
}

/* Only errors are recorded, so a busy and healthy port adds nothing to the history. */
void record_samples(const struct local_ports *present)
{
	for_each(port, present)
		if (!port->is_function)
			record_errors(port);
}

/* Note that the host still runs, so that a lost link or adapter is not put down to a shutdown. */
void record_outlived_links(void)
{
	g_autofree struct known_ports ports = load_known_ports();

	for_each(known, &ports)
		if (!known->present || (!is_active(&known->link) && known->link.fastest.lanes))
			record_uptime();
}
