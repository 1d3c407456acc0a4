// SPDX-License-Identifier: GPL-2.0
/* The generic netlink family, and its table of requests. */
#include "publish/netlink/change.h"
#include "publish/netlink/dump.h"
#include "publish/netlink/event.h"
#include "publish/netlink/family.h"
#include "publish/netlink/message.h"
#include "publish/netlink/target.h"

static struct genl_family pmactr_family;
static pmactr_suspend_fn pmactr_suspend __ro_after_init;

static int pmactr_start(struct netlink_callback *cb)
{
	return pmactr_dump_start(cb, &pmactr_family);
}

static int pmactr_event_get(struct sk_buff *skb, struct netlink_callback *cb)
{
	return pmactr_event_dump(skb, cb, &pmactr_family);
}

static void pmactr_notify(struct pmactr_dev *dev, const struct pmactr_event *event)
{
	pmactr_event_send(&pmactr_family, dev, event);
}

static int pmactr_suspend_or_resume(struct sk_buff *skb, struct genl_info *info)
{
	int err = pmactr_suspend_doit(skb, info, pmactr_suspend);

	if (err != -EPERM && info->genlhdr->cmd == PMACTR_CMD_RESUME)
		pmactr_event_resume(&pmactr_family);
	return err;
}

static int pmactr_save_get(struct sk_buff *skb, struct netlink_callback *cb)
{
	return pmactr_save_dump(skb, cb, &pmactr_family);
}

static int pmactr_schema_get(struct sk_buff *skb, struct genl_info *info)
{
	struct sk_buff *reply = genlmsg_new(PMACTR_LARGE_MESSAGE, GFP_KERNEL);
	void *header;

	if (!reply)
		return -ENOMEM;

	header = genlmsg_put_reply(reply, info, &pmactr_family, 0, PMACTR_CMD_SCHEMA_GET);
	if (!header || pmactr_put_schema(reply)) {
		nlmsg_free(reply);
		return -EMSGSIZE;
	}

	genlmsg_end(reply, header);
	return genlmsg_reply(reply, info);
}

static const struct genl_ops pmactr_ops[] = {
	{
		.cmd = PMACTR_CMD_PORT_GET,
		.start = pmactr_start,
		.dumpit = pmactr_port_get,
		.done = pmactr_dump_done,
		.policy = pmactr_ports_policy,
		.maxattr = ARRAY_SIZE(pmactr_ports_policy) - 1,
	}, {
		.cmd = PMACTR_CMD_WATCH_GET,
		.start = pmactr_start,
		.dumpit = pmactr_watch_get,
		.done = pmactr_dump_done,
		.policy = pmactr_watches_policy,
		.maxattr = ARRAY_SIZE(pmactr_watches_policy) - 1,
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
	}, {
		.cmd = PMACTR_CMD_SCHEMA_GET,
		.doit = pmactr_schema_get,
	}, {
		.cmd = PMACTR_CMD_WATCH_SET,
		.doit = pmactr_watch_doit,
		.policy = pmactr_set_policy,
		.maxattr = ARRAY_SIZE(pmactr_set_policy) - 1,
	}, {
		.cmd = PMACTR_CMD_WATCH_FLUSH,
		.doit = pmactr_flush_doit,
		.policy = pmactr_target_policy,
		.maxattr = ARRAY_SIZE(pmactr_target_policy) - 1,
	}, {
		.cmd = PMACTR_CMD_EVENT_GET,
		.dumpit = pmactr_event_get,
	}, {
		.cmd = PMACTR_CMD_SUSPEND,
		.doit = pmactr_suspend_or_resume,
	}, {
		.cmd = PMACTR_CMD_SAVE_GET,
		.start = pmactr_save_start,
		.dumpit = pmactr_save_get,
	}, {
		.cmd = PMACTR_CMD_RESTORE,
		.doit = pmactr_restore_doit,
		.policy = pmactr_restore_policy,
		.maxattr = ARRAY_SIZE(pmactr_restore_policy) - 1,
	}, {
		.cmd = PMACTR_CMD_RESUME,
		.doit = pmactr_suspend_or_resume,
	},
};

static const struct genl_multicast_group pmactr_multicast_groups[] = {
	{ .name = PMACTR_MCGRP_EVENTS },
};

static struct genl_family pmactr_family __ro_after_init = {
	.name = PMACTR_GENL_NAME,
	.version = PMACTR_GENL_VERSION,
	.module = THIS_MODULE,
	.netnsok = true,
	.parallel_ops = true,
	.ops = pmactr_ops,
	.n_ops = ARRAY_SIZE(pmactr_ops),
	.mcgrps = pmactr_multicast_groups,
	.n_mcgrps = ARRAY_SIZE(pmactr_multicast_groups),
};

int __init pmactr_netlink_module_init(pmactr_suspend_fn suspend)
{
	int err;

	pmactr_suspend = suspend;
	err = genl_register_family(&pmactr_family);
	if (!err)
		pmactr_log_listen(pmactr_notify);
	return err;
}

void pmactr_netlink_module_exit(void)
{
	pmactr_log_listen(NULL);
	genl_unregister_family(&pmactr_family);
}
