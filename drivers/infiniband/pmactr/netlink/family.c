// SPDX-License-Identifier: GPL-2.0
/* The requests of the generic netlink family, and the attributes that each takes. */
#include "netlink/netlink.h"
#include "save/save.h"

#define PORT_POLICY \
	[PMACTR_A_DEVICE] = { .type = NLA_NUL_STRING, .len = IB_DEVICE_NAME_MAX - 1 }, \
	[PMACTR_A_PORT] = NLA_POLICY_MAX(NLA_U32, PMACTR_MAX_PORT)

#define NODE_POLICY \
	[PMACTR_A_LID] = { .type = NLA_U32 }, \
	[PMACTR_A_PEER] = { .type = NLA_FLAG }, \
	[PMACTR_A_GUID] = { .type = NLA_U64 }, \
	[PMACTR_A_PORTS] = NLA_POLICY_EXACT_LEN(PMACTR_PORT_SET_SIZE)

#define OPTION_POLICY \
	[PMACTR_A_CLEAR] = { .type = NLA_FLAG }, \
	[PMACTR_A_INTERVAL_MS] = { .type = NLA_U32 }, \
	[PMACTR_A_SL] = NLA_POLICY_MAX(NLA_U32, PMACTR_MAX_SL), \
	[PMACTR_A_GROUPS] = NLA_POLICY_MAX(NLA_U32, BIT(PMACTR_GROUPS) - 1)

static const struct nla_policy pmactr_filter_policy[] = {
	NODE_POLICY,
	[PMACTR_A_NODES] = { .type = NLA_FLAG },
};

static const struct nla_policy pmactr_ports_policy[] = {
	PORT_POLICY,
	[PMACTR_A_LOCAL] = { .type = NLA_FLAG },
	[PMACTR_A_FILTER] = NLA_POLICY_NESTED(pmactr_filter_policy),
	[PMACTR_A_WITH_GROUPS] = { .type = NLA_FLAG },
	[PMACTR_A_ONLY_RISEN] = { .type = NLA_FLAG },
};

static const struct nla_policy pmactr_watches_policy[] = {
	PORT_POLICY,
	[PMACTR_A_WITH_GUIDS] = { .type = NLA_FLAG },
};

static const struct nla_policy pmactr_add_policy[] = { PORT_POLICY, NODE_POLICY, OPTION_POLICY };

static const struct nla_policy pmactr_set_policy[] = {
	PORT_POLICY, NODE_POLICY, OPTION_POLICY,
	[PMACTR_A_CLEAR_PORTS] = NLA_POLICY_EXACT_LEN(PMACTR_PORT_SET_SIZE),
	[PMACTR_A_ALL_PORTS] = { .type = NLA_FLAG },
};

static const struct nla_policy pmactr_del_policy[] = {
	PORT_POLICY, NODE_POLICY,
	[PMACTR_A_KEEP] = { .type = NLA_FLAG },
};

static const struct nla_policy pmactr_flush_policy[] = { PORT_POLICY };

static const struct nla_policy pmactr_restore_policy[] = {
	[PMACTR_A_ITEM] = { .type = NLA_BINARY, .len = PMACTR_ITEM_SIZE },
};

#define TAKES(table)	.policy = (table), .maxattr = sizeof(table) / sizeof(struct nla_policy) - 1
#define ADMIN		.flags = GENL_ADMIN_PERM

static const struct genl_ops pmactr_ops[] = {
	{ .cmd = PMACTR_CMD_PORT_GET, .dumpit = pmactr_port_get, TAKES(pmactr_ports_policy),
	  .start = pmactr_dump_start, .done = pmactr_dump_done },
	{ .cmd = PMACTR_CMD_WATCH_GET, .dumpit = pmactr_watch_get, TAKES(pmactr_watches_policy),
	  .start = pmactr_dump_start, .done = pmactr_dump_done },
	{ .cmd = PMACTR_CMD_WATCH_ADD, .doit = pmactr_watch_doit, TAKES(pmactr_add_policy), ADMIN },
	{ .cmd = PMACTR_CMD_WATCH_DEL, .doit = pmactr_watch_doit, TAKES(pmactr_del_policy), ADMIN },
	{ .cmd = PMACTR_CMD_SCHEMA_GET, .doit = pmactr_schema_get },
	{ .cmd = PMACTR_CMD_WATCH_SET, .doit = pmactr_watch_doit, TAKES(pmactr_set_policy), ADMIN },
	{ .cmd = PMACTR_CMD_WATCH_FLUSH, .doit = pmactr_flush_doit, TAKES(pmactr_flush_policy),
	  ADMIN },
	{ .cmd = PMACTR_CMD_EVENT_GET, .dumpit = pmactr_event_get },
	{ .cmd = PMACTR_CMD_SUSPEND, .doit = pmactr_suspend_doit, ADMIN },
	{ .cmd = PMACTR_CMD_SAVE_GET, .dumpit = pmactr_save_get, .start = pmactr_save_start,
	  ADMIN },
	{ .cmd = PMACTR_CMD_RESTORE, .doit = pmactr_restore_doit, TAKES(pmactr_restore_policy),
	  ADMIN },
	{ .cmd = PMACTR_CMD_RESUME, .doit = pmactr_suspend_doit, ADMIN },
};

int __init pmactr_netlink_module_init(void)
{
	int err;

	pmactr_family.ops = pmactr_ops;
	pmactr_family.n_ops = ARRAY_SIZE(pmactr_ops);
	err = genl_register_family(&pmactr_family);
	if (!err)
		pmactr_log_listen(pmactr_event_send);
	return err;
}

void pmactr_netlink_module_exit(void)
{
	pmactr_log_listen(NULL);
	genl_unregister_family(&pmactr_family);
}
