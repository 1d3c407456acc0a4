// SPDX-License-Identifier: GPL-2.0
/* Requests that change a watch list. */
#include "ports/watchlist.h"
#include "publish/netlink/change.h"
#include "publish/netlink/target.h"

#define PMACTR_NODE_POLICY \
	[PMACTR_A_LID] = { .type = NLA_U32 }, \
	[PMACTR_A_PEER] = { .type = NLA_FLAG }, \
	[PMACTR_A_PORTS] = NLA_POLICY_EXACT_LEN(PMACTR_PORT_SET_SIZE)

const struct nla_policy pmactr_del_policy[PMACTR_A_PORTS + 1] = {
	PMACTR_PORT_POLICY,
	PMACTR_NODE_POLICY,
};

const struct nla_policy pmactr_add_policy[PMACTR_A_CLEAR + 1] = {
	PMACTR_PORT_POLICY,
	PMACTR_NODE_POLICY,
	[PMACTR_A_CLEAR] = { .type = NLA_FLAG },
};

static int pmactr_parse_selection(struct genl_info *info, struct pmactr_selection *selection)
{
	struct nlattr *lid = info->attrs[PMACTR_A_LID], *ports = info->attrs[PMACTR_A_PORTS];
	bool clear = info->genlhdr->cmd == PMACTR_CMD_WATCH_ADD && info->attrs[PMACTR_A_CLEAR];
	unsigned int i;

	if (!info->attrs[PMACTR_A_PORT] || !lid == !info->attrs[PMACTR_A_PEER] || (ports && !lid)) {
		GENL_SET_ERR_MSG(info, "a local port is required, and either a peer or a LID");
		return -EINVAL;
	}
	if (lid && (!nla_get_u32(lid) || nla_get_u32(lid) > PMACTR_MAX_LID)) {
		NL_SET_ERR_MSG_ATTR(info->extack, lid, "not a unicast LID, 1 to 49151");
		return -ERANGE;
	}

	selection->lid = lid ? nla_get_u32(lid) : PMACTR_PEER;
	selection->all = !ports;
	selection->clear_all = !ports && clear;
	if (!ports)
		return 0;

	for (i = 0; i < PMACTR_PORT_SET_SIZE; i++)
		bitmap_set_value8(selection->ports, ((u8 *)nla_data(ports))[i], 8 * i);
	if (bitmap_empty(selection->ports, PMACTR_PORT_SET_BITS) ||
	    test_bit(PMACTR_NO_PORT, selection->ports)) {
		NL_SET_ERR_MSG_ATTR(info->extack, ports, "expected one or more of ports 0 to 254");
		return -EINVAL;
	}
	if (clear)
		bitmap_copy(selection->clear, selection->ports, PMACTR_PORT_SET_BITS);
	return 0;
}

static int pmactr_change_watch(struct genl_info *info, const struct pmactr_selection *selection)
{
	struct pmactr_dev *dev = pmactr_find_dev(genl_info_net(info), info->attrs, info->extack);
	bool add = info->genlhdr->cmd == PMACTR_CMD_WATCH_ADD;
	struct pmactr_port *port;
	int err;

	if (IS_ERR(dev))
		return PTR_ERR(dev);

	port = pmactr_port(dev, nla_get_u32(info->attrs[PMACTR_A_PORT]));
	if (!port->agent.gsi) {
		GENL_SET_ERR_MSG(info, "this port cannot send InfiniBand management datagrams");
		return -EOPNOTSUPP;
	}
	if (add && selection->all && !port->agent.smi) {
		GENL_SET_ERR_MSG(info, "this port cannot send SMPs: give a LID and its ports");
		return -EOPNOTSUPP;
	}

	err = add ? pmactr_watch_add(port, selection) : pmactr_watch_del(port, selection);
	if (err == -ENOENT)
		GENL_SET_ERR_MSG(info, "not watched");
	else if (err == -ENOSPC)
		GENL_SET_ERR_MSG(info, "over the limit of " __stringify(PMACTR_MAX_WATCHED)
				 " watched ports");
	return err;
}

int pmactr_watch_doit(struct sk_buff *skb, struct genl_info *info)
{
	struct pmactr_selection selection = {};
	int err;

	/* GENL_ADMIN_PERM would refuse without saying why. */
	if (!netlink_capable(skb, CAP_NET_ADMIN)) {
		GENL_SET_ERR_MSG(info, "changing the watch list needs CAP_NET_ADMIN");
		return -EPERM;
	}

	err = pmactr_parse_selection(info, &selection);
	if (err)
		return err;

	down_read(&pmactr_devices_lock);
	err = pmactr_change_watch(info, &selection);
	up_read(&pmactr_devices_lock);
	return err;
}
