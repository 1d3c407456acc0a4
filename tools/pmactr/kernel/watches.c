// SPDX-License-Identifier: GPL-2.0
/* Changes and fetches the module's watch list. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/format.h"
#include "netlink.h"
#include "schema.h"
#include "watches.h"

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

static const char *finish(const struct target *target, mnl_cb_t callback, void *data)
{
	const char *failure = request_send(callback, data);

	return failure && target->device[0] ? format("%s: %s", target_text(target), failure) :
					      failure;
}

/* Takes what one line says. */
const char *add_watch(const struct watch *watch)
{
	struct nlmsghdr *message = start_change(PMACTR_CMD_WATCH_ADD, watch);

	put_ports(message, PMACTR_A_PORTS, &watch->ports);
	put_flag(message, PMACTR_A_CLEAR, watch->clear_all || has_ports(&watch->clear_ports));
	put_options(message, watch);
	return finish(&watch->target, NULL, NULL);
}

const char *set_watch(const struct watch *watch)
{
	struct nlmsghdr *message = start_change(PMACTR_CMD_WATCH_SET, watch);

	put_flag(message, PMACTR_A_ALL_PORTS, watch->all && !is_peer(watch));
	put_flag(message, PMACTR_A_CLEAR, watch->clear_all);
	put_ports(message, PMACTR_A_PORTS, &watch->ports);
	put_ports(message, PMACTR_A_CLEAR_PORTS, &watch->clear_ports);
	put_options(message, watch);
	return finish(&watch->target, NULL, NULL);
}

const char *delete_watch(const struct watch *watch)
{
	put_ports(start_change(PMACTR_CMD_WATCH_DEL, watch), PMACTR_A_PORTS, &watch->ports);
	return finish(&watch->target, NULL, NULL);
}

/* Delete a whole watch, but leave its totals to any other that finds the node. */
const char *retire_watch(const struct watch *watch)
{
	put_flag(start_change(PMACTR_CMD_WATCH_DEL, watch), PMACTR_A_KEEP, true);
	return finish(&watch->target, NULL, NULL);
}

const char *flush_watches(const struct target *target)
{
	request_start(PMACTR_CMD_WATCH_FLUSH, NLM_F_ACK, target);
	return finish(target, NULL, NULL);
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
	if (ports && attrs[PMACTR_A_INFINIBAND])
		*append(ports) = get_target(attrs);
	return MNL_CB_OK;
}

/* Append the local InfiniBand ports of a device, or of all. */
const char *fetch_fabric_ports(const struct target *target, struct targets *ports)
{
	put_flag(request_start(PMACTR_CMD_PORT_GET, NLM_F_DUMP, target), PMACTR_A_LOCAL, true);
	return finish(target, got_local_port, ports);
}

/* Whether the module has such a port. */
const char *check_target(const struct target *target)
{
	return fetch_fabric_ports(target, NULL);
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

/* Exits on an error. */
struct watches fetch_watches(const struct target *target)
{
	struct watches watches = {};
	struct nlmsghdr *message;
	const char *failure;

	fetch_schema();
	message = request_start(PMACTR_CMD_WATCH_GET, NLM_F_DUMP, target);
	put_flag(message, PMACTR_A_WITH_GUIDS, true);
	failure = finish(target, got_watch, &watches);
	if (failure)
		errx(EXIT_FAILURE, "%s", failure);
	return watches;
}
