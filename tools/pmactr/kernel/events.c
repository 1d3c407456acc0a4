// SPDX-License-Identifier: GPL-2.0
/* The module's event log, and its live events. */
#include <linux/capability.h>
#include <linux/genetlink.h>
#include <poll.h>
#include <sys/syscall.h>

#include "netlink.h"

/* The kernel doubles this, and charges about 1.3 KiB for an event that waits. */
#define STORM_BYTES	(32 << 20)

static struct mnl_socket *live;
static struct family subscribed;

static void parse_event(const struct nlmsghdr *message, struct event *event)
{
	const struct nlattr *outer[PMACTR_A_MAX + 1], *attrs[PMACTR_A_EVENT_MAX + 1];
	struct port port = {};

	parse_port(message, false, &port);
	*event = (struct event){ port.id, port.link };
	parse_message(message, outer);
	parse_nest(outer[PMACTR_A_EVENT], attrs, PMACTR_A_EVENT_MAX);

	event->type = get_u32(attrs[PMACTR_A_EVENT_TYPE]);
	event->id = get_u64(attrs[PMACTR_A_EVENT_ID]);
	event->time_ms = get_u64(attrs[PMACTR_A_EVENT_TIME_MS]);
	event->boot = this_boot();
	event->grown_at = get_u64(attrs[PMACTR_A_EVENT_GROWN_AT_MS]);
	event->made_at = get_u64(attrs[PMACTR_A_EVENT_MADE_AT_MS]);
	event->unread_ms = get_u64(attrs[PMACTR_A_EVENT_UNREAD_MS]);
	event->link_lost = attrs[PMACTR_A_EVENT_LINK_LOST];
	get_string(attrs[PMACTR_A_EVENT_BUS], event->bus, sizeof(event->bus));
	event->lost = get_u64(attrs[PMACTR_A_EVENT_LOST]);
	get_string(attrs[PMACTR_A_EVENT_COUNTER], event->counter, sizeof(event->counter));
	event->count = get_u64(attrs[PMACTR_A_EVENT_COUNT]);
	event->old_guid = get_u64(attrs[PMACTR_A_EVENT_OLD_GUID]);
	event->old_lid = get_u32(attrs[PMACTR_A_EVENT_OLD_LID]);
}

struct walk {
	event_cb_t callback;
	void *data;
};

static int got_event(const struct nlmsghdr *message, void *data)
{
	const struct walk *walk = data;
	struct event event;

	parse_event(message, &event);
	walk->callback(&event, walk->data);
	return MNL_CB_OK;
}

/* The oldest comes first. */
char *walk_events(event_cb_t callback, void *data)
{
	request_start(PMACTR_CMD_EVENT_GET, NLM_F_DUMP, &(struct target){ .port = NONE });
	return request_send(got_event, &(struct walk){ callback, data });
}

static void keep_event(const struct event *event, void *events)
{
	*append((struct events *)events) = *event;
}

char *fetch_events(struct events *events)
{
	return fetch_schema() ?: walk_events(keep_event, events);
}

static char *join(unsigned int group)
{
	if (mnl_socket_setsockopt(live, NETLINK_ADD_MEMBERSHIP, &group, sizeof(group)))
		return g_strdup_printf("netlink: %m");
	return NULL;
}

/*
 * The group of the generic netlink controller, GENL_ID_CTRL, announces when a module comes or
 * goes. So even if this fails for want of the module, receive_event() can wait for that.
 */
char *subscribe_to_events(void)
{
	subscribed = (struct family){};
	return (live ? NULL : open_socket(&live)) ?: join(GENL_ID_CTRL) ?: fetch_schema() ?:
	       find_family(&subscribed) ?: join(subscribed.events_group);
}

/*
 * Make room for the events of a storm. Going past the system's limit takes CAP_NET_ADMIN, which
 * is then given up. Without it, a storm is read from the module's log.
 */
char *reserve_room_for_events(void)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct held[_LINUX_CAPABILITY_U32S_3];
	char *problem = open_socket(&live);
	int bytes = STORM_BYTES;

	if (problem ||
	    setsockopt(mnl_socket_get_fd(live), SOL_SOCKET, SO_RCVBUFFORCE, &bytes, sizeof(int)) ||
	    syscall(SYS_capget, &header, held))
		return problem;

	held->permitted &= ~CAP_TO_MASK(CAP_NET_ADMIN);
	held->effective &= held->permitted;
	syscall(SYS_capset, &header, held);
	return NULL;
}

static char *check_module(void)
{
	g_autofree char *problem = NULL;
	struct family family;

	problem = find_family(&family);
	if (problem || family.id != subscribed.id)
		return g_strdup("the pmactr module has been unloaded");
	return NULL;
}

char *receive_event(struct event *event, int timeout_ms, enum received *received)
{
	static __u32 buffer[8192];
	const struct nlmsghdr *message = (const struct nlmsghdr *)buffer;
	struct pollfd readable = { mnl_socket_get_fd(live), POLLIN };

	*received = RECEIVED_NOTHING;
	if (poll(&readable, 1, timeout_ms) <= 0)
		return NULL;

	if (mnl_socket_recvfrom(live, buffer, sizeof(buffer)) < 0) {
		if (errno != ENOBUFS)
			return g_strdup_printf("netlink: %m");
		/* The kernel reports no further overrun until the queue is empty. */
		while (recv(readable.fd, buffer, sizeof(buffer), MSG_DONTWAIT) > 0)
			;
		*received = RECEIVED_OVERRUN;
		return check_module();
	}

	if (message->nlmsg_type != subscribed.id)
		return check_module();

	parse_event(message, event);
	*received = RECEIVED_EVENT;
	return NULL;
}
