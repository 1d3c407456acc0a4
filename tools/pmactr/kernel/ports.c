// SPDX-License-Identifier: GPL-2.0
/* Fetches the module's ports. */
#include <err.h>
#include <linux/genetlink.h>
#include <stdio.h>
#include <stdlib.h>

#include "absent.h"
#include "base/array.h"
#include "netlink.h"
#include "ports.h"
#include "schema.h"

static void get_counter(const struct nlattr *nest, struct port *port)
{
	const struct nlattr *attrs[PMACTR_A_COUNTER_MAX + 1];
	/* Counters come in the schema's order, so this one is most likely the next. */
	unsigned int next = port->present ? MAX_COUNTERS - __builtin_clz(port->present) : 0;
	int i;

	parse_nest(nest, attrs, PMACTR_A_COUNTER_MAX);
	i = counter_index(mnl_attr_get_str(attrs[PMACTR_A_COUNTER_NAME]), next);
	/* Only if another module was loaded between the schema and the dump. */
	if (i == NONE)
		return;

	port->present |= 1U << i;
	if (attrs[PMACTR_A_COUNTER_LOWER_BOUND])
		port->lower_bound |= 1U << i;
	if (attrs[PMACTR_A_COUNTER_SATURATED])
		port->saturated |= 1U << i;
	if (attrs[PMACTR_A_COUNTER_RISE_AGE_MS])
		port->risen |= 1U << i;
	port->rise_age_ms[i] = get_u64(attrs[PMACTR_A_COUNTER_RISE_AGE_MS]);
	port->initial[i] = get_u64(attrs[PMACTR_A_COUNTER_INITIAL]);
	port->totals[i] = mnl_attr_get_u64(attrs[PMACTR_A_COUNTER_TOTAL]);
	port->widths[i] = mnl_attr_get_u32(attrs[PMACTR_A_COUNTER_WIDTH]);
}

static void get_link(const struct nlattr *nest, struct link *link)
{
	const struct nlattr *attrs[PMACTR_A_LINK_MAX + 1];

	parse_nest(nest, attrs, PMACTR_A_LINK_MAX);
	get_string(attrs[PMACTR_A_LINK_STATE], link->state, sizeof(link->state));
	get_string(attrs[PMACTR_A_LINK_PHYS_STATE], link->phys_state, sizeof(link->phys_state));
	get_string(attrs[PMACTR_A_LINK_SPEED], link->speed, sizeof(link->speed));
	get_string(attrs[PMACTR_A_LINK_BEST_SPEED], link->best_speed, sizeof(link->best_speed));
	link->lanes = get_u32(attrs[PMACTR_A_LINK_LANES]);
	link->mbps = get_u32(attrs[PMACTR_A_LINK_MBPS]);
	link->degraded = attrs[PMACTR_A_LINK_DEGRADED];
	link->best_lanes = get_u32(attrs[PMACTR_A_LINK_BEST_LANES]);
	link->enabled_lanes = get_u32(attrs[PMACTR_A_LINK_ENABLED_LANES]);
	link->enabled_lane_mbps = get_u32(attrs[PMACTR_A_LINK_ENABLED_MBPS]);
}

static int got_attr(const struct nlattr *attr, void *data)
{
	struct port *port = data;

	switch (mnl_attr_get_type(attr)) {
	case PMACTR_A_DEVICE:
		get_string(attr, port->local.device, DEVICE_SIZE);
		break;
	case PMACTR_A_PORT:
		port->local.port = mnl_attr_get_u32(attr);
		break;
	case PMACTR_A_STATE:
		port->state = mnl_attr_get_u32(attr);
		break;
	case PMACTR_A_AGE_MS:
		port->age_ms = mnl_attr_get_u64(attr);
		break;
	case PMACTR_A_DIRECT:
		port->direct = true;
		break;
	case PMACTR_A_INFINIBAND:
		port->infiniband = true;
		break;
	case PMACTR_A_START_TIME_MS:
		port->start_time_ms = mnl_attr_get_u64(attr);
		break;
	case PMACTR_A_LINK:
		get_link(attr, &port->link);
		break;
	case PMACTR_A_DATA_OCTETS:
		port->data_octets = mnl_attr_get_u32(attr);
		break;
	case PMACTR_A_COUNTER:
		get_counter(attr, port);
		break;
	case PMACTR_A_LID:
		port->remote = true;
		port->lid = mnl_attr_get_u32(attr);
		break;
	case PMACTR_A_PEER:
		port->peer = true;
		break;
	case PMACTR_A_GUID:
		port->guid = mnl_attr_get_u64(attr);
		break;
	case PMACTR_A_DESCRIPTION:
		get_string(attr, port->description, sizeof(port->description));
		break;
	case PMACTR_A_REMOTE_PORT:
		port->remote_port = mnl_attr_get_u32(attr);
		break;
	}
	return MNL_CB_OK;
}

/* Into a port that is all zeros. */
void parse_port(const struct nlmsghdr *message, struct port *port)
{
	port->remote_port = NONE;
	mnl_attr_parse(message, GENL_HDRLEN, got_attr, port);
}

static int got_port(const struct nlmsghdr *message, void *data)
{
	parse_port(message, append((struct ports *)data));
	return MNL_CB_OK;
}

/* Returns them in order, each once. Exits on an error. */
struct ports fetch_ports(const struct target *target)
{
	struct ports ports = {};
	size_t i, kept = 0;

	fetch_schema();
	dump(PMACTR_CMD_PORT_GET, target, got_port, &ports);
	if (!ports.count && target->device[0])
		errx(EXIT_FAILURE, "%s: " NO_AGENT, target_text(target));
	if (!ports.count)
		return ports;

	/* A node that changes its LID in the middle of a dump can be in it twice. */
	qsort(ports.at, ports.count, sizeof(*ports.at), compare_ports);
	for (i = 0; i < ports.count; i++) {
		if (!kept || compare_ports(&ports.at[kept - 1], &ports.at[i]))
			ports.at[kept++] = ports.at[i];
		else if (ports.at[i].age_ms < ports.at[kept - 1].age_ms)
			ports.at[kept - 1] = ports.at[i];
	}
	ports.count = kept;
	return ports;
}
