// SPDX-License-Identifier: GPL-2.0
/*
 * The generic netlink family: policies, requests and dumps.
 *
 * Each call holds pmactr_devices_lock for reading. Between the parts of a dump
 * nothing is held but a position, so a reader that stalls blocks nobody.
 */
#include <net/sock.h>

#include "ports/device.h"
#include "publish/netlink/family.h"

struct pmactr_dump {
	bool started;
	unsigned long index;	/* of the device */
	unsigned long last_index;
	u32 only_port;		/* or U32_MAX */
	u32 port;		/* index in the device's ports */
	bool local_done;
	u32 pos;		/* behind that port */
	struct pmactr_row row;
};

typedef int pmactr_dump_fn(struct sk_buff *skb, struct netlink_callback *cb,
			   struct pmactr_port *port);

static struct genl_family pmactr_family;

#define PMACTR_PORT_POLICY \
	[PMACTR_A_DEVICE] = { .type = NLA_NUL_STRING, .len = IB_DEVICE_NAME_MAX - 1 }, \
	[PMACTR_A_PORT] = NLA_POLICY_MAX(NLA_U32, PMACTR_MAX_PORT)
#define PMACTR_NODE_POLICY \
	[PMACTR_A_LID] = { .type = NLA_U32 }, \
	[PMACTR_A_PEER] = { .type = NLA_FLAG }, \
	[PMACTR_A_PORTS] = NLA_POLICY_EXACT_LEN(PMACTR_PORT_SET_SIZE)

static const struct nla_policy pmactr_get_policy[PMACTR_A_PORT + 1] = {
	PMACTR_PORT_POLICY,
};

static const struct nla_policy pmactr_del_policy[PMACTR_A_PORTS + 1] = {
	PMACTR_PORT_POLICY,
	PMACTR_NODE_POLICY,
};

static const struct nla_policy pmactr_add_policy[PMACTR_A_CLEAR + 1] = {
	PMACTR_PORT_POLICY,
	PMACTR_NODE_POLICY,
	[PMACTR_A_CLEAR] = { .type = NLA_FLAG },
};

static bool pmactr_is_named(struct pmactr_dev *dev, const struct nlattr *name)
{
	bool match;

	spin_lock(&dev->lock);
	match = !nla_strcmp(name, dev->name);
	spin_unlock(&dev->lock);
	return match;
}

/* Find DEVICE, and check PORT if it is given. */
static struct pmactr_dev *pmactr_find_dev(struct net *net, struct nlattr **attrs,
					  struct netlink_ext_ack *extack)
{
	struct nlattr *name = attrs[PMACTR_A_DEVICE], *port = attrs[PMACTR_A_PORT];
	struct pmactr_dev *dev;
	unsigned long index;

	if (!name) {
		NL_SET_ERR_MSG(extack, "a device is required");
		return ERR_PTR(-EINVAL);
	}

	xa_for_each(&pmactr_devices, index, dev)
		if (rdma_dev_access_netns(dev->ibdev, net) && pmactr_is_named(dev, name))
			break;

	if (!dev)
		NL_SET_ERR_MSG_ATTR(extack, name, "no such RDMA adapter");
	else if (port && !rdma_is_port_valid(dev->ibdev, nla_get_u32(port)))
		NL_SET_ERR_MSG_ATTR(extack, port, "the device has no such port");
	else if (!dev->queried)
		NL_SET_ERR_MSG_ATTR(extack, name, "left out by the exclude or vfs parameter");
	else
		return dev;
	return ERR_PTR(-ENODEV);
}

static struct pmactr_dump *pmactr_dump(struct netlink_callback *cb)
{
	return (struct pmactr_dump *)cb->args[0];
}

static int pmactr_dump_start(struct netlink_callback *cb)
{
	struct pmactr_dump *dump = kzalloc(sizeof(*dump), GFP_KERNEL_ACCOUNT);

	cb->args[0] = (long)dump;
	return dump ? 0 : -ENOMEM;
}

