// SPDX-License-Identifier: GPL-2.0
/* Fetches the selected ports. The module leaves out what it can; the rest is left out here. */
#include "netlink.h"

/* If a name matches more nodes, one dump of all is cheaper than a dump of each. */
#define MAX_SINGLE_NODES	64

struct walk {
	const struct selection *selection;
	port_cb_t callback;
	void *data;
	size_t count;
};

DEFINE_ARRAY_TYPE(guids, __u64);

static int got_port(const struct nlmsghdr *message, void *data)
{
	struct walk *walk = data;
	struct port port = {};

	parse_port(message, walk->selection->only_sending, &port);
	note_node(port.id.guid, port.id.description);
	if (selects(walk->selection, &port.id)) {
		walk->count++;
		if (walk->callback)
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

static char *dump_ports(struct walk *walk, __u64 guid, bool only_nodes)
{
	g_autofree char *problem = NULL;
	const struct selection *selection = walk->selection;
	const struct target *target = &selection->target;
	struct nlmsghdr *message = request_start(PMACTR_CMD_PORT_GET, NLM_F_DUMP, target);

	put_flag(message, PMACTR_A_LOCAL, selection->local);
	put_filter(message, selection, guid, only_nodes);
	put_flag(message, PMACTR_A_ONLY_RISEN, selection->only_risen);
	problem = request_send(got_port, walk);
	if (problem && request_errno() == ENODEV && target->port == NONE && selection->syntax &&
	    !device_exists(target->device))
		return g_strdup_printf("%s; expected: %s", problem, selection->syntax);
	return g_steal_pointer(&problem);
}

static void note_guid(struct port *port, void *data)
{
	struct guids *guids = data;

	if (guids->count <= MAX_SINGLE_NODES && !find_in(guid, guids, *guid == port->id.guid))
		*append(guids) = port->id.guid;
}

/* The module knows nothing of the site's names. So it is asked first which nodes it has. */
static char *dump_by_name(struct walk *walk)
{
	g_autofree struct guids guids = {};
	char *problem = dump_ports(&(struct walk){ walk->selection, note_guid, &guids }, 0, true);

	if (guids.count > MAX_SINGLE_NODES || find_in(guid, &guids, !*guid))
		return problem ?: dump_ports(walk, 0, false);

	for_each(guid, &guids)
		problem = problem ?: dump_ports(walk, *guid, false);
	return problem;
}

/* The ports come in no order. A node that changes its LID meanwhile can come twice. */
static char *walk_selected(struct walk *walk)
{
	/* Without the map, a name would select only some of its nodes. */
	if (walk->selection->name)
		return fetch_schema() ?: load_node_names() ?: dump_by_name(walk);
	return fetch_schema() ?: dump_ports(walk, walk->selection->guid, false);
}

char *walk_any_ports(const struct selection *selection, port_cb_t callback, void *data)
{
	return walk_selected(&(struct walk){ selection, callback, data });
}

char *walk_ports(const struct selection *selection, port_cb_t callback, void *data)
{
	g_autofree char *target = target_text(&selection->target);
	struct walk walk = { selection, callback, data };
	char *problem = walk_selected(&walk);

	if (problem || walk.count)
		return problem;
	if (names_node(selection) || has_ports(&selection->ports))
		return g_strdup("no counted port matches; see \"pmactr watch list\"");
	return *target ? g_strdup_printf("%s: " NO_AGENT, target) : NULL;
}
