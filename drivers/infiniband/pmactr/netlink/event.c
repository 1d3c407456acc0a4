// SPDX-License-Identifier: GPL-2.0
/* The event log, as a dump and a multicast group. A namespace sees only its devices' events. */
#include "netlink/netlink.h"
#include "params.h"

/* Room for one event. The largest, a new link with the longest names, has about 440 bytes. */
#define EVENT_SIZE	512

/* This is kept in the dump's netlink_callback. */
struct pmactr_event_dump {
	struct netlink_callback *cb;
	struct sk_buff *skb;	/* the part that is being filled */
	u64 after;
	u64 lost;		/* lost entries that are still to be reported */
};

static int pmactr_put_details(struct sk_buff *skb, const struct pmactr_event *event, u64 lost)
{
	struct nlattr *nest = nla_nest_start(skb, PMACTR_A_EVENT);

	if (!nest || pmactr_put_u64(skb, PMACTR_A_EVENT_ID, event->id) ||
	    nla_put_u32(skb, PMACTR_A_EVENT_TYPE, event->type) ||
	    pmactr_put_u64(skb, PMACTR_A_EVENT_TIME_MS, event->time_ms) ||
	    pmactr_put_u64(skb, PMACTR_A_EVENT_AGE_MS,
			   ktime_ms_delta(ktime_get(), event->grown_at)) ||
	    pmactr_put_u64(skb, PMACTR_A_EVENT_MADE_AT_MS, ktime_to_ms(event->made_at)) ||
	    pmactr_put_u64(skb, PMACTR_A_EVENT_GROWN_AT_MS, ktime_to_ms(event->grown_at)) ||
	    (lost && pmactr_put_u64(skb, PMACTR_A_EVENT_LOST, lost)) ||
	    (event->counter && nla_put_string(skb, PMACTR_A_EVENT_COUNTER, event->counter->name)))
		return -EMSGSIZE;

	if (pmactr_event_grows(event) &&
	    (pmactr_put_u64(skb, PMACTR_A_EVENT_COUNT, event->count) ||
	     (event->link_lost && nla_put_flag(skb, PMACTR_A_EVENT_LINK_LOST))))
		return -EMSGSIZE;
	if (event->unread_ms && pmactr_put_u64(skb, PMACTR_A_EVENT_UNREAD_MS, event->unread_ms))
		return -EMSGSIZE;
	if (event->type == PMACTR_EVENT_NODE &&
	    (pmactr_put_u64(skb, PMACTR_A_EVENT_OLD_GUID, event->old_guid) ||
	     nla_put_u32(skb, PMACTR_A_EVENT_OLD_LID, event->old_lid)))
		return -EMSGSIZE;
	if (event->was_fixed && nla_put_string(skb, PMACTR_A_EVENT_BUS, event->subject.adapter))
		return -EMSGSIZE;

	nla_nest_end(skb, nest);
	return event->type == PMACTR_EVENT_LINK ? pmactr_put_link(skb, &event->link) : 0;
}

/* @dev is NULL if it has gone. */
static int pmactr_put_event(struct sk_buff *skb, struct pmactr_dev *dev,
			    const struct pmactr_event *event, u64 lost)
{
	const struct pmactr_subject *subject = &event->subject;
	char name[IB_DEVICE_NAME_MAX];
	const char *device = dev ? pmactr_dev_name(dev, name) : subject->device;

	if (nla_put_string(skb, PMACTR_A_DEVICE, device) ||
	    nla_put_u32(skb, PMACTR_A_PORT, subject->port) ||
	    (subject->local_guid &&
	     pmactr_put_u64(skb, PMACTR_A_LOCAL_GUID, subject->local_guid)) ||
	    (subject->remote &&
	     pmactr_put_node(skb, &subject->node, subject->peer, subject->remote_port)))
		return -EMSGSIZE;
	return pmactr_put_details(skb, event, lost);
}

/*
 * Return the device that an event is about, or NULL. Its index is only a hint: a reload of its
 * driver gives it another, and after a reload of ib_core the indexes are handed out anew.
 */
static struct pmactr_dev *pmactr_device_of(const struct pmactr_subject *subject)
{
	struct pmactr_dev *dev = xa_load(&pmactr_devices, subject->index);
	unsigned long index;

	if (dev && !strcmp(dev->id, subject->adapter))
		return dev;
	if (!subject->adapter[0])
		return NULL;

	xa_for_each(&pmactr_devices, index, dev)
		if (!strcmp(dev->id, subject->adapter))
			break;
	return dev;
}

static int pmactr_dump_event(const struct pmactr_event *event, u64 lost, void *data)
{
	struct pmactr_dev *dev = pmactr_device_of(&event->subject);
	struct pmactr_event_dump *dump = data;
	struct net *net = sock_net(dump->cb->skb->sk);
	void *header;
	int err;

	if (dev ? !rdma_dev_access_netns(dev->ibdev, net) : !net_eq(net, &init_net)) {
		dump->lost += lost;
		return 0;
	}

	header = pmactr_message_start(dump->skb, dump->cb);
	err = pmactr_message_end(dump->skb, header, !header ||
				 pmactr_put_event(dump->skb, dev, event, dump->lost + lost));
	if (!err)
		dump->lost = 0;
	return err;
}

int pmactr_event_get(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct pmactr_event_dump *dump = (void *)cb->ctx;
	int err;

	if (pmactr_is_suspended())
		return 0;

	BUILD_BUG_ON(sizeof(*dump) > sizeof(cb->ctx));
	dump->cb = cb;
	dump->skb = skb;
	down_read(&pmactr_devices_lock);
	err = pmactr_log_walk(&dump->after, pmactr_dump_event, dump);
	up_read(&pmactr_devices_lock);
	return err && skb->len ? skb->len : err;
}

/* If memory is short, make the listeners look at the log, as after an overrun. */
static void pmactr_send_to(struct net *net, struct pmactr_dev *dev,
			   const struct pmactr_event *event)
{
	struct sk_buff *skb = genlmsg_new(EVENT_SIZE, GFP_ATOMIC | __GFP_NOWARN);
	void *header = skb ? genlmsg_put(skb, 0, 0, &pmactr_family, 0, PMACTR_CMD_EVENT_NTF) : NULL;

	if (header && !pmactr_message_end(skb, header, pmactr_put_event(skb, dev, event, 0))) {
		genlmsg_multicast_netns(&pmactr_family, net, skb, 0, 0, GFP_ATOMIC);
	} else {
		nlmsg_free(skb);
		genl_set_err(&pmactr_family, net, 0, 0, ENOBUFS);
	}
}

void pmactr_event_send(struct pmactr_dev *dev, const struct pmactr_event *event)
{
	struct net *net;

	rcu_read_lock();
	for_each_net_rcu(net)
		if (genl_has_listeners(&pmactr_family, net, 0) &&
		    rdma_dev_access_netns(dev->ibdev, net))
			pmactr_send_to(net, dev, event);
	rcu_read_unlock();
}

/* The log can be read again, and may have been restored. Have the listeners look at it. */
void pmactr_event_resume(void)
{
	struct net *net;

	rcu_read_lock();
	for_each_net_rcu(net)
		if (genl_has_listeners(&pmactr_family, net, 0))
			genl_set_err(&pmactr_family, net, 0, 0, ENOBUFS);
	rcu_read_unlock();
}