static int pmactr_dump_done(struct netlink_callback *cb)
{
	kfree(pmactr_dump(cb));
	return 0;
}

/* Not in ->start(), which in older kernels has no extended ack. */
static int pmactr_dump_filter(struct netlink_callback *cb)
{
	struct pmactr_dump *dump = pmactr_dump(cb);
	struct nlattr *attrs[PMACTR_A_PORT + 1];
	struct pmactr_dev *dev;
	int err;

	err = genlmsg_parse(cb->nlh, &pmactr_family, attrs, PMACTR_A_PORT, pmactr_get_policy,
			    cb->extack);
	if (err)
		return err;

	dump->last_index = ULONG_MAX;
	dump->only_port = attrs[PMACTR_A_PORT] ? nla_get_u32(attrs[PMACTR_A_PORT]) : U32_MAX;
	if (!attrs[PMACTR_A_DEVICE] && !attrs[PMACTR_A_PORT])
		return 0;

	dev = pmactr_find_dev(sock_net(cb->skb->sk), attrs, cb->extack);
	if (IS_ERR(dev))
		return PTR_ERR(dev);

	dump->index = dev->index;
	dump->last_index = dump->index;
	return 0;
}

/* Call @fn for each port from the dump's position on; an error leaves it at that port. */
static int pmactr_walk(struct sk_buff *skb, struct netlink_callback *cb, pmactr_dump_fn *fn)
{
	struct pmactr_dump *dump = pmactr_dump(cb);
	struct pmactr_dev *dev;
	unsigned long index;
	int err;

	xa_for_each_range(&pmactr_devices, index, dev, dump->index, dump->last_index) {
		if (index != dump->index) {
			dump->index = index;
			dump->port = 0;
			dump->local_done = false;
			dump->pos = 0;
		}
		if (!rdma_dev_access_netns(dev->ibdev, sock_net(cb->skb->sk)))
			continue;

		for (; dump->port < dev->nr_ports; dump->port++) {
			struct pmactr_port *port = &dev->ports[dump->port];

			if (dump->only_port != U32_MAX && dump->only_port != port->num)
				continue;
			err = fn(skb, cb, port);
			if (err)
				return err;
			dump->local_done = false;
			dump->pos = 0;
		}
	}
	return 0;
}

static int pmactr_dump_part(struct sk_buff *skb, struct netlink_callback *cb,
			    pmactr_dump_fn *prepare, pmactr_dump_fn *fn)
{
	struct pmactr_dump *dump = pmactr_dump(cb);
	int err = 0;

	down_read(&pmactr_devices_lock);
	if (!dump->started) {
		dump->started = true;
		err = pmactr_dump_filter(cb);
		if (!err && prepare) {
			unsigned long first_index = dump->index;

			pmactr_walk(skb, cb, prepare);
			dump->index = first_index;
			dump->port = 0;
		}
	}
	if (!err)
		err = pmactr_walk(skb, cb, fn);
	up_read(&pmactr_devices_lock);

	return err == -EMSGSIZE && skb->len ? skb->len : err;
}

static void *pmactr_message_start(struct sk_buff *skb, struct netlink_callback *cb, u8 cmd)
{
	return genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq, &pmactr_family,
			   NLM_F_MULTI, cmd);
}

static int pmactr_message_end(struct sk_buff *skb, void *header, bool full)
{
	if (full) {
		genlmsg_cancel(skb, header);
		return -EMSGSIZE;
	}
	genlmsg_end(skb, header);
	return 0;
}

static int pmactr_refresh_port(struct sk_buff *skb, struct netlink_callback *cb,
			       struct pmactr_port *port)
{
	pmactr_port_refresh(port);
	return 0;
}

static int pmactr_dump_port(struct sk_buff *skb, struct netlink_callback *cb,
			    struct pmactr_port *port)
{
	u32 octets = rdma_cap_opa_mad(port->dev->ibdev, port->num) ? PMACTR_FLIT_OCTETS :
								     PMACTR_WORD_OCTETS;
	struct pmactr_dump *dump = pmactr_dump(cb);
	struct pmactr_row *row = &dump->row;
	void *header;

