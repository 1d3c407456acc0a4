// SPDX-License-Identifier: GPL-2.0
/* The family's messages, and ports, watches and the schema as their attributes. */
#include "netlink/netlink.h"

static const struct genl_multicast_group pmactr_multicast_groups[] = {
	{ .name = PMACTR_MCGRP_EVENTS },
};

/* family.c adds the requests. */
struct genl_family pmactr_family __ro_after_init = {
	.name = PMACTR_GENL_NAME,
	.version = PMACTR_GENL_VERSION,
	.module = THIS_MODULE,
	.netnsok = true,
	.parallel_ops = true,
	.mcgrps = pmactr_multicast_groups,
	.n_mcgrps = ARRAY_SIZE(pmactr_multicast_groups),
};

/* Begin a message of a dump. Return its header, or NULL if there is no room. */
void *pmactr_message_start(struct sk_buff *skb, struct netlink_callback *cb)
{
	const struct genlmsghdr *request = nlmsg_data(cb->nlh);

	return genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq, &pmactr_family,
			   NLM_F_MULTI, request->cmd);
}

/* End a message and return 0. If @skb was too @full for it, take it back and return -EMSGSIZE. */
int pmactr_message_end(struct sk_buff *skb, void *header, bool full)
{
	if (full) {
		genlmsg_cancel(skb, header);
		return -EMSGSIZE;
	}
	genlmsg_end(skb, header);
	return 0;
}

/* The attribute for padding has the same number in every nest. */
int pmactr_put_u64(struct sk_buff *skb, int type, u64 value)
{
	return nla_put_u64_64bit(skb, type, value, PMACTR_A_PAD);
}

static int pmactr_put_port(struct sk_buff *skb, struct pmactr_port *port)
{
	char name[IB_DEVICE_NAME_MAX];

	return nla_put_string(skb, PMACTR_A_DEVICE, pmactr_dev_name(port->dev, name)) ?:
	       nla_put_u32(skb, PMACTR_A_PORT, port->num);
}

static int pmactr_put_rates(struct sk_buff *skb, int lanes, int speed, struct pmactr_rates rates)
{
	return nla_put_u32(skb, lanes, pmactr_lanes(rates)) ?:
	       nla_put_string(skb, speed, pmactr_speed_name(rates));
}

static int pmactr_put_best(struct sk_buff *skb, struct pmactr_rates best)
{
	return pmactr_put_rates(skb, PMACTR_A_LINK_BEST_LANES, PMACTR_A_LINK_BEST_SPEED, best);
}

int pmactr_put_link(struct sk_buff *skb, const struct pmactr_link *link)
{
	struct nlattr *nest;

	if (!link->state)
		return 0;

	nest = nla_nest_start(skb, PMACTR_A_LINK);
	if (!nest || nla_put_string(skb, PMACTR_A_LINK_STATE, pmactr_link_state_name(link)) ||
	    nla_put_string(skb, PMACTR_A_LINK_PHYS_STATE, pmactr_phys_state_name(link)))
		return -EMSGSIZE;

	if (pmactr_mbps(link->active) &&
	    (pmactr_put_rates(skb, PMACTR_A_LINK_LANES, PMACTR_A_LINK_SPEED, link->active) ||
	     nla_put_u32(skb, PMACTR_A_LINK_MBPS, pmactr_mbps(link->active))))
		return -EMSGSIZE;

	if (pmactr_mbps(link->active) && pmactr_mbps(link->enabled) &&
	    (nla_put_u32(skb, PMACTR_A_LINK_ENABLED_LANES, pmactr_lanes(link->enabled)) ||
	     nla_put_u32(skb, PMACTR_A_LINK_ENABLED_MBPS, pmactr_lane_mbps(link->enabled))))
		return -EMSGSIZE;

	if (pmactr_link_is_degraded(link) &&
	    (nla_put_flag(skb, PMACTR_A_LINK_DEGRADED) ||
	     pmactr_put_best(skb, pmactr_link_best(link))))
		return -EMSGSIZE;

	if (link->state == PMACTR_LINK_DOWN && pmactr_mbps(link->best_seen) &&
	    pmactr_put_best(skb, link->best_seen))
		return -EMSGSIZE;

	if (pmactr_mbps(link->active) < pmactr_mbps(link->best_seen) &&
	    (pmactr_put_rates(skb, PMACTR_A_LINK_FASTEST_LANES, PMACTR_A_LINK_FASTEST_SPEED,
			      link->best_seen) ||
	     nla_put_u32(skb, PMACTR_A_LINK_FASTEST_MBPS, pmactr_mbps(link->best_seen))))
		return -EMSGSIZE;

	nla_nest_end(skb, nest);
	return 0;
}

