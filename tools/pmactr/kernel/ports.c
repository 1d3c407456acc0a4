// SPDX-License-Identifier: GPL-2.0
/* Fetches the selected ports. The module leaves out what it can; the rest is left out here. */
#include <err.h>
#include <errno.h>
#include <stdlib.h>

#include "absent.h"
#include "base/array.h"
#include "base/clock.h"
#include "base/format.h"
#include "netlink.h"
#include "port_message.h"
#include "ports.h"
#include "schema.h"
#include "sysfs.h"

/* If a name matches more nodes, one dump of all is cheaper than a dump of each. */
#define MAX_SINGLE_NODES	64

#define FRESH_WAIT_SECONDS	3
#define FRESH_POLL_MS		100

struct walk {
	const struct selection *selection;
	port_cb_t callback;
	void *data;
	size_t count;
};

struct guids {
	__u64 *at;
	size_t count;
};

static int got_port(const struct nlmsghdr *message, void *data)
{
	struct walk *walk = data;
	struct port port = {};

	parse_port(message, &port);
	if (selects(walk->selection, &port.id)) {
		walk->count++;
		walk->callback(&port, walk->data);
	}
	return MNL_CB_OK;
}

static void put_filter(struct nlmsghdr *message, const struct selection *selection, __u64 guid,
		       bool only_nodes)
{
	struct nlattr *nest = mnl_attr_nest_start(message, PMACTR_A_FILTER);

	put_flag(message, PMACTR_A_PEER, selection->peer || selection->own_cables);
	put_flag(message, PMACTR_A_NODES, only_nodes);
	put_ports(message, PMACTR_A_PORTS, &selection->ports);
	if (selection->lid)
		mnl_attr_put_u32(message, PMACTR_A_LID, selection->lid);
	if (guid)
		mnl_attr_put_u64(message, PMACTR_A_GUID, guid);

	mnl_attr_nest_end(message, nest);
	if (!mnl_attr_get_payload_len(nest))
		mnl_attr_nest_cancel(message, nest);
}

static void dump_ports(struct walk *walk, __u64 guid, bool only_nodes)
{
	const struct selection *selection = walk->selection;
	const struct target *target = &selection->target;
	struct nlmsghdr *message = request_start(PMACTR_CMD_PORT_GET, NLM_F_DUMP, target);
	const char *failure;

	put_flag(message, PMACTR_A_LOCAL, selection->local);
	put_filter(message, selection, guid, only_nodes);
	put_flag(message, PMACTR_A_WITH_GROUPS, true);
	put_flag(message, PMACTR_A_ONLY_RISEN, selection->only_risen);
	failure = request_send(got_port, walk);
	if (failure && request_errno() == ENODEV && target->port == NONE && selection->syntax &&
	    !device_exists(target->device))
		failure = format("%s; expected: %s", failure, selection->syntax);
	if (failure)
		errx(EXIT_FAILURE, "%s%s%s", target_text(target), target->device[0] ? ": " : "",
		     failure);
}

static void note_guid(struct port *port, void *data)
{
	struct guids *guids = data;
	const __u64 *guid;

	if (guids->count > MAX_SINGLE_NODES)
		return;
	for_each(guid, guids)
		if (*guid == port->id.guid)
			return;
	*append(guids) = port->id.guid;
}

/* The module knows nothing of the site's names. So it is asked first which nodes it has. */
static void dump_by_name(struct walk *walk)
{
	struct guids guids = {};
	const __u64 *guid;
	bool singly;

	dump_ports(&(struct walk){ walk->selection, note_guid, &guids }, 0, true);
	singly = guids.count <= MAX_SINGLE_NODES;
	for_each(guid, &guids)
		singly &= *guid != 0;

	if (singly)
		for_each(guid, &guids)
			dump_ports(walk, *guid, false);
	else
		dump_ports(walk, 0, false);
	free(guids.at);
}

/* In no order. A node that changes its LID in the middle of a dump can be in it twice. */
size_t walk_any_ports(const struct selection *selection, port_cb_t callback, void *data)
{
	struct walk walk = { selection, callback, data };

	fetch_schema();
	if (selection->name)
		dump_by_name(&walk);
	else
		dump_ports(&walk, selection->guid, false);
	return walk.count;
}

void walk_ports(const struct selection *selection, port_cb_t callback, void *data)
{
	if (walk_any_ports(selection, callback, data))
		return;

	if (names_node(selection) || has_ports(&selection->ports))
		errx(EXIT_FAILURE, "no counted port matches; see \"pmactr watch list\"");
	if (selection->target.device[0])
		errx(EXIT_FAILURE, "%s: " NO_AGENT, target_text(&selection->target));
}

static void keep_port(struct port *port, void *ports)
{
	*append((struct ports *)ports) = *port;
}

/* In order, each once. */
struct ports fetch_ports(const struct selection *selection)
{
	struct ports ports = {};
	size_t i, kept = 0;

	walk_ports(selection, keep_port, &ports);
	sort(&ports, compare_ports);
	for (i = 0; i < ports.count; i++) {
		if (!kept || compare_ports(&ports.at[kept - 1], &ports.at[i]))
			kept++;
		else if (ports.at[i].age_ms >= ports.at[kept - 1].age_ms)
			continue;
		if (kept - 1 != i)
			ports.at[kept - 1] = ports.at[i];
	}
	ports.count = kept;
	return ports;
}

static bool are_younger(const struct ports *ports, double seconds)
{
	const struct port *port;

	for_each(port, ports)
		if (port->id.remote && !is_stale(port) && port->age_ms > 1000 * seconds)
			return false;
	return true;
}

/* Remote ports are read at the module's pace. Wait a little for their next reading. */
struct ports fetch_fresh_ports(const struct selection *selection)
{
	double began_at = now(), waited = 0;
	struct ports ports = fetch_ports(selection);

	while (!are_younger(&ports, waited) && now() - began_at < FRESH_WAIT_SECONDS) {
		free(ports.at);
		pause_ms(FRESH_POLL_MS);
		waited = now() - began_at;
		ports = fetch_ports(selection);
	}
	return ports;
}
