// SPDX-License-Identifier: GPL-2.0
/* Requests that suspend and resume the module, and that carry what it knows into the next one. */
#include "client.h"
#include "netlink/netlink.h"
#include "params.h"
#include "save/save.h"

static bool pmactr_has_counted;	/* under pmactr_client_lock */

/* This is kept in the dump's netlink_callback. */
struct pmactr_save_dump {
	struct netlink_callback *cb;
	struct sk_buff *skb;	/* the part that is being filled */
	void *header;
	struct nlattr *item;
	enum { SAVE_ENTRIES, SAVE_WATCHES, SAVE_EVENTS, SAVE_DONE } stage;
	u64 pos;
};

/* These requests reach the devices of every namespace. */
static int pmactr_check_host(const struct sk_buff *skb, struct netlink_ext_ack *extack)
{
	if (net_eq(sock_net(skb->sk), &init_net))
		return 0;

	NL_SET_ERR_MSG(extack, "this works only in the host's network namespace");
	return -EPERM;
}

int pmactr_suspend_doit(struct sk_buff *skb, struct genl_info *info)
{
	int err = pmactr_check_host(skb, info->extack);

	if (err)
		return err;

	mutex_lock(&pmactr_client_lock);
	pmactr_has_counted |= !pmactr_is_suspended();
	err = pmactr_client_suspend(info->genlhdr->cmd == PMACTR_CMD_SUSPEND);
	mutex_unlock(&pmactr_client_lock);

	if (info->genlhdr->cmd == PMACTR_CMD_RESUME)
		pmactr_event_resume();
	return err;
}

int pmactr_restore_doit(struct sk_buff *skb, struct genl_info *info)
{
	const struct nlattr *item = info->attrs[PMACTR_A_ITEM];
	int err = pmactr_check_host(skb, info->extack);

	if (err)
		return err;

	mutex_lock(&pmactr_client_lock);
	if (pmactr_has_counted || !pmactr_is_suspended())
		err = -EBUSY;
	else if (item)
		err = pmactr_restore(item);
	mutex_unlock(&pmactr_client_lock);

	if (err == -EBUSY)
		GENL_SET_ERR_MSG(info, "this module has counted already");
	else if (err == -EINVAL)
		GENL_SET_ERR_MSG(info, "the item is malformed, or has an impossible value");
	else if (err == -EEXIST)
		GENL_SET_ERR_MSG(info, "the item has been restored already");
	else if (err == -ENOSPC)
		GENL_SET_ERR_MSG(info, "too many watches");
	return err;
}

static int pmactr_item_start(struct pmactr_save_dump *dump)
{
	dump->header = pmactr_message_start(dump->skb, dump->cb);
	dump->item = dump->header ? nla_nest_start_noflag(dump->skb, PMACTR_A_ITEM) : NULL;
	return dump->item ? 0 : -EMSGSIZE;
}

static int pmactr_item_end(struct pmactr_save_dump *dump, bool full)
{
	if (!full)
		nla_nest_end(dump->skb, dump->item);
	return pmactr_message_end(dump->skb, dump->header, full);
}

static int pmactr_dump_entry(const struct pmactr_entry *entry, void *data)
{
	struct pmactr_save_dump *dump = data;

	return pmactr_item_end(dump, pmactr_item_start(dump) ||
			       pmactr_save_entry(dump->skb, entry));
}

static int pmactr_dump_parked(const struct pmactr_parked *parked, void *data)
{
	struct pmactr_save_dump *dump = data;

	return pmactr_item_end(dump, pmactr_item_start(dump) ||
			       pmactr_save_watch(dump->skb, parked));
}

static int pmactr_dump_logged(const struct pmactr_event *event, u64 lost, void *data)
{
	struct pmactr_save_dump *dump = data;

	return pmactr_item_end(dump, pmactr_item_start(dump) ||
			       pmactr_save_event(dump->skb, event));
}

/* The records come before the events, so that each event finds the share of its port. */
static int pmactr_dump_items(struct pmactr_save_dump *dump)
{
	int err;

	for (; dump->stage != SAVE_DONE; dump->stage++, dump->pos = 0) {
		if (dump->stage == SAVE_ENTRIES)
			err = pmactr_table_walk(&dump->pos, pmactr_dump_entry, dump);
		else if (dump->stage == SAVE_WATCHES)
			err = pmactr_parked_walk(&dump->pos, pmactr_dump_parked, dump);
		else
			err = pmactr_log_walk(&dump->pos, pmactr_dump_logged, dump);
		if (err)
			return dump->skb->len ?: err;
	}
	return 0;
}

int pmactr_save_start(struct netlink_callback *cb)
{
	cb->min_dump_alloc = PMACTR_ITEM_SIZE;
	return 0;
}

int pmactr_save_get(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct pmactr_save_dump *dump = (void *)cb->ctx;
	int ret = pmactr_check_host(cb->skb, cb->extack);

	if (ret)
		return ret;

	BUILD_BUG_ON(sizeof(*dump) > sizeof(cb->ctx));
	dump->cb = cb;
	dump->skb = skb;
	mutex_lock(&pmactr_client_lock);
	ret = pmactr_is_suspended() ? pmactr_dump_items(dump) : -EBUSY;
	mutex_unlock(&pmactr_client_lock);

	if (ret == -EBUSY)
		NL_SET_ERR_MSG(cb->extack, "the module is not suspended");
	return ret;
}
