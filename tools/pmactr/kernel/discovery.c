// SPDX-License-Identifier: GPL-2.0
/* Finds a fabric's nodes and cables with libibnetdisc, which needs no pmactr module. */
#include <err.h>
#include <infiniband/ibnetdisc.h>
#include <infiniband/umad.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "discovery.h"

#define PORT_STATE_DOWN		1
#define CAP_EXTENDED_SPEEDS	0x4000
#define NO_EXTENDED_SPEEDS	30

/* The port that was named, or else the one that the diagnostic tools would take. */
struct target choose_fabric_port(const struct target *wanted)
{
	struct target target = {};
	umad_port_t port;

	if (wanted->port != NONE)
		return *wanted;

	if (umad_get_port(wanted->device[0] ? wanted->device : NULL, 0, &port) ||
	    strcmp(port.link_layer, "InfiniBand") || port.state <= PORT_STATE_DOWN)
		errx(EXIT_FAILURE, "%s has no InfiniBand port with a link; expected DEV/PORT",
		     wanted->device[0] ? target_text(wanted) : "this host");

	snprintf(target.device, sizeof(target.device), "%s", port.ca_name);
	target.port = port.portnum;
	umad_release_port(&port);
	return target;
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

static void add_node(ibnd_node_t *found, void *data)
{
	struct fabric *fabric = data;
	struct node *node = append(&fabric->nodes);
	struct cable *cable;
	ibnd_port_t *far;
	int number;

	*node = (struct node){ found->guid, found->type == IB_NODE_SWITCH, found->smalid };
	memcpy(node->description, found->nodedesc, DESCRIPTION_SIZE);

	for (number = 1; number <= found->numports; number++) {
		far = found->ports[number] ? found->ports[number]->remoteport : NULL;
		if (!far)
			continue;

		cable = append(&fabric->cables);
		cable->near = (struct plug){ found->guid, number };
		cable->far = (struct plug){ far->node->guid, far->portnum };
		memcpy(cable->far_description, far->node->nodedesc, DESCRIPTION_SIZE);
		get_enabled(far, cable);
	}
}

static ibnd_fabric_t *load_cache(const char *cache)
{
	ibnd_fabric_t *found;

	if (access(cache, R_OK))
		err(EXIT_FAILURE, "%s", cache);
	found = ibnd_load_fabric(cache, 0);
	if (!found)
		errx(EXIT_FAILURE, "%s: not a file that \"ibnetdiscover --cache FILE\" wrote",
		     cache);
	return found;
}

/* With the library's two SMPs in flight. It names each node that does not answer. */
static ibnd_fabric_t *ask_nodes(struct target through)
{
	struct ibnd_config config = {};
	ibnd_fabric_t *found = ibnd_discover_fabric(through.device, through.port, NULL, &config);

	if (!found)
		errx(EXIT_FAILURE, "%s: cannot scan the fabric; that needs %s",
		     target_text(&through), "root, the ib_umad module, and a physical function");
	return found;
}

/* From a cache file or, if that is NULL, by asking the nodes. */
struct fabric discover_fabric(const struct target *through, const char *cache)
{
	ibnd_fabric_t *found = cache ? load_cache(cache) : ask_nodes(*through);
	struct fabric fabric = {};

	ibnd_iter_nodes(found, add_node, &fabric);
	ibnd_destroy_fabric(found);
	sort(&fabric.nodes, compare_guids);
	sort(&fabric.cables, compare_plugs);
	return fabric;
}
