// SPDX-License-Identifier: GPL-2.0
/* Finds a fabric's nodes and cables with libibnetdisc, which needs no pmactr module. */
#include <infiniband/ibnetdisc.h>
#include <infiniband/umad.h>
#include <sys/stat.h>

#include "kernel.h"

#define PORT_STATE_DOWN		1
#define CAP_EXTENDED_SPEEDS	0x4000
#define NO_EXTENDED_SPEEDS	30

/* If the target names no port, make it the one that the diagnostic tools would take. */
char *choose_fabric_port(struct target *target)
{
	const char *device = target->device[0] ? target->device : NULL;
	umad_port_t port;

	if (target->port != NONE)
		return NULL;

	if (!umad_get_port(device, 0, &port)) {
		if (!strcmp(port.link_layer, "InfiniBand") && port.state > PORT_STATE_DOWN) {
			g_strlcpy(target->device, port.ca_name, sizeof(target->device));
			target->port = port.portnum;
		}
		umad_release_port(&port);
	}
	if (target->port == NONE)
		return g_strdup_printf("%s has no InfiniBand port with a link; expected DEV/PORT",
				       device ?: "this host");
	return NULL;
}

static unsigned int field(ibnd_port_t *port, enum MAD_FIELDS name)
{
	return mad_get_field(port->info, 0, name);
}

/* The greatest of the values whose bits are set. */
static unsigned int greatest(unsigned int bits, const unsigned int *values)
{
	unsigned int most = 0;

	for (; *values; values++, bits >>= 1)
		if (bits & 1 && *values > most)
			most = *values;
	return most;
}

/* What a port both supports and enables. A switch keeps its capabilities in port 0. */
static void get_enabled(ibnd_port_t *port, struct cable *cable)
{
	static const unsigned int lanes[] = { 1, 4, 8, 12, 2, 0 };
	static const unsigned int mbps[] = { 2500, 5000, 10000, 14000, 25000, 50000, 100000, 0 };
	ibnd_port_t *caps = port->node->type == IB_NODE_SWITCH ? port->node->ports[0] : port;
	unsigned int speeds = field(port, IB_PORT_LINK_SPEED_ENABLED_F) &
			      field(port, IB_PORT_LINK_SPEED_SUPPORTED_F) & 0x07;
	unsigned int extended = field(port, IB_PORT_LINK_SPEED_EXT_ENABLED_F);

	if (caps && field(caps, IB_PORT_CAPMASK_F) & CAP_EXTENDED_SPEEDS &&
	    extended != NO_EXTENDED_SPEEDS)
		speeds |= (extended & field(port, IB_PORT_LINK_SPEED_EXT_SUPPORTED_F)) << 3;

	cable->far_lane_mbps = greatest(speeds, mbps);
	cable->far_lanes = greatest(field(port, IB_PORT_LINK_WIDTH_ENABLED_F) &
				    field(port, IB_PORT_LINK_WIDTH_SUPPORTED_F), lanes);
}

static enum node_kind kind_of(const ibnd_node_t *node)
{
	return node->type == IB_NODE_SWITCH ? NODE_SWITCH : NODE_ADAPTER;
}

static void add_node(ibnd_node_t *found, void *data)
{
	struct node node = { found->guid, kind_of(found) == NODE_SWITCH, found->smalid };
	struct fabric *fabric = data;
	ibnd_port_t *near, *far;
	struct cable *cable;

	memcpy(node.description, found->nodedesc, DESCRIPTION_SIZE);
	note_node(node.guid, node.description);
	if (node.is_switch)
		*append(&fabric->nodes) = node;

	for (int number = 1; number <= found->numports; number++) {
		near = found->ports[number];
		far = near ? near->remoteport : NULL;
		if (!far)
			continue;

		cable = append(&fabric->cables);
		cable->near = (struct plug){ found->guid, number };
		cable->far = (struct plug){ far->node->guid, far->portnum };
		cable->near_kind = kind_of(found);
		cable->far_kind = kind_of(far->node);
		memcpy(cable->far_description, far->node->nodedesc, DESCRIPTION_SIZE);
		get_enabled(far, cable);
		if (node.is_switch)
			continue;

		node.lid = near->base_lid;
		node.port_guid = near->guid;
		node.far_guid = far->node->guid;
		*append(&fabric->nodes) = node;
	}
}

/*
 * Read a cache file or, if that is NULL, ask the nodes. The library keeps two SMPs in flight,
 * and names each node that does not answer.
 */
char *discover_fabric(struct target through, const char *cache, struct fabric *fabric)
{
	struct ibnd_config config = {};
	struct moment when = this_moment();
	ibnd_fabric_t *found;
	struct stat file;

	if (cache && (access(cache, R_OK) || stat(cache, &file)))
		return g_strdup_printf("%s: %m", cache);
	if (cache)
		when = (struct moment) {
			.wall_ms = file.st_mtim.tv_sec * 1000ULL + file.st_mtim.tv_nsec / 1000000
		};

	found = cache ? ibnd_load_fabric(cache, 0) :
			ibnd_discover_fabric(through.device, through.port, NULL, &config);
	if (!found && cache)
		return g_strdup_printf("%s: not a file that \"ibnetdiscover --cache FILE\" wrote",
				       cache);
	if (!found)
		return g_strdup_printf("%s/%d: cannot scan the fabric; that needs %s",
				       through.device, through.port,
				       "root, the ib_umad module, and a physical function");

	ibnd_iter_nodes(found, add_node, fabric);
	ibnd_destroy_fabric(found);
	for_each(cable, &fabric->cables)
		cable->found = when;
	sort(&fabric->nodes, compare_guids);
	sort(&fabric->cables, compare_plugs);
	return NULL;
}
