// SPDX-License-Identifier: GPL-2.0
/* What the module cannot tell of the host's ports: those it does not count, and those that went. */
#include "judge.h"

static bool is_wanted(const struct survey *survey, const struct port_id *id)
{
	return survey->asks & ASK_BOTH_ENDS || selects(&survey->selection, id);
}

static struct end *find_end(const struct ends *ends, const struct port_id *id)
{
	return find_in(end, ends, is_same_port(&end->id, id));
}

static void add_local_facts(struct end *end, const struct local_port *port)
{
	end->local = port;
	end->ignored = is_internal(port);
	if (port->uplink)
		end->link = read_link(port);
	end->netdevs = find_netdevs(port);
	end->link.ethernet = !port->infiniband;
	if (end->link.lanes)
		end->link.netdev_mbps = netdev_mbps(&end->netdevs);
}

static void add_uncounted_ends(struct survey *survey)
{
	const struct ends counted = survey->ends;
	struct end *end;

	for_each(port, &survey->local_ports) {
		end = search_first(&((struct ends){ survey->ends.at, counted.count }), port,
				   compare_ports);
		if (!end) {
			/* A function that was made for a guest or a pod is their concern. */
			if (!is_wanted(survey, &port->id) || port->is_function ||
			    (!survey->no_module && is_left_out(&port->id.local)))
				continue;

			end = add_end(survey, &port->id);
			end->infiniband = port->infiniband;
			end->link = read_link(port);
			end->lacks_errors = true;
			if (!end->link.state[0])
				end->state = PMACTR_STATE_PROBING;
		}
		add_local_facts(end, port);
	}
}

/* An adapter takes its watches with it, and the recorder may not have seen its peer. */
static void note_logged_peer(const struct events *log, const struct event *removal,
			     struct known_port *known)
{
	for (const struct event *event = log->at; event < removal; event++) {
		struct port_id near = local_id(&event->port);

		if (event->port.peer && event->port.guid && event->port.remote_port != NONE &&
		    is_same_port(&near, &removal->port))
			known->far = event->port;
	}
}

/* Without a recorder, the module's log still tells which adapters went in this boot. */
static void note_removed_ports(struct survey *survey)
{
	struct known_port *known;

	for_each(event, module_log(survey)) {
		struct local_port port = { event->port };

		if (event->type != PMACTR_EVENT_REMOVED || !event->bus[0])
			continue;

		/* Its slot may be known by the card that came after it. */
		snprintf(port.bus_path, BUS_PATH_SIZE, "bus/pci/devices/%s", event->bus);
		known = place_of_port(&survey->known_ports, &(struct local_ports){}, &port);
		if (!known) {
			known = append(&survey->known_ports);
			known->port = port;
		}
		known->found_at = MAX(known->found_at, event->made_at);
		note_logged_peer(&survey->log, event, known);
	}
}

static bool is_missing(const struct survey *survey, const struct known_port *known)
{
	const struct local_ports *present = &survey->local_ports;

	return known->port.bus_path[0] &&
	       !find_in(one, present, place_of_port(&survey->known_ports, present, one) == known) &&
	       !find_end(&survey->ends, &known->port.id) && !is_elsewhere(&known->port, present);
}

static void add_missing_end(struct survey *survey, const struct known_port *known)
{
	struct port_id id = known->port.id;
	struct end *end;

	/* Names are handed out in turn, so another adapter may have this one's by now. */
	if (device_exists(id.local.device))
		g_strlcpy(id.local.device, bus_address(&known->port), DEVICE_SIZE);

	end = add_end(survey, &id);
	end->missing = true;
	end->known = known;
	end->infiniband = known->port.infiniband;
	end->retired = end->ack && end->ack->missing && end->ack->at >= known->found_at;
}

/* A period may be about a card or a far end that has been replaced since. */
static void add_former_end(const struct port_id *former, void *data)
{
	struct survey *survey = data;
	struct port_id id = *former;
	struct end *end;

	if (!port_key(&id).guid || !selects(&survey->selection, &id) ||
	    find_end(&survey->ends, &id))
		return;

	id.peer = false;
	if (!id.remote && device_exists(id.local.device))
		snprintf(id.local.device, DEVICE_SIZE, "0x%016llx", id.local_guid);
	end = add_end(survey, &id);
	end->missing = true;
	end->retired = true;
}

static bool has_rises(struct survey *survey, const struct port_id *id)
{
	struct end end = { *id, .question = { survey->period.since, FAR_AHEAD } };

	build_timeline(survey, &end);
	free_end(&end, NULL);
	return end.timeline.rises.count;
}

/* The errors of a far end stay with the cable while that end is not watched, or not found. */
static void add_remembered_peer(struct survey *survey, const struct known_port *known)
{
	const struct end *near = find_end(&survey->ends, &known->port.id);
	struct port_id id = known->far;
	struct end *peer = NULL;

	if (!near || near->retired || !id.remote || find_end(&survey->ends, &id))
		return;

	id.local = near->id.local;
	for_each(end, &survey->ends)
		if (end->id.peer && is_same_route(&end->id, &id))
			peer = end;
	if ((peer && peer->id.guid) || !is_wanted(survey, &id) || !has_rises(survey, &id))
		return;

	if (peer)
		peer->id = id;
	else
		add_end(survey, &id);
}

/* The ends must be in order before, and are not afterwards. */
void add_host_ends(struct survey *survey)
{
	bool only_rates = survey->asks & ASK_ONLY_RATES;

	forget_other_host(&survey->known_ports, &survey->local_ports);
	add_uncounted_ends(survey);
	if (!only_rates)
		note_removed_ports(survey);

	for_each(end, &survey->ends)
		if (end->local)
			end->known = place_of_port(&survey->known_ports, &survey->local_ports,
						   end->local);
	if (only_rates)
		return;

	for_each(known, &survey->known_ports) {
		if (is_missing(survey, known))
			add_missing_end(survey, known);
		add_remembered_peer(survey, known);
	}
	if (!survey->period.since_text && !survey->period.until_text)
		return;

	walk_own_ports(add_former_end, survey);
	for_each(known, &survey->known_ports)
		if (known->port.bus_path[0])
			add_former_end(&known->port.id, survey);
}

/* What an Ethernet port's PMA says of errors is not about its cable, so its zeros prove nothing. */
static bool counts_damage(const struct samples *samples)
{
	return find_in(sample, samples, sample->is_damage);
}

/* Read the adapter's PCIe link, and the counters that the module does not keep. */
void read_adapter(struct survey *survey, struct end *end)
{
	enum depth depth = survey->asks & ASK_FRESH || survey->mark.count ? SAMPLE_ALL :
			   survey->asks & ASK_TOTALS || has_period(survey) ? SAMPLE_FIGURES :
									     SAMPLE_ERRORS;

	end->samples = sample_port(end->local, &end->netdevs, depth, !end->uncounted);
	for_each(sample, &end->samples)
		survey->has_waited |= sample->value && !survey->mark.count &&
				      g_str_has_prefix(counters[sample->counter].name, "pauses_");
	if (end->link.ethernet)
		end->lacks_errors = !counts_damage(&end->samples);
	end->bus = worst_bus_link(end->local);
}
