// SPDX-License-Identifier: GPL-2.0
/*
 * The queries that tell where a remote node is, and who. No locks, I/O or clock.
 *
 *   PathRecord         for a GUID: the subnet administrator says at which LID to look
 *   NodeInfo           who is there; for a peer, by directed route
 *   PortInfo           for a peer: its LID
 *   NodeDescription    when the node is new, and now and then
 *
 * From then on, one NodeInfo by LID shows that it is still the same node.
 */
#include <rdma/ib_smi.h>

#include "pma/identity.h"

static int pmactr_ask_smp(const struct pmactr_finder *finder, struct pmactr_query *query, u16 attr,
			  u8 port)
{
	*query = (struct pmactr_query){ IB_MGMT_CLASS_SUBN_LID_ROUTED, port, attr };
	if (finder->way == PMACTR_BY_CABLE) {
		query->mgmt_class = IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE;
		query->exit_port = finder->exit_port;
	}
	return PMACTR_MORE;
}

/*
 * Tell whether the node is counted by its LID alone, because it does not answer SMPs.
 * That never happens to a node that has once given its GUID.
 */
bool pmactr_is_anonymous(const struct pmactr_finder *finder)
{
	return finder->may_be_anonymous && !finder->found.guid && pmactr_is_failing(&finder->smps);
}

/* Note the LID that a reply gives for the node, unless it is no unicast LID. It is not proved. */
bool pmactr_take_lid(struct pmactr_finder *finder, u16 lid)
{
	if (!lid || lid > PMACTR_MAX_LID)
		return false;

	finder->found.lid = lid;
	return true;
}

static int pmactr_located(struct pmactr_finder *finder, struct pmactr_query *query, u16 lid)
{
	if (!pmactr_take_lid(finder, lid))
		return -EHOSTUNREACH;
	return finder->described_at ? 0 : pmactr_ask_smp(finder, query, PMACTR_ATTR_NODE_DESC, 0);
}

static int pmactr_identified(struct pmactr_finder *finder, struct pmactr_query *query,
			     const struct ib_node_info *info)
{
	u64 guid = be64_to_cpu(info->node_guid), port_guid = be64_to_cpu(info->port_guid);
	bool is_switch = info->node_type == RDMA_NODE_IB_SWITCH;
	bool whole_switch = is_switch && finder->way != PMACTR_BY_CABLE;
	struct pmactr_identity *node = &finder->found;
	u8 port = info->local_port_num;

	if (!guid || !info->num_ports || info->num_ports > PMACTR_MAX_PORT ||
	    port > info->num_ports)
		return -EBADMSG;

	if (finder->wanted && finder->wanted != guid && finder->wanted != port_guid)
		return -ESTALE;

	finder->port_guid = port_guid;
	finder->is_switch = is_switch;
	if (guid != node->guid) {
		*node = (struct pmactr_identity){ .guid = guid, .lid = node->lid };
		finder->described_at = 0;
	}

	node->first_port = whole_switch ? 1 : port;
	node->nr_ports = whole_switch ? info->num_ports : 1;
	if (finder->way != PMACTR_BY_CABLE)
		return pmactr_located(finder, query, node->lid);

	/* A switch has one LID, on port 0. */
	return pmactr_ask_smp(finder, query, PMACTR_ATTR_PORT_INFO, is_switch ? 0 : port);
}

/**
 * pmactr_identify_start() - begin to ask who is there
 * @finder: the finder of a remote node
 * @query: receives the first thing to send
 * @now: the time
 *
 * Return: as pmactr_identify_step().
 */
int pmactr_identify_start(struct pmactr_finder *finder, struct pmactr_query *query, ktime_t now)
{
	finder->asked_at = now;
	if (pmactr_is_anonymous(finder) && now < finder->smps.retry_at)
		return 0;
	return pmactr_ask_smp(finder, query, PMACTR_ATTR_NODE_INFO, 0);
}

/**
 * pmactr_identify_step() - take the outcome of a query
 * @finder: the node
 * @query: that query; receives the next
 * @err: 0 if there is a reply
 * @data: the reply's attribute
 * @now: the time
 *
 * Return: PMACTR_MORE to send @query, 0 when @finder->found may be counted, or
 * an errno.
 */
int pmactr_identify_step(struct pmactr_finder *finder, struct pmactr_query *query, int err,
			 const u8 *data, ktime_t now)
{
	if (query->attr == PMACTR_ATTR_NODE_DESC) {
		if (!err)
			memcpy(finder->found.description, data, sizeof(finder->found.description));
		finder->described_at = now;
		return 0;
	}

	/* This host may send no SMPs. A watch that can do without them does so at once. */
	if (err == -EPERM && finder->may_be_anonymous) {
		finder->smps.failures = max_t(unsigned int, finder->smps.failures, PMACTR_TRIES);
		finder->found = (struct pmactr_identity){ .lid = finder->found.lid };
	}

	if (err && err != -ENOMEM)
		pmactr_backoff_fail(&finder->smps, err, now);
	if (err)
		return pmactr_is_anonymous(finder) ? 0 : err;

	if (query->attr == PMACTR_ATTR_NODE_INFO)
		return pmactr_identified(finder, query, (const struct ib_node_info *)data);
	return pmactr_located(finder, query, be16_to_cpu(((struct ib_port_info *)data)->lid));
}

/*
 * Return true if the NodeInfo in @data is that of the same node. If a peer was reached by
 * another port than before, also have it searched for again.
 */
bool pmactr_verify(struct pmactr_finder *finder, const u8 *data)
{
	const struct ib_node_info *info = (const struct ib_node_info *)data;

	if (be64_to_cpu(info->node_guid) != finder->found.guid)
		return false;

	if (finder->way == PMACTR_BY_CABLE && info->local_port_num != finder->found.first_port)
		finder->sure = false;
	return true;
}
