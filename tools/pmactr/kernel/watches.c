// SPDX-License-Identifier: GPL-2.0
/* Changes and fetches the module's watch list. */
#include "netlink.h"

static struct nlmsghdr *start_change(int cmd, const struct watch *watch)
{
	struct nlmsghdr *message = request_start(cmd, NLM_F_ACK, &watch->target);

	if (watch->guid)
		mnl_attr_put_u64(message, PMACTR_A_GUID, watch->guid);
	if (watch->lid)
		mnl_attr_put_u32(message, PMACTR_A_LID, watch->lid);
	put_flag(message, PMACTR_A_PEER, is_peer(watch));
	return message;
}

static void put_options(struct nlmsghdr *message, const struct watch *watch)
{
	if (watch->interval_ms)
		mnl_attr_put_u32(message, PMACTR_A_INTERVAL_MS, watch->interval_ms);
	if (watch->sl != NONE)
		mnl_attr_put_u32(message, PMACTR_A_SL, watch->sl);
	if (watch->groups)
		mnl_attr_put_u32(message, PMACTR_A_GROUPS, watch->groups);
}

/* This is not for merged watches, since the request has one "clear" flag for all its ports. */
char *add_watch(const struct watch *watch)
{
	struct nlmsghdr *message = start_change(PMACTR_CMD_WATCH_ADD, watch);

	put_ports(message, PMACTR_A_PORTS, &watch->ports);
	put_flag(message, PMACTR_A_CLEAR, watch->clear_all || has_ports(&watch->clear_ports));
	put_options(message, watch);
	return request_send(NULL, NULL);
}

char *set_watch(const struct watch *watch)
{
	struct nlmsghdr *message = start_change(PMACTR_CMD_WATCH_SET, watch);

	put_flag(message, PMACTR_A_ALL_PORTS, watch->all && !is_peer(watch));
	put_flag(message, PMACTR_A_CLEAR, watch->clear_all);
	put_ports(message, PMACTR_A_PORTS, &watch->ports);
	put_ports(message, PMACTR_A_CLEAR_PORTS, &watch->clear_ports);
	put_options(message, watch);
	return request_send(NULL, NULL);
}

char *delete_watch(const struct watch *watch)
{
	put_ports(start_change(PMACTR_CMD_WATCH_DEL, watch), PMACTR_A_PORTS, &watch->ports);
	return request_send(NULL, NULL);
}

/* Delete a whole watch, but leave its totals to any other that finds the node. */
char *retire_watch(const struct watch *watch)
{
	put_flag(start_change(PMACTR_CMD_WATCH_DEL, watch), PMACTR_A_KEEP, true);
	return request_send(NULL, NULL);
}

char *flush_watches(const struct target *target)
{
	request_start(PMACTR_CMD_WATCH_FLUSH, NLM_F_ACK, target);
	return request_send(NULL, NULL);
}

static struct target get_target(const struct nlattr **attrs)
{
	struct target target = { .port = mnl_attr_get_u32(attrs[PMACTR_A_PORT]) };

	get_string(attrs[PMACTR_A_DEVICE], target.device, DEVICE_SIZE);
	return target;
}

static int got_local_port(const struct nlmsghdr *message, void *data)
{
	const struct nlattr *attrs[PMACTR_A_MAX + 1];
	struct targets *ports = data;

	parse_message(message, attrs);
	if (attrs[PMACTR_A_INFINIBAND])
		*append(ports) = get_target(attrs);
	return MNL_CB_OK;
}

/* Append the local InfiniBand ports of a device, or of all. */
char *fetch_fabric_ports(const struct target *target, struct targets *ports)
{
	put_flag(request_start(PMACTR_CMD_PORT_GET, NLM_F_DUMP, target), PMACTR_A_LOCAL, true);
	return request_send(got_local_port, ports);
}

static void get_ports(const struct nlattr *attr, struct port_set *set)
{
	if (attr)
		memcpy(set, mnl_attr_get_payload(attr), sizeof(*set));
}

static int got_watch(const struct nlmsghdr *message, void *data)
{
	const struct nlattr *attrs[PMACTR_A_MAX + 1];
	struct watch *watch = append((struct watches *)data);

	parse_message(message, attrs);
	watch->target = get_target(attrs);
	watch->guid = get_u64(attrs[PMACTR_A_GUID]);
	watch->lid = get_u32(attrs[PMACTR_A_LID]);
	watch->interval_ms = get_u32(attrs[PMACTR_A_INTERVAL_MS]);
	watch->sl = get_u32(attrs[PMACTR_A_SL]);
	watch->groups = get_u32(attrs[PMACTR_A_GROUPS]);
	watch->state = get_u32(attrs[PMACTR_A_STATE]);
	watch->all = attrs[PMACTR_A_PEER] || attrs[PMACTR_A_ALL_PORTS];
	watch->clear_all = attrs[PMACTR_A_CLEAR];
	get_ports(attrs[PMACTR_A_PORTS], &watch->ports);
	get_ports(attrs[PMACTR_A_CLEAR_PORTS], &watch->clear_ports);
	return MNL_CB_OK;
}

char *fetch_watches(const struct target *target, struct watches *watches)
{
	char *problem = fetch_schema();

	if (problem)
		return problem;
	request_start(PMACTR_CMD_WATCH_GET, NLM_F_DUMP, target);
	return request_send(got_watch, watches);
}
