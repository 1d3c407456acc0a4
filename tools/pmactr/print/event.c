// SPDX-License-Identifier: GPL-2.0
/* An entry of the event log, a gap in it, and an ack. */
#include "print.h"

static const char * const event_names[] = {
	[PMACTR_EVENT_RISE] = "rise",
	[PMACTR_EVENT_LINK] = "link",
	[PMACTR_EVENT_CLEARED] = "cleared",
	[PMACTR_EVENT_SATURATED] = "saturated",
	[PMACTR_EVENT_FAILING] = "failing",
	[PMACTR_EVENT_RECOVERED] = "recovered",
	[PMACTR_EVENT_NODE] = "node",
	[PMACTR_EVENT_REMOVED] = "removed",
	[PMACTR_EVENT_OWN_CLEAR] = "own_clear",
	[PMACTR_EVENT_ADDED] = "added",
	[PMACTR_EVENT_MOVED] = "moved",
	[EVENT_BUS] = "pcie",
	[EVENT_EPISODE] = "waiting",
};

static char *episode_sentence(const struct event *event)
{
	struct finding sum = { FAULT_WAITING };

	add_episode(&sum, event, LONG_AGO, FAR_AHEAD);
	return finding_text(NULL, &sum);
}

static char *sentence(const struct event *event)
{
	g_autofree char *count = count_text(event->count);
	g_autofree char *times = plural_text(event->count, "time");
	g_autofree char *link = link_text(&event->link);

	switch (event->type) {
	case PMACTR_EVENT_RISE:
		return g_strdup_printf("%s rose by %s%s", event->counter, count,
				       event->link_lost ? ", with a loss of the link" : "");
	case PMACTR_EVENT_LINK:
		return g_strdup_printf("the link is %s", link);
	case PMACTR_EVENT_CLEARED:
		return g_strdup_printf("someone else cleared %s", event->counter);
	case PMACTR_EVENT_OWN_CLEAR:
		return g_strdup_printf("pmactr cleared %s in the hardware, %s", event->counter,
				       times);
	case PMACTR_EVENT_SATURATED:
		return g_strdup_printf("%s reached its ceiling", event->counter);
	case PMACTR_EVENT_FAILING:
		return g_strdup("stopped answering");
	case PMACTR_EVENT_RECOVERED:
		return g_strdup("answers again");
	case PMACTR_EVENT_NODE:
		if (event->old_guid == event->port.guid)
			return g_strdup_printf("moved here from lid %u", event->old_lid);
		return g_strdup_printf("node 0x%016llx is here now, in place of 0x%016llx",
				       event->port.guid, event->old_guid);
	case PMACTR_EVENT_REMOVED:
		return g_strdup("the adapter has gone");
	case PMACTR_EVENT_ADDED:
		return g_strdup("the adapter is there again");
	case PMACTR_EVENT_MOVED:
		return g_strdup("the adapter has moved to another namespace, guest or device");
	case EVENT_EPISODE:
		return episode_sentence(event);
	case EVENT_BUS:
		return g_strdup_printf("the PCIe link runs at %g%% of its best",
				       event->count * 100.0 / FULL_BUS);
	}
	return g_strdup("an event that this command does not know");
}

void print_event_text(const struct event *event)
{
	g_autofree char *time = time_text(event->time_ms);
	g_autofree char *port = port_title(&event->port);
	g_autofree char *text = sentence(event);

	printf("%s %s: %s\n", time, port, text);
}

static void add_when_and_what(struct json_object *object, __u64 time_ms, const char *name)
{
	add_u64(object, "time_ms", time_ms);
	add_string(object, "event", name);
}

struct json_object *event_json(const struct event *event)
{
	const char *name = event->type < ARRAY_SIZE(event_names) ? event_names[event->type] : NULL;
	struct json_object *object = port_name_json(&event->port);

	add_when_and_what(object, event->time_ms, name ?: "unknown");
	if (event->type == EVENT_EPISODE) {
		add_episode_json(object, &event->episode);
		add_u64(object, "duration_ms", event->count);
	} else if (event->counter[0]) {
		add_string(object, "counter", event->counter);
	}
	if (is_own_event(event) && !event->port.remote && event->port.description[0])
		add_string(object, "part", event->port.description);
	if (can_grow(event) || event->type == EVENT_BUS)
		add_u64(object, "count", event->count);
	if (event->link_lost)
		add_bool(object, "link_lost", true);
	if (event->type == PMACTR_EVENT_LINK)
		json_object_object_add(object, "link", link_json(&event->link));
	if (event->type == PMACTR_EVENT_NODE) {
		json_object_object_add(object, "old_guid", guid_json(event->old_guid));
		json_object_object_add(object, "old_lid", nonzero_json(event->old_lid));
	}
	return object;
}

void print_ack_text(const struct remembered *ack)
{
	g_autofree char *note = printable_line(ack->note ?: "");
	g_autofree char *time = time_text(ack->when.wall_ms);
	g_autofree char *port = port_title(&ack->id);

	printf("%s %s: acknowledged%s%s\n", time, port, *note ? ": " : "", note);
}

struct json_object *ack_json(const struct remembered *ack)
{
	struct json_object *object = port_name_json(&ack->id);

	add_when_and_what(object, ack->when.wall_ms, "ack");
	add_string(object, "note", ack->note);
	return object;
}

void print_lost_text(__u64 time_ms, __u64 count)
{
	g_autofree char *time = time_text(time_ms);
	g_autofree char *number = count_text(count);

	printf("%s lost: %s of this host's events did not fit in the log\n", time, number);
}

struct json_object *lost_json(__u64 time_ms, __u64 count)
{
	struct json_object *object = json_object_new_object();

	add_when_and_what(object, time_ms, "lost");
	add_u64(object, "count", count);
	return object;
}
