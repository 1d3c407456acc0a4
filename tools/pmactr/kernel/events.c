// SPDX-License-Identifier: GPL-2.0
/* The module's event log, and its live events. */
#include <err.h>
#include <errno.h>
#include <linux/genetlink.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "events.h"
#include "netlink.h"
#include "port_message.h"
#include "schema.h"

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

/* Oldest first. Exits on an error. */
struct events fetch_events(void)
{
	struct events events = {};

	fetch_schema();
	dump(PMACTR_CMD_EVENT_GET, &(struct target){ .port = NONE }, got_event, &events);
	return events;
}

static void join(unsigned int group)
{
	if (mnl_socket_setsockopt(live, NETLINK_ADD_MEMBERSHIP, &group, sizeof(group)))
		err(EXIT_FAILURE, "netlink");
}

/* Exits on an error. */
void subscribe_to_events(void)
{
	const char *failure;

	/* This group, whose number is its family's, tells when the module goes. */
	live = open_socket();
	join(GENL_ID_CTRL);

	fetch_schema();
	failure = find_family(&subscribed);
	if (failure)
		errx(EXIT_FAILURE, "%s", failure);
	join(subscribed.events_group);
}

static bool module_has_gone(void)
{
	struct family family;

	return find_family(&family) || family.id != subscribed.id;
}

enum received receive_event(struct event *event, int timeout_ms)
{
	static __u32 buffer[8192];
	const struct nlmsghdr *message = (const struct nlmsghdr *)buffer;
	struct pollfd readable = { mnl_socket_get_fd(live), POLLIN };

	if (poll(&readable, 1, timeout_ms) <= 0)
		return RECEIVED_NOTHING;

	if (mnl_socket_recvfrom(live, buffer, sizeof(buffer)) < 0) {
		if (errno != ENOBUFS)
			err(EXIT_FAILURE, "netlink");
		/* The kernel reports no further overrun until the queue is empty. */
		while (recv(readable.fd, buffer, sizeof(buffer), MSG_DONTWAIT) > 0)
			;
		return module_has_gone() ? RECEIVED_END : RECEIVED_OVERRUN;
	}

	if (message->nlmsg_type != subscribed.id)
		return module_has_gone() ? RECEIVED_END : RECEIVED_NOTHING;

	parse_event(message, event);
	return RECEIVED_EVENT;
}
