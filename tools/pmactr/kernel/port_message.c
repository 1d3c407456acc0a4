// SPDX-License-Identifier: GPL-2.0
/* Reads a message about one port. */
#include <linux/genetlink.h>

#include "netlink.h"

static void get_counter(const struct nlattr *nest, struct port *port)
{
	const struct nlattr *attrs[PMACTR_A_COUNTER_MAX + 1];
	/* Most ports have the same counters, so note which came after each the last time. */
	unsigned int before = port->present ? MAX_COUNTERS - __builtin_clzll(port->present) : 0;
	static __u8 next[MAX_COUNTERS + 1];
	int i;

	parse_nest(nest, attrs, PMACTR_A_COUNTER_MAX);
	i = counter_index(mnl_attr_get_str(attrs[PMACTR_A_COUNTER_NAME]), next[before]);
	/* That happens if another module was loaded between the schema and the dump. */
	if (i == NONE || i >= MAX_COUNTERS)
		return;

	next[before] = i;
	port->present |= 1ULL << i;
	if (attrs[PMACTR_A_COUNTER_LOWER_BOUND])
		port->lower_bound |= 1ULL << i;
	if (attrs[PMACTR_A_COUNTER_SATURATED])
		port->saturated |= 1ULL << i;
	if (attrs[PMACTR_A_COUNTER_RISE_AGE_MS])
		port->risen |= 1ULL << i;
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
	get_string(attrs[PMACTR_A_LINK_BEST_SPEED], link->best.speed, sizeof(link->best.speed));
	link->lanes = get_u32(attrs[PMACTR_A_LINK_LANES]);
	link->mbps = get_u32(attrs[PMACTR_A_LINK_MBPS]);
	link->degraded = attrs[PMACTR_A_LINK_DEGRADED];
	link->best.lanes = get_u32(attrs[PMACTR_A_LINK_BEST_LANES]);
	link->fastest.lanes = get_u32(attrs[PMACTR_A_LINK_FASTEST_LANES]);
	get_string(attrs[PMACTR_A_LINK_FASTEST_SPEED], link->fastest.speed,
		   sizeof(link->fastest.speed));
	link->enabled_lanes = get_u32(attrs[PMACTR_A_LINK_ENABLED_LANES]);
	link->enabled_lane_mbps = get_u32(attrs[PMACTR_A_LINK_ENABLED_MBPS]);
}

static void get_group(const struct nlattr *nest, struct port *port)
{
	const struct nlattr *attrs[PMACTR_A_GROUP_MAX + 1], *attr;
	__u64 before = port->present;
	unsigned int id;

	parse_nest(nest, attrs, PMACTR_A_GROUP_MAX);
	mnl_attr_for_each_nested(attr, nest)
		if (mnl_attr_get_type(attr) == PMACTR_A_GROUP_COUNTER)
			get_counter(attr, port);

	id = get_u32(attrs[PMACTR_A_GROUP_ID]);
	attr = attrs[PMACTR_A_GROUP_FEC_MODE];
	if (id < PMACTR_GROUPS)
		port->groups[id] = (struct group) {
			true, get_u32(attrs[PMACTR_A_GROUP_STATE]),
			attr ? (int)get_u32(attr) : NONE,
			get_u64(attrs[PMACTR_A_GROUP_START_TIME_MS]),
			get_u64(attrs[PMACTR_A_GROUP_AGE_MS]), port->present & ~before
		};
}

static void get_attr(const struct nlattr *attr, struct port *port)
{
	switch (attr_type(attr)) {
	case PMACTR_A_DEVICE:
		get_string(attr, port->id.local.device, DEVICE_SIZE);
		break;
	case PMACTR_A_PORT:
		port->id.local.port = mnl_attr_get_u32(attr);
		break;
	case PMACTR_A_LOCAL_GUID:
		port->id.local_guid = mnl_attr_get_u64(attr);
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
	case PMACTR_A_NO_SMPS:
		port->no_smps = true;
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
	case PMACTR_A_GROUP:
		get_group(attr, port);
		break;
	case PMACTR_A_LID:
		port->id.remote = true;
		port->id.lid = mnl_attr_get_u32(attr);
		break;
	case PMACTR_A_PEER:
		port->id.peer = true;
		break;
	case PMACTR_A_GUID:
		port->id.guid = mnl_attr_get_u64(attr);
		break;
	case PMACTR_A_DESCRIPTION:
		get_string(attr, port->id.description, sizeof(port->id.description));
		break;
	case PMACTR_A_REMOTE_PORT:
		port->id.remote_port = mnl_attr_get_u32(attr);
		break;
	}
}

/* A counter's name is the first of its facts. */
static inline bool is_counter(const struct nlattr *nest, const char *name)
{
	return nest->nla_len > 2 * NLA_HDRLEN + strlen(name) &&
	       !memcmp(nest + 2, name, strlen(name) + 1);
}

/* A loss of the link puts the name of its far end in doubt. */
static bool is_about_sending(const struct nlattr *nest)
{
	return is_counter(nest, "port_xmit_data") || is_counter(nest, "port_xmit_wait") ||
	       is_counter(nest, "link_downed");
}

/* The port must be all zeros before. Most of the work on it is for its counters. */
void parse_port(const struct nlmsghdr *message, bool only_sending, struct port *port)
{
	const void *first = mnl_nlmsg_get_payload_offset(message, GENL_HDRLEN);
	const void *end = mnl_nlmsg_get_payload_tail(message);
	const struct nlattr *attr;

	port->id.remote_port = NONE;
	for (attr = attr_within(first, end); attr; attr = next_attr(attr, end))
		if (!only_sending || attr_type(attr) != PMACTR_A_COUNTER || is_about_sending(attr))
			get_attr(attr, port);
}
