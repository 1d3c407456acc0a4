// SPDX-License-Identifier: GPL-2.0
/* Requests that suspend and resume the module, and that carry what it knows into the next one. */
#include <net/sock.h>

#include "params.h"
#include "publish/netlink/suspend.h"
#include "save/restore.h"
#include "save/save.h"

/* While this is held and the module is suspended, no port runs and no record changes. */
DEFINE_MUTEX(pmactr_suspend_lock);
static bool pmactr_has_counted;

const struct nla_policy pmactr_restore_policy[PMACTR_A_ITEM + 1] = {
	[PMACTR_A_ITEM] = { .type = NLA_BINARY, .len = PMACTR_ITEM_SIZE },
};

/* The position of a dump is kept in the arguments of its netlink_callback. */
struct pmactr_save_position {
	enum { SAVE_ENTRIES, SAVE_WATCHES, SAVE_EVENTS, SAVE_DONE } stage;
	u64 pos;
};

struct pmactr_save_part {
	struct sk_buff *skb;
	struct netlink_callback *cb;
	const struct genl_family *family;
	void *header;
	struct nlattr *item;
};

/* These requests reach the devices of every namespace. */
static int pmactr_check_host(const struct sk_buff *skb, struct netlink_ext_ack *extack)
{
	if (netlink_capable(skb, CAP_NET_ADMIN) && net_eq(sock_net(skb->sk), &init_net))
		return 0;

	NL_SET_ERR_MSG(extack, "this needs CAP_NET_ADMIN, in the host's network namespace");
	return -EPERM;
}

int pmactr_suspend_doit(struct sk_buff *skb, struct genl_info *info, pmactr_suspend_fn suspend)
{
	int err = pmactr_check_host(skb, info->extack);

	if (err)
		return err;

	mutex_lock(&pmactr_suspend_lock);
	pmactr_has_counted |= !pmactr_is_suspended();
	err = suspend(info->genlhdr->cmd == PMACTR_CMD_SUSPEND);
	mutex_unlock(&pmactr_suspend_lock);
	return err;
}

int pmactr_restore_doit(struct sk_buff *skb, struct genl_info *info)
{
	const struct nlattr *item = info->attrs[PMACTR_A_ITEM];
	int err = pmactr_check_host(skb, info->extack);

	if (err)
		return err;

	mutex_lock(&pmactr_suspend_lock);
	if (pmactr_has_counted || !pmactr_is_suspended())
		err = -EBUSY;
	else if (item)
		err = pmactr_restore(item);
	mutex_unlock(&pmactr_suspend_lock);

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

static int pmactr_item_start(struct pmactr_save_part *part)
{
	struct netlink_callback *cb = part->cb;

	part->header = genlmsg_put(part->skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq,
				   part->family, NLM_F_MULTI, PMACTR_CMD_SAVE_GET);
	part->item = part->header ? nla_nest_start_noflag(part->skb, PMACTR_A_ITEM) : NULL;
	return part->item ? 0 : -EMSGSIZE;
}

static int pmactr_item_end(struct pmactr_save_part *part, int err)
{
	if (err) {
		genlmsg_cancel(part->skb, part->header);
		return err;
	}

	nla_nest_end(part->skb, part->item);
	genlmsg_end(part->skb, part->header);
	return 0;
}

static int pmactr_dump_entry(const struct pmactr_entry *entry, void *data)
{
	struct pmactr_save_part *part = data;

	return pmactr_item_end(part, pmactr_item_start(part) ?:
			       pmactr_save_entry(part->skb, entry));
}

static int pmactr_dump_parked(const struct pmactr_parked *parked, void *data)
{
	struct pmactr_save_part *part = data;

	return pmactr_item_end(part, pmactr_item_start(part) ?:
			       pmactr_save_watch(part->skb, parked));
}

static int pmactr_dump_logged(const struct pmactr_event *event, u64 lost, void *data)
{
	struct pmactr_save_part *part = data;

	return pmactr_item_end(part, pmactr_item_start(part) ?:
			       pmactr_save_event(part->skb, event));
}

/* The records come before the events, so that each event finds the share of its port. */
static int pmactr_dump_items(struct pmactr_save_part *part, struct pmactr_save_position *at)
{
	int err;

	for (; at->stage != SAVE_DONE; at->stage++, at->pos = 0) {
		if (at->stage == SAVE_ENTRIES)
			err = pmactr_table_walk(&at->pos, pmactr_dump_entry, part);
		else if (at->stage == SAVE_WATCHES)
			err = pmactr_parked_walk(&at->pos, pmactr_dump_parked, part);
		else
			err = pmactr_log_walk(&at->pos, pmactr_dump_logged, part);
		if (err)
			return part->skb->len ?: err;
	}
	return 0;
}

int pmactr_save_start(struct netlink_callback *cb)
{
	cb->min_dump_alloc = PMACTR_ITEM_SIZE;
	return 0;
}

int pmactr_save_dump(struct sk_buff *skb, struct netlink_callback *cb,
		     const struct genl_family *family)
{
	struct pmactr_save_part part = { skb, cb, family };
	int ret = pmactr_check_host(cb->skb, cb->extack);
	struct pmactr_save_position at;

	if (ret)
		return ret;

	BUILD_BUG_ON(sizeof(at) > sizeof(cb->args));
	memcpy(&at, cb->args, sizeof(at));

	mutex_lock(&pmactr_suspend_lock);
	ret = pmactr_is_suspended() ? pmactr_dump_items(&part, &at) : -EBUSY;
	mutex_unlock(&pmactr_suspend_lock);

	memcpy(cb->args, &at, sizeof(at));
	if (ret == -EBUSY)
		NL_SET_ERR_MSG(cb->extack, "the module is not suspended");
	return ret;
}
