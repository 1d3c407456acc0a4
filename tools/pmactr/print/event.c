// SPDX-License-Identifier: GPL-2.0
/* An entry of the event log, and a gap in it. */
#include "base/format.h"
#include "event.h"
#include "port_name.h"
#include "words.h"

static const char * const event_names[] = {
	[PMACTR_EVENT_RISE] = "rise",
	[PMACTR_EVENT_LINK] = "link",
	[PMACTR_EVENT_CLEARED] = "cleared",
	[PMACTR_EVENT_SATURATED] = "saturated",
	[PMACTR_EVENT_FAILING] = "failing",
	[PMACTR_EVENT_RECOVERED] = "recovered",
	[PMACTR_EVENT_NODE] = "node",
};

static const char *sentence(const struct event *event)
{
	switch (event->type) {
	case PMACTR_EVENT_RISE:
		return format("%s rose by %s", event->counter, count_text(event->count));
	case PMACTR_EVENT_LINK:
		return format("the link is %s", link_text(&event->link));
	case PMACTR_EVENT_CLEARED:
		return format("someone else cleared %s", event->counter);
	case PMACTR_EVENT_SATURATED:
		return format("%s reached its ceiling", event->counter);
	case PMACTR_EVENT_FAILING:
		return "stopped answering";
	case PMACTR_EVENT_RECOVERED:
		return "answers again";
	case PMACTR_EVENT_NODE:
		if (event->old_guid == event->port.guid)
			return format("moved here from lid %u", event->old_lid);
		return format("node 0x%016llx is here now, in place of 0x%016llx", event->port.guid,
			      event->old_guid);
	}
	return "an event that this command does not know";
}

void print_event_text(const struct event *event)
{
	printf("%s %s: %s\n", time_text(event->time_ms), port_title(&event->port), sentence(event));
}

static void add_when_and_what(struct json_object *object, __u64 time_ms, const char *name)
{
	json_object_object_add(object, "time_ms", u64_json(time_ms));
	json_object_object_add(object, "event", json_object_new_string(name));
}

struct json_object *event_json(const struct event *event)
{
	struct json_object *object = port_name_json(&event->port);

	add_when_and_what(object, event->time_ms,
			  event->type < ARRAY_SIZE(event_names) ? event_names[event->type] :
								  "unknown");
	if (event->counter[0])
		json_object_object_add(object, "counter", json_object_new_string(event->counter));
	if (event->type == PMACTR_EVENT_RISE)
		json_object_object_add(object, "count", u64_json(event->count));
	if (event->type == PMACTR_EVENT_LINK)
		json_object_object_add(object, "link", link_json(&event->link));
	if (event->type == PMACTR_EVENT_NODE) {
		json_object_object_add(object, "old_guid", guid_json(event->old_guid));
		json_object_object_add(object, "old_lid", nonzero_json(event->old_lid));
	}
	return object;
}

void print_lost_text(__u64 time_ms, __u64 count)
{
	printf("%s lost: %s of this host's events did not fit in the log\n", time_text(time_ms),
	       count_text(count));
}

struct json_object *lost_json(__u64 time_ms, __u64 count)
{
	struct json_object *object = json_object_new_object();

	add_when_and_what(object, time_ms, "lost");
	json_object_object_add(object, "count", u64_json(count));
	return object;
}
