// SPDX-License-Identifier: GPL-2.0
/*
 * Choosing between a local port's two transports. No locks, I/O or clock.
 *
 * The MAD agent is preferred, since it reaches the real PMA. If it has never got an answer,
 * the port falls back to the driver. On mlx5 those are different PMAs, whose traffic counters
 * must not be mixed, so the first reading of counters makes the choice final.
 *
 * Apart from that, the driver stands in for the agent while the link is down.
 */
#include <rdma/ib_user_ioctl_verbs.h>

#include "pma/transport.h"

static void pmactr_use_pma(struct pmactr_transport *transport, struct pmactr_node *node,
			   bool stand_in, ktime_t now)
{
	bool direct = transport->direct || stand_in;

	node->pma = (struct pmactr_pma) {
		.direct = direct,
		.stand_in = stand_in,
		.driver = direct ? transport->driver : RDMA_DRIVER_UNKNOWN,
	};
	transport->answered = false;
	node->schedule.failing = false;
	pmactr_node_event(node, now);
}

static void pmactr_use_transport(struct pmactr_transport *transport, struct pmactr_node *node,
				 bool direct, ktime_t now)
{
	transport->direct = direct;
	pmactr_use_pma(transport, node, false, now);
}

/**
 * pmactr_transport_init() - start with the better transport
 * @transport: receives the state
 * @node: the port's node, which is new
 * @driver: enum rdma_driver_id
 * @agent: the MAD agent may be used
 * @direct: process_mad() may be used; at least one of the two is true
 * @now: the time
 */
void pmactr_transport_init(struct pmactr_transport *transport, struct pmactr_node *node,
			   u32 driver, bool agent, bool direct, ktime_t now)
{
	*transport = (struct pmactr_transport) {
		.driver = driver, .may_fall_back = agent && direct, .may_stand_in = agent && direct,
	};
	pmactr_use_transport(transport, node, !agent, now);
}

/* If the driver has read nothing either, try the agent again: its path may be mended. */
void pmactr_transport_event(struct pmactr_transport *transport, struct pmactr_node *node,
			    ktime_t now)
{
	if (transport->may_fall_back && transport->direct)
		pmactr_use_transport(transport, node, false, now);
	else
		pmactr_node_event(node, now);
}

/**
 * pmactr_transport_begin() - do pmactr_sweep_begin() for a local port
 * @transport: the port's choice of transport
 * @cursor: receives the state of the sweep
 * @node: the port's node
 * @lid: its LID if it uses the agent, and otherwise 0; or -ENETDOWN or another errno
 * @limited: the port is only a limited member of the default partition
 * @now: the time
 *
 * Return: as pmactr_transport_step().
 */
int pmactr_transport_begin(struct pmactr_transport *transport, struct pmactr_cursor *cursor,
			   struct pmactr_node *node, int lid, bool limited, ktime_t now)
{
	bool stand_in = lid == -ENETDOWN && transport->may_stand_in;

	/* A limited member cannot talk to itself, and each try may raise a trap. */
	if (lid > 0 && limited && transport->may_fall_back)
		pmactr_use_transport(transport, node, true, now);

	if (stand_in != node->pma.stand_in) {
		pmactr_use_pma(transport, node, stand_in, now);
		node->state = PMACTR_STATE_LINK_DOWN;
	}
	if (lid < 0 && !stand_in)
		return pmactr_node_skip(node, lid, now);

	node->finder.found.lid = max(lid, 0);
	return pmactr_sweep_begin(cursor, node, now);
}

/* After a sweep that has ended with @err, return true if another PMA is to be tried. */
static bool pmactr_switch(struct pmactr_transport *transport, struct pmactr_node *node, int err,
			  ktime_t now)
{
	if (err == -EOPNOTSUPP && node->pma.direct &&
	    (transport->may_fall_back || node->pma.stand_in)) {
		/* The driver has no PMA of its own, so only the agent is left. */
		transport->may_fall_back = false;
		transport->may_stand_in = false;
		node->state = PMACTR_STATE_PROBING;
		pmactr_use_transport(transport, node, false, now);
		return true;
	}

	if (!transport->may_fall_back || node->pma.stand_in || node->state != PMACTR_STATE_FAILING)
		return false;

	if (transport->direct) {
		if (now < transport->agent_retry.retry_at)
			return false;
		pmactr_backoff_fail(&transport->agent_retry, err, now);
	} else {
		if (transport->answered || err == -ENOMEM ||
		    !pmactr_is_failing(&node->schedule.backoff))
			return false;
		/* The port does not count as failing before the driver has had its tries too. */
		if (!transport->agent_retry.failures)
			node->state = PMACTR_STATE_PROBING;
	}
	pmactr_use_transport(transport, node, !transport->direct, now);
	return true;
}

/**
 * pmactr_transport_step() - do pmactr_sweep_step() for a local port
 * @transport: the port's choice of transport
 * @cursor: the sweep. If the transport changes it is cancelled, and the next is due at once.
 * @err: 0 if there is a reply
 * @data: the reply's attribute
 * @now: the time
 *
 * Return: as pmactr_sweep_step(). -EOPNOTSUPP means that the port has no PMA.
 */
int pmactr_transport_step(struct pmactr_transport *transport, struct pmactr_cursor *cursor,
			  int err, const u8 *data, ktime_t now)
{
	struct pmactr_node *node = cursor->node;
	int ret;

	transport->answered |= pmactr_was_answered(err) && err != -EBADMSG;
	if (!err && cursor->query.attr != PMACTR_ATTR_CLASS_PORT_INFO && !node->pma.stand_in)
		transport->may_fall_back = false;

	ret = pmactr_sweep_step(cursor, err, data, now);
	if (ret <= 0 && ret != -ECANCELED && pmactr_switch(transport, node, ret, now))
		return -ECANCELED;

	/* Report that there is no PMA only if the driver is in use and has never replied. */
	if (ret == -EOPNOTSUPP && (!transport->direct || transport->answered))
		return -EIO;
	return ret;
}