static int pmactr_put_counter(struct sk_buff *skb, int type, const struct pmactr_tally *tally,
			      unsigned int id, bool saturated, ktime_t now)
{
	struct nlattr *nest = nla_nest_start(skb, type);
	ktime_t rose_at = tally->count[id].rose_at;
	u64 initial = tally->count[id].initial;

	if (!nest ||
	    nla_put_string(skb, PMACTR_A_COUNTER_NAME, tally->group->counters[id].name) ||
	    pmactr_put_u64(skb, PMACTR_A_COUNTER_TOTAL, tally->count[id].total) ||
	    nla_put_u32(skb, PMACTR_A_COUNTER_WIDTH, pmactr_tally_field(tally, id)->width) ||
	    (tally->lower_bound & BIT(id) && nla_put_flag(skb, PMACTR_A_COUNTER_LOWER_BOUND)) ||
	    (saturated && nla_put_flag(skb, PMACTR_A_COUNTER_SATURATED)) ||
	    (initial && pmactr_put_u64(skb, PMACTR_A_COUNTER_INITIAL, initial)) ||
	    (rose_at &&
	     pmactr_put_u64(skb, PMACTR_A_COUNTER_RISE_AGE_MS, ktime_ms_delta(now, rose_at))))
		return -EMSGSIZE;

	nla_nest_end(skb, nest);
	return 0;
}

static int pmactr_put_counters(struct sk_buff *skb, int type, const struct pmactr_tally *tally,
			       bool only_risen, ktime_t now)
{
	unsigned long saturated = pmactr_tally_saturated(tally);
	unsigned long present = pmactr_tally_present(tally);
	unsigned int id;

	for_each_set_bit(id, &present, PMACTR_MAX_COUNTERS) {
		const struct pmactr_count *count = &tally->count[id];

		if (only_risen && !count->rose_at && !(saturated & BIT(id)) &&
		    !(count->initial && tally->group->counters[id].kind == PMACTR_KIND_ERROR))
			continue;
		if (pmactr_put_counter(skb, type, tally, id, saturated & BIT(id), now))
			return -EMSGSIZE;
	}
	return 0;
}

static int pmactr_put_group(struct sk_buff *skb, const struct pmactr_row *row, unsigned int group,
			    ktime_t now)
{
	struct nlattr *nest = nla_nest_start(skb, PMACTR_A_GROUP);
	const struct pmactr_tally *tally = row->tally[group];

	if (!nest || nla_put_u32(skb, PMACTR_A_GROUP_ID, group - PMACTR_DETAILS) ||
	    nla_put_u32(skb, PMACTR_A_GROUP_STATE, row->group_state[group]))
		return -EMSGSIZE;

	if (tally && tally->fec_mode >= 0 &&
	    nla_put_u32(skb, PMACTR_A_GROUP_FEC_MODE, tally->fec_mode))
		return -EMSGSIZE;

	if (tally && pmactr_tally_present(tally) &&
	    (pmactr_put_u64(skb, PMACTR_A_GROUP_START_TIME_MS, tally->start_time_ms) ||
	     pmactr_put_u64(skb, PMACTR_A_GROUP_AGE_MS,
			    ktime_ms_delta(now, pmactr_tally_oldest(tally))) ||
	     pmactr_put_counters(skb, PMACTR_A_GROUP_COUNTER, tally, false, now)))
		return -EMSGSIZE;

	nla_nest_end(skb, nest);
	return 0;
}

