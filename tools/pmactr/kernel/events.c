// SPDX-License-Identifier: GPL-2.0
/* The module's event log, and its live events. */
#include <linux/genetlink.h>
#include <poll.h>

#include "netlink.h"

static struct mnl_socket *live;
static struct family subscribed;

static void parse_event(const struct nlmsghdr *message, struct event *event)
{
	const struct nlattr *outer[PMACTR_A_MAX + 1], *attrs[PMACTR_A_EVENT_MAX + 1];
	struct port port = {};

	parse_port(message, &port);
	*event = (struct event){ port.id, port.link };
	parse_message(message, outer);
	parse_nest(outer[PMACTR_A_EVENT], attrs, PMACTR_A_EVENT_MAX);

	event->type = get_u32(attrs[PMACTR_A_EVENT_TYPE]);
	event->id = get_u64(attrs[PMACTR_A_EVENT_ID]);
	event->time_ms = get_u64(attrs[PMACTR_A_EVENT_TIME_MS]);
	event->age_ms = get_u64(attrs[PMACTR_A_EVENT_AGE_MS]);
	event->lost = get_u64(attrs[PMACTR_A_EVENT_LOST]);
	get_string(attrs[PMACTR_A_EVENT_COUNTER], event->counter, sizeof(event->counter));
	event->count = get_u64(attrs[PMACTR_A_EVENT_COUNT]);
	event->old_guid = get_u64(attrs[PMACTR_A_EVENT_OLD_GUID]);
	event->old_lid = get_u32(attrs[PMACTR_A_EVENT_OLD_LID]);
}

static int got_event(const struct nlmsghdr *message, void *data)
{
	parse_event(message, append((struct events *)data));
	return MNL_CB_OK;
}

/* The oldest comes first. */
char *fetch_events(struct events *events)
{
	char *problem = fetch_schema();

	if (problem)
		return problem;
	request_start(PMACTR_CMD_EVENT_GET, NLM_F_DUMP, &(struct target){ .port = NONE });
	return request_send(got_event, events);
}

static char *join(unsigned int group)
{
	if (mnl_socket_setsockopt(live, NETLINK_ADD_MEMBERSHIP, &group, sizeof(group)))
		return g_strdup_printf("netlink: %m");
	return NULL;
}

/* The group of the generic netlink controller, GENL_ID_CTRL, announces when the module goes. */
char *subscribe_to_events(void)
{
	return open_socket(&live) ?: join(GENL_ID_CTRL) ?: fetch_schema() ?:
	       find_family(&subscribed) ?: join(subscribed.events_group);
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
