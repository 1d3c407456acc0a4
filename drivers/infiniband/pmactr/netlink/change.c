// SPDX-License-Identifier: GPL-2.0
/* Requests that change a watch list. */
#include "client.h"
#include "netlink/netlink.h"
#include "watches/watch.h"

static int pmactr_parse_node(struct genl_info *info, struct pmactr_selection *selection)
{
	struct nlattr *lid = info->attrs[PMACTR_A_LID], *guid = info->attrs[PMACTR_A_GUID];
	bool peer = info->attrs[PMACTR_A_PEER];

	if (!info->attrs[PMACTR_A_PORT] || peer == (lid || guid) ||
	    (peer && info->attrs[PMACTR_A_PORTS])) {
		GENL_SET_ERR_MSG(info, "a local port is required, and a peer, a LID or a GUID");
		return -EINVAL;
	}
	if (lid && (!nla_get_u32(lid) || nla_get_u32(lid) > PMACTR_MAX_LID)) {
		NL_SET_ERR_MSG_ATTR(info->extack, lid, "not a unicast LID, 1 to 49151");
		return -ERANGE;
	}
	if (guid && !nla_get_u64(guid)) {
		NL_SET_ERR_MSG_ATTR(info->extack, guid, "no node has the GUID 0");
		return -ERANGE;
	}

	selection->way = guid ? PMACTR_BY_GUID : lid ? PMACTR_BY_LID : PMACTR_BY_CABLE;
	selection->guid = guid ? nla_get_u64(guid) : 0;
	selection->lid = lid ? nla_get_u32(lid) : 0;
	selection->all = !info->attrs[PMACTR_A_PORTS];
	return 0;
}

static int pmactr_parse_options(struct genl_info *info, struct pmactr_selection *selection)
{
	struct nlattr *interval = info->attrs[PMACTR_A_INTERVAL_MS], *sl = info->attrs[PMACTR_A_SL];
	bool clear = info->attrs[PMACTR_A_CLEAR], add = info->genlhdr->cmd == PMACTR_CMD_WATCH_ADD;
	int err;

	if (interval && (nla_get_u32(interval) < PMACTR_MIN_INTERVAL_MS ||
			 nla_get_u32(interval) > PMACTR_MAX_INTERVAL_MS)) {
		NL_SET_ERR_MSG_ATTR(info->extack, interval, "not an interval of 10 ms to an hour");
		return -ERANGE;
	}

	selection->interval_ms = interval ? nla_get_u32(interval) : 0;
	selection->sl = sl ? nla_get_u32(sl) : add ? -1 : 0;
	if (info->attrs[PMACTR_A_GROUPS])
		selection->groups = nla_get_u32(info->attrs[PMACTR_A_GROUPS]) << PMACTR_DETAILS;
	selection->all |= nla_get_flag(info->attrs[PMACTR_A_ALL_PORTS]);
	selection->clear_all = selection->all && clear;
	if (add && clear)
		bitmap_copy(selection->clear, selection->ports, PMACTR_PORT_SET_BITS);

	err = pmactr_parse_ports(info->attrs[PMACTR_A_CLEAR_PORTS], selection->clear, info->extack);
	if (!err && !bitmap_subset(selection->clear, selection->ports, PMACTR_PORT_SET_BITS)) {
		GENL_SET_ERR_MSG(info, "only a port that is watched can be cleared");
		return -EINVAL;
	}
	return err;
}

/* Refuse what could never work through this port. */
static int pmactr_check_smps(struct genl_info *info, const struct pmactr_port *port,
			     const struct pmactr_selection *selection)
{
	bool needed = selection->all || selection->way == PMACTR_BY_GUID;

	if (needed && !port->agent.smi)
		GENL_SET_ERR_MSG(info, "this port cannot send SMPs: give a LID and its ports");
	else if (needed && !pmactr_smp_window())
		GENL_SET_ERR_MSG(info, "needs SMPs, and smp_window is 0: give a LID and ports");
	else if (!pmactr_smp_window() && !bitmap_empty(selection->clear, PMACTR_PORT_SET_BITS))
		GENL_SET_ERR_MSG(info, "a clear needs SMPs to check the node; smp_window is 0");
	else
		return 0;
	return port->agent.smi ? -EACCES : -EOPNOTSUPP;
}

static int pmactr_change_watch(struct genl_info *info, const struct pmactr_selection *selection)
{
	struct pmactr_dev *dev = pmactr_find_dev(genl_info_net(info), info->attrs, info->extack);
	struct pmactr_port *port;
	int err;

	if (IS_ERR(dev))
		return PTR_ERR(dev);

	port = pmactr_port(dev, nla_get_u32(info->attrs[PMACTR_A_PORT]));
	if (!port->agent.gsi) {
		GENL_SET_ERR_MSG(info, "this port cannot send InfiniBand management datagrams");
		return -EOPNOTSUPP;
	}

	if (info->genlhdr->cmd == PMACTR_CMD_WATCH_DEL)
		err = pmactr_watch_del(port, selection, info->attrs[PMACTR_A_KEEP]);
	else if (info->genlhdr->cmd == PMACTR_CMD_WATCH_ADD)
		err = pmactr_check_smps(info, port, selection) ?: pmactr_watch_add(port, selection);
	else
		err = pmactr_check_smps(info, port, selection) ?: pmactr_watch_set(port, selection);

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

	err = pmactr_parse_node(info, &selection) ?:
	      pmactr_parse_ports(info->attrs[PMACTR_A_PORTS], selection.ports, info->extack);
	if (!err && info->genlhdr->cmd != PMACTR_CMD_WATCH_DEL)
		err = pmactr_parse_options(info, &selection);
	if (err)
		return err;

	down_read(&pmactr_devices_lock);
	err = pmactr_change_watch(info, &selection);
	up_read(&pmactr_devices_lock);
	return err;
}

static int pmactr_flush(struct genl_info *info)
{
	struct nlattr *port = info->attrs[PMACTR_A_PORT];
	unsigned long index, deadline = pmactr_worker_deadline();
	struct pmactr_dev *dev, *only = NULL;
	u32 i;

	if (info->attrs[PMACTR_A_DEVICE] || port)
		only = pmactr_find_dev(genl_info_net(info), info->attrs, info->extack);
	if (IS_ERR(only))
		return PTR_ERR(only);
	if (!only && net_eq(genl_info_net(info), &init_net))
		pmactr_parked_flush();

	xa_for_each(&pmactr_devices, index, dev) {
		if ((only && dev != only) ||
		    !rdma_dev_access_netns(dev->ibdev, genl_info_net(info)))
			continue;
		for (i = 0; i < dev->nr_ports; i++)
			if (!dev->ports[i].omitted &&
			    (!port || nla_get_u32(port) == dev->ports[i].num))
				pmactr_watch_flush(&dev->ports[i], deadline);
	}
	return 0;
}

int pmactr_flush_doit(struct sk_buff *skb, struct genl_info *info)
{
	int err;

	/* While a port stops or starts, its watches are neither listed nor parked. */
	mutex_lock(&pmactr_client_lock);
	down_read(&pmactr_devices_lock);
	err = pmactr_flush(info);
	up_read(&pmactr_devices_lock);
	mutex_unlock(&pmactr_client_lock);
	return err;
}
