// SPDX-License-Identifier: GPL-2.0
/*
 * Dumps of ports and of watches.
 *
 * Each part holds pmactr_devices_lock for reading. Between the parts nothing
 * is held but a position, so a reader that stalls blocks nobody.
 */
#include <net/sock.h>

#include "publish/netlink/dump.h"
#include "publish/netlink/message.h"
#include "publish/netlink/target.h"
#include "publish/reader.h"
#include "watches/list.h"
#include "watches/rows.h"

static const struct nla_policy pmactr_filter_policy[PMACTR_A_NODES + 1] = {
	PMACTR_NODE_POLICY,
	[PMACTR_A_NODES] = { .type = NLA_FLAG },
};

const struct nla_policy pmactr_ports_policy[PMACTR_A_ONLY_RISEN + 1] = {
	PMACTR_PORT_POLICY,
	[PMACTR_A_LOCAL] = { .type = NLA_FLAG },
	[PMACTR_A_FILTER] = NLA_POLICY_NESTED(pmactr_filter_policy),
	[PMACTR_A_WITH_GROUPS] = { .type = NLA_FLAG },
	[PMACTR_A_ONLY_RISEN] = { .type = NLA_FLAG },
};

const struct nla_policy pmactr_watches_policy[PMACTR_A_WITH_GUIDS + 1] = {
	PMACTR_PORT_POLICY,
	[PMACTR_A_WITH_GUIDS] = { .type = NLA_FLAG },
};

struct pmactr_dump {
	const struct genl_family *family;
	bool started;
	bool only_local;
	bool only_remote;
	bool only_risen;
	struct pmactr_filter filter;
	unsigned long index;	/* the index of the device that it has come to */
	unsigned long last_index;
	u32 only_port;		/* the only port to dump, or U32_MAX for all */
	u32 port;		/* index in the device's ports */
	bool local_done;
	u32 pos;		/* the position among that port's watches */
	struct sk_buff *skb;	/* the part that is being filled */
};

typedef int pmactr_dump_fn(struct sk_buff *skb, struct netlink_callback *cb,
			   struct pmactr_port *port);

static struct pmactr_dump *pmactr_dump(struct netlink_callback *cb)
{
	return (struct pmactr_dump *)cb->args[0];
}

int pmactr_dump_start(struct netlink_callback *cb, const struct genl_family *family)
{
	struct pmactr_dump *dump = kzalloc(sizeof(*dump), GFP_KERNEL_ACCOUNT);

	if (!dump)
		return -ENOMEM;

	cb->min_dump_alloc = PMACTR_LARGE_MESSAGE;
	dump->family = family;
	cb->args[0] = (long)dump;
	return 0;
}

int pmactr_dump_done(struct netlink_callback *cb)
{
	kfree(pmactr_dump(cb));
	return 0;
}

static int pmactr_parse_filter(const struct nlattr *nest, struct pmactr_filter *filter,
			       struct netlink_ext_ack *extack)
{
	struct nlattr *attrs[ARRAY_SIZE(pmactr_filter_policy)];
	int err = nla_parse_nested(attrs, ARRAY_SIZE(attrs) - 1, nest, NULL, extack);

	if (err)
		return err;

	filter->peer = attrs[PMACTR_A_PEER];
	filter->nodes = attrs[PMACTR_A_NODES];
	filter->lid = attrs[PMACTR_A_LID] ? nla_get_u32(attrs[PMACTR_A_LID]) : 0;
	filter->guid = attrs[PMACTR_A_GUID] ? nla_get_u64(attrs[PMACTR_A_GUID]) : 0;
	return pmactr_parse_ports(attrs[PMACTR_A_PORTS], filter->ports, extack);
}

/* This is not done in ->start(), which in older kernels has no extended ack. */
static int pmactr_dump_parse(struct netlink_callback *cb)
{
	struct pmactr_dump *dump = pmactr_dump(cb);
	struct pmactr_filter *filter = &dump->filter;
	struct nlattr *attrs[ARRAY_SIZE(pmactr_ports_policy)];
	struct pmactr_dev *dev;
	int err;

	/* The request has passed its own policy. */
	err = genlmsg_parse(cb->nlh, dump->family, attrs, ARRAY_SIZE(attrs) - 1, NULL, cb->extack);
	if (!err && attrs[PMACTR_A_FILTER])
		err = pmactr_parse_filter(attrs[PMACTR_A_FILTER], filter, cb->extack);
	if (err)
		return err;

	dump->only_local = attrs[PMACTR_A_LOCAL];
	dump->only_risen = attrs[PMACTR_A_ONLY_RISEN];
	dump->only_remote = filter->nodes || filter->lid || filter->guid;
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
		err = pmactr_dump_parse(cb);
		if (!err && prepare && !dump->only_remote) {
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
	return genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq,
			   pmactr_dump(cb)->family, NLM_F_MULTI, cmd);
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
	pmactr_reader_refresh(port);
	return 0;
}

static int pmactr_dump_row(struct pmactr_port *port, const struct pmactr_row *row, void *cb)
{
	struct pmactr_dump *dump = pmactr_dump(cb);
	void *header = pmactr_message_start(dump->skb, cb, PMACTR_CMD_PORT_GET);

	return pmactr_message_end(dump->skb, header, !header ||
				  pmactr_put_row(dump->skb, port, row, dump->only_risen));
}

static int pmactr_dump_port(struct sk_buff *skb, struct netlink_callback *cb,
			    struct pmactr_port *port)
{
	struct pmactr_dump *dump = pmactr_dump(cb);
	int err = 0;

	dump->skb = skb;
	if (!dump->local_done && !dump->only_remote && pmactr_port_counted(port)) {
		pmactr_reader_await(port);
		err = pmactr_dump_row(port, pmactr_port_lock_row(port), cb);
		pmactr_port_unlock_row(port);
	}
	dump->local_done = !err;

	if (err || dump->only_local)
		return err;
	return pmactr_watched_rows(port, &dump->filter, &dump->pos, pmactr_dump_row, cb);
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
int pmactr_port_get(struct sk_buff *skb, struct netlink_callback *cb)
{
	return pmactr_dump_part(skb, cb, pmactr_refresh_port, pmactr_dump_port);
}

int pmactr_watch_get(struct sk_buff *skb, struct netlink_callback *cb)
{
	return pmactr_dump_part(skb, cb, NULL, pmactr_dump_watches);
}
