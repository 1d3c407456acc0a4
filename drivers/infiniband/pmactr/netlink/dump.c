// SPDX-License-Identifier: GPL-2.0
/*
 * Dumps of ports and of watches.
 *
 * Each part holds pmactr_devices_lock for reading. Between the parts nothing
 * is held but a position, so a reader that stalls blocks nobody.
 */
#include "netlink/netlink.h"
#include "publish/publish.h"
#include "watches/watch.h"

struct pmactr_dump {
	struct netlink_callback *cb;
	struct sk_buff *skb;	/* the part that is being filled */

	/* What was asked for. */
	bool parsed;
	bool only_local;
	bool only_remote;
	bool only_risen;
	struct pmactr_filter filter;
	unsigned long last_index;
	u32 only_port;		/* the only port to dump, or U32_MAX for all */

	struct pmactr_position {
		unsigned long index;	/* of the device that the dump has come to */
		u32 port;		/* index in the device's ports */
		bool local_done;
		u32 watch;		/* the position among that port's watches */
	} at;
};

typedef int pmactr_dump_fn(struct pmactr_dump *dump, struct pmactr_port *port);

int pmactr_dump_start(struct netlink_callback *cb)
{
	struct pmactr_dump *dump = kzalloc_obj(*dump, GFP_KERNEL_ACCOUNT);

	cb->min_dump_alloc = PMACTR_LARGE_MESSAGE;
	cb->args[0] = (long)dump;
	return dump ? 0 : -ENOMEM;
}

int pmactr_dump_done(struct netlink_callback *cb)
{
	kfree((void *)cb->args[0]);
	return 0;
}

static int pmactr_parse_filter(const struct nlattr *nest, struct pmactr_filter *filter,
			       struct netlink_ext_ack *extack)
{
	struct nlattr *attrs[PMACTR_A_MAX + 1];
	int err = nla_parse_nested(attrs, PMACTR_A_MAX, nest, NULL, extack);

	if (err)
		return err;

	filter->peer = attrs[PMACTR_A_PEER];
	filter->nodes = attrs[PMACTR_A_NODES];
	filter->lid = attrs[PMACTR_A_LID] ? nla_get_u32(attrs[PMACTR_A_LID]) : 0;
	filter->guid = attrs[PMACTR_A_GUID] ? nla_get_u64(attrs[PMACTR_A_GUID]) : 0;
	return pmactr_parse_ports(attrs[PMACTR_A_PORTS], filter->ports, extack);
}

/* This is not done in ->start(), which in older kernels has no extended ack. */
static int pmactr_dump_parse(struct pmactr_dump *dump, struct netlink_callback *cb)
{
	struct pmactr_filter *filter = &dump->filter;
	struct nlattr *attrs[PMACTR_A_MAX + 1];
	struct pmactr_dev *dev;
	int err;

	/* The request has passed its own policy. */
	err = genlmsg_parse(cb->nlh, &pmactr_family, attrs, PMACTR_A_MAX, NULL, cb->extack);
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

	dump->at.index = dev->index;
	dump->last_index = dev->index;
	return 0;
}

/* Call @fn for each port from position @at on; an error leaves @at at that port. */
static int pmactr_walk(struct pmactr_dump *dump, struct pmactr_position *at, pmactr_dump_fn *fn)
{
	struct pmactr_dev *dev;
	unsigned long index;
	int err;

	xa_for_each_range(&pmactr_devices, index, dev, at->index, dump->last_index) {
		if (index != at->index)
			*at = (struct pmactr_position){ index };
		if (!rdma_dev_access_netns(dev->ibdev, sock_net(dump->cb->skb->sk)))
			continue;

		for (; at->port < dev->nr_ports; at->port++) {
			struct pmactr_port *port = &dev->ports[at->port];

			if (dump->only_port != U32_MAX && dump->only_port != port->num)
				continue;
			err = fn(dump, port);
			if (err)
				return err;
			at->local_done = false;
			at->watch = 0;
		}
	}
	return 0;
}

/* Fill @skb with what @fn puts for each port. Before the first part, all ports get @prepare. */
static int pmactr_dump_part(struct sk_buff *skb, struct netlink_callback *cb,
			    pmactr_dump_fn *prepare, pmactr_dump_fn *fn)
{
	struct pmactr_dump *dump = (struct pmactr_dump *)cb->args[0];
	int err = 0;

	dump->cb = cb;
	dump->skb = skb;
	down_read(&pmactr_devices_lock);
	if (!dump->parsed) {
		dump->parsed = true;
		err = pmactr_dump_parse(dump, cb);
		if (!err && prepare && !dump->only_remote)
			pmactr_walk(dump, &(struct pmactr_position){ dump->at.index }, prepare);
	}
	err = err ?: pmactr_walk(dump, &dump->at, fn);
	up_read(&pmactr_devices_lock);

	return err == -EMSGSIZE && skb->len ? skb->len : err;
}

static int pmactr_refresh_port(struct pmactr_dump *dump, struct pmactr_port *port)
{
	pmactr_reader_refresh(port);
	return 0;
}

static int pmactr_dump_row(struct pmactr_port *port, const struct pmactr_row *row, void *data)
{
	struct pmactr_dump *dump = data;
	void *header = pmactr_message_start(dump->skb, dump->cb);

	return pmactr_message_end(dump->skb, header, !header ||
				  pmactr_put_row(dump->skb, port, row, dump->only_risen));
}

static int pmactr_dump_port(struct pmactr_dump *dump, struct pmactr_port *port)
{
	int err = 0;

	if (!dump->at.local_done && !dump->only_remote && pmactr_port_counted(port)) {
		pmactr_reader_await(port);
		err = pmactr_dump_row(port, pmactr_port_lock_row(port), dump);
		pmactr_port_unlock_row(port);
	}
	dump->at.local_done = !err;

	if (err || dump->only_local)
		return err;
	return pmactr_watched_rows(port, &dump->filter, &dump->at.watch, pmactr_dump_row, dump);
}

static int pmactr_dump_watches(struct pmactr_dump *dump, struct pmactr_port *port)
{
	struct pmactr_selection selection;
	enum pmactr_state state;

	for (; pmactr_watch_next(port, &dump->at.watch, &selection, &state); dump->at.watch++) {
		void *header = pmactr_message_start(dump->skb, dump->cb);

		if (pmactr_message_end(dump->skb, header, !header ||
				       pmactr_put_watch(dump->skb, port, &selection, state)))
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