	if (!dump->local_done && pmactr_port_counted(port)) {
		pmactr_port_await(port);
		pmactr_port_peek(port, &row->snapshot);
		header = pmactr_message_start(skb, cb, PMACTR_CMD_PORT_GET);
		if (pmactr_message_end(skb, header, !header || pmactr_put_port(skb, port) ||
				       pmactr_put_snapshot(skb, &row->snapshot, octets)))
			return -EMSGSIZE;
	}
	dump->local_done = true;

	for (; pmactr_roster_next(port, &dump->pos, row); dump->pos++) {
		header = pmactr_message_start(skb, cb, PMACTR_CMD_PORT_GET);
		if (pmactr_message_end(skb, header, !header || pmactr_put_port(skb, port) ||
				       pmactr_put_row(skb, row)))
			return -EMSGSIZE;
	}
	return 0;
}

static int pmactr_dump_watches(struct sk_buff *skb, struct netlink_callback *cb,
			       struct pmactr_port *port)
{
	struct pmactr_dump *dump = pmactr_dump(cb);
	struct pmactr_selection selection;
	enum pmactr_state state;
	void *header;

	for (; pmactr_watch_next(port, &dump->pos, &selection, &state); dump->pos++) {
		header = pmactr_message_start(skb, cb, PMACTR_CMD_WATCH_GET);
		if (pmactr_message_end(skb, header, !header || pmactr_put_port(skb, port) ||
				       pmactr_put_watch(skb, &selection, state)))
			return -EMSGSIZE;
	}
	return 0;
}

/* All local ports are asked first, so that they refresh side by side. */
static int pmactr_port_get(struct sk_buff *skb, struct netlink_callback *cb)
{
	return pmactr_dump_part(skb, cb, pmactr_refresh_port, pmactr_dump_port);
}

static int pmactr_watch_get(struct sk_buff *skb, struct netlink_callback *cb)
{
	return pmactr_dump_part(skb, cb, NULL, pmactr_dump_watches);
}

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

	port = &dev->ports[nla_get_u32(info->attrs[PMACTR_A_PORT]) - dev->first_port];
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

static int pmactr_watch_doit(struct sk_buff *skb, struct genl_info *info)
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

static const struct genl_ops pmactr_ops[] = {
	{
		.cmd = PMACTR_CMD_PORT_GET,
		.start = pmactr_dump_start,
		.dumpit = pmactr_port_get,
		.done = pmactr_dump_done,
		.policy = pmactr_get_policy,
		.maxattr = ARRAY_SIZE(pmactr_get_policy) - 1,
	}, {
		.cmd = PMACTR_CMD_WATCH_GET,
		.start = pmactr_dump_start,
		.dumpit = pmactr_watch_get,
		.done = pmactr_dump_done,
		.policy = pmactr_get_policy,
		.maxattr = ARRAY_SIZE(pmactr_get_policy) - 1,
	}, {
		.cmd = PMACTR_CMD_WATCH_ADD,
		.doit = pmactr_watch_doit,
		.policy = pmactr_add_policy,
		.maxattr = ARRAY_SIZE(pmactr_add_policy) - 1,
	}, {
		.cmd = PMACTR_CMD_WATCH_DEL,
		.doit = pmactr_watch_doit,
		.policy = pmactr_del_policy,
		.maxattr = ARRAY_SIZE(pmactr_del_policy) - 1,
	},
};

static struct genl_family pmactr_family __ro_after_init = {
	.name = PMACTR_GENL_NAME,
	.version = PMACTR_GENL_VERSION,
	.module = THIS_MODULE,
	.netnsok = true,
	.parallel_ops = true,
	.ops = pmactr_ops,
	.n_ops = ARRAY_SIZE(pmactr_ops),
};

int __init pmactr_netlink_module_init(void)
{
	return genl_register_family(&pmactr_family);
}

void pmactr_netlink_module_exit(void)
{
	genl_unregister_family(&pmactr_family);
}
