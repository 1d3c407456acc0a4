// SPDX-License-Identifier: GPL-2.0
/* Changes and fetches the module's watch list. */
#include "base/format.h"
#include "netlink.h"
#include "schema.h"
#include "watches.h"

static const char *send_watch(int cmd, const struct watch *watch)
{
	struct nlmsghdr *message = request_start(cmd, NLM_F_ACK, &watch->target);
	const char *failure;

	if (watch->lid)
		mnl_attr_put_u32(message, PMACTR_A_LID, watch->lid);
	else
		mnl_attr_put(message, PMACTR_A_PEER, 0, "");
	if (watch->has_ports)
		mnl_attr_put(message, PMACTR_A_PORTS, sizeof(watch->ports), &watch->ports);
	if (watch->clear && cmd == PMACTR_CMD_WATCH_ADD)
		mnl_attr_put(message, PMACTR_A_CLEAR, 0, "");

	failure = request_send(NULL, NULL);
	return failure ? format("%s: %s", target_text(&watch->target), failure) : NULL;
}

const char *add_watch(const struct watch *watch)
{
	return send_watch(PMACTR_CMD_WATCH_ADD, watch);
}

const char *delete_watch(const struct watch *watch)
{
	return send_watch(PMACTR_CMD_WATCH_DEL, watch);
}

static __u8 set_byte(const struct nlattr *set, size_t i)
{
	return set ? ((const __u8 *)mnl_attr_get_payload(set))[i] : 0;
}

/* One entry can take three lines to say, each of which "watch add" accepts. */
static int got_watch(const struct nlmsghdr *message, void *data)
{
	const struct nlattr *attrs[PMACTR_A_MAX + 1];
	watch_cb_t callback = data;
	enum pmactr_state state;
	struct watch watch = {};
	size_t i;
	int clear;

	parse_message(message, attrs);
	snprintf(watch.target.device, DEVICE_SIZE, "%s", mnl_attr_get_str(attrs[PMACTR_A_DEVICE]));
	watch.target.port = mnl_attr_get_u32(attrs[PMACTR_A_PORT]);
	state = mnl_attr_get_u32(attrs[PMACTR_A_STATE]);
	watch.lid = attrs[PMACTR_A_LID] ? mnl_attr_get_u32(attrs[PMACTR_A_LID]) : 0;
	watch.clear = attrs[PMACTR_A_CLEAR];
	if (attrs[PMACTR_A_PEER] || attrs[PMACTR_A_ALL_PORTS])
		callback(&watch, state);

	for (clear = 0; clear < 2; clear++) {
		watch.clear = clear;
		watch.has_ports = false;
		for (i = 0; i < PMACTR_PORT_SET_SIZE; i++) {
			watch.ports.bits[i] = set_byte(attrs[PMACTR_A_CLEAR_PORTS], i) ^
					      (clear ? 0 : set_byte(attrs[PMACTR_A_PORTS], i));
			watch.has_ports |= watch.ports.bits[i];
		}
		if (watch.has_ports)
			callback(&watch, state);
	}
	return MNL_CB_OK;
}

/* Exits on an error. */
void fetch_watches(const struct target *target, watch_cb_t callback)
{
	fetch_schema();
	dump(PMACTR_CMD_WATCH_GET, target, got_watch, callback);
}