int pmactr_put_node(struct sk_buff *skb, const struct pmactr_identity *node, bool peer,
		    u8 remote_port)
{
	if (nla_put_u32(skb, PMACTR_A_LID, node->lid) ||
	    (peer && nla_put_flag(skb, PMACTR_A_PEER)) ||
	    (remote_port != PMACTR_NO_PORT && nla_put_u32(skb, PMACTR_A_REMOTE_PORT, remote_port)))
		return -EMSGSIZE;

	if (node->guid &&
	    (pmactr_put_u64(skb, PMACTR_A_GUID, node->guid) ||
	     nla_put(skb, PMACTR_A_DESCRIPTION,
		     strnlen(node->description, sizeof(node->description)), node->description)))
		return -EMSGSIZE;
	return 0;
}

/* Say which port a row is about, and in which unit it counts data. */
static int pmactr_put_subject(struct sk_buff *skb, struct pmactr_port *port,
			      const struct pmactr_row *row)
{
	struct ib_device *ibdev = port->dev->ibdev;
	bool opa = rdma_cap_opa_mad(ibdev, port->num);

	if (pmactr_put_port(skb, port) ||
	    (port->dev->guid && pmactr_put_u64(skb, PMACTR_A_LOCAL_GUID, port->dev->guid)) ||
	    nla_put_u32(skb, PMACTR_A_DATA_OCTETS, opa ? PMACTR_FLIT_OCTETS : PMACTR_WORD_OCTETS))
		return -EMSGSIZE;

	if (row->node)
		return pmactr_put_node(skb, row->node, row->peer, row->remote_port);
	if (!rdma_protocol_ib(ibdev, port->num) || opa)
		return 0;
	if (!port->agent.smi && nla_put_flag(skb, PMACTR_A_NO_SMPS))
		return -EMSGSIZE;
	return nla_put_flag(skb, PMACTR_A_INFINIBAND);
}

/**
 * pmactr_put_row() - describe a local or remote port, without sleeping
 * @skb: the message
 * @port: the local port that it is, or is behind
 * @row: what is known of it
 * @only_risen: leave out the standard counters that have not risen, filled up or had errors
 *
 * Return: 0 or -EMSGSIZE.
 */
int pmactr_put_row(struct sk_buff *skb, struct pmactr_port *port, const struct pmactr_row *row,
		   bool only_risen)
{
	unsigned long optional = row->groups & ~BIT(PMACTR_STANDARD);
	const struct pmactr_tally *tally = row->tally[PMACTR_STANDARD];
	ktime_t now = ktime_get();
	unsigned int group;

	if (pmactr_put_subject(skb, port, row) || nla_put_u32(skb, PMACTR_A_STATE, row->state) ||
	    pmactr_put_u64(skb, PMACTR_A_AGE_MS, ktime_ms_delta(now, row->oldest)) ||
	    (row->direct && nla_put_flag(skb, PMACTR_A_DIRECT)) || pmactr_put_link(skb, &row->link))
		return -EMSGSIZE;

	if (tally && tally->start_time_ms &&
	    pmactr_put_u64(skb, PMACTR_A_START_TIME_MS, tally->start_time_ms))
		return -EMSGSIZE;
	if (tally && pmactr_put_counters(skb, PMACTR_A_COUNTER, tally, only_risen, now))
		return -EMSGSIZE;

	for_each_set_bit(group, &optional, PMACTR_ALL_GROUPS)
		if (pmactr_put_group(skb, row, group, now))
			return -EMSGSIZE;
	return 0;
}

static int pmactr_put_port_set(struct sk_buff *skb, int type, const unsigned long *ports)
{
	u8 bytes[PMACTR_PORT_SET_SIZE];
	unsigned int i;

	if (bitmap_empty(ports, PMACTR_PORT_SET_BITS))
		return 0;

	for (i = 0; i < sizeof(bytes); i++)
		bytes[i] = bitmap_get_value8(ports, 8 * i);
	return nla_put(skb, type, sizeof(bytes), bytes);
}

int pmactr_put_watch(struct sk_buff *skb, struct pmactr_port *port,
		     const struct pmactr_selection *selection, enum pmactr_state state)
{
	bool peer = selection->way == PMACTR_BY_CABLE;

	if (pmactr_put_port(skb, port) ||
	    (selection->all && nla_put_flag(skb, peer ? PMACTR_A_PEER : PMACTR_A_ALL_PORTS)) ||
	    (selection->lid && nla_put_u32(skb, PMACTR_A_LID, selection->lid)) ||
	    (selection->guid && pmactr_put_u64(skb, PMACTR_A_GUID, selection->guid)) ||
	    (selection->interval_ms &&
	     nla_put_u32(skb, PMACTR_A_INTERVAL_MS, selection->interval_ms)) ||
	    (selection->groups &&
	     nla_put_u32(skb, PMACTR_A_GROUPS, selection->groups >> PMACTR_DETAILS)) ||
	    (selection->sl && nla_put_u32(skb, PMACTR_A_SL, selection->sl)))
		return -EMSGSIZE;

	if (nla_put_u32(skb, PMACTR_A_STATE, state) ||
	    (selection->clear_all && nla_put_flag(skb, PMACTR_A_CLEAR)) ||
	    pmactr_put_port_set(skb, PMACTR_A_PORTS, selection->ports) ||
	    pmactr_put_port_set(skb, PMACTR_A_CLEAR_PORTS, selection->clear))
		return -EMSGSIZE;
	return 0;
}

static int pmactr_put_definition(struct sk_buff *skb, const struct pmactr_counter *counter)
{
	struct nlattr *nest = nla_nest_start(skb, PMACTR_A_COUNTER);

	if (!nest ||
	    nla_put_string(skb, PMACTR_A_COUNTER_NAME, counter->name) ||
	    nla_put_u32(skb, PMACTR_A_COUNTER_KIND, counter->kind) ||
	    nla_put_u32(skb, PMACTR_A_COUNTER_UNIT, counter->unit) ||
	    (counter->parent &&
	     nla_put_string(skb, PMACTR_A_COUNTER_PARENT, counter->parent->name)))
		return -EMSGSIZE;

	nla_nest_end(skb, nest);
	return 0;
}

static int pmactr_put_schema(struct sk_buff *skb)
{
	unsigned int i;

	for (i = 0; i < PMACTR_ALL_COUNTERS; i++)
		if (pmactr_put_definition(skb, &pmactr_counters[i]))
			return -EMSGSIZE;

	for (i = 0; pmactr_state_name(i); i++)
		if (nla_put_string(skb, PMACTR_A_STATE_NAME, pmactr_state_name(i)))
			return -EMSGSIZE;
	return 0;
}

int pmactr_schema_get(struct sk_buff *skb, struct genl_info *info)
{
	struct sk_buff *reply = genlmsg_new(PMACTR_LARGE_MESSAGE, GFP_KERNEL);
	void *header;

	if (!reply)
		return -ENOMEM;

	header = genlmsg_put_reply(reply, info, &pmactr_family, 0, PMACTR_CMD_SCHEMA_GET);
	if (!pmactr_message_end(reply, header, !header || pmactr_put_schema(reply)))
		return genlmsg_reply(reply, info);

	nlmsg_free(reply);
	return -EMSGSIZE;
}
