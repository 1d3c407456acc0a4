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
				       event->link_lost ? ", as the link went down" : "");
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
		return g_strdup("fell silent");
	case PMACTR_EVENT_RECOVERED:
		return g_strdup("answers again");
	case PMACTR_EVENT_NODE:
		if (event->old_guid == event->port.guid)
			return g_strdup_printf("moved here from lid %u", event->old_lid);
		return g_strdup_printf("node 0x%016llx is here now, in place of 0x%016llx",
				       event->port.guid, event->old_guid);
	case PMACTR_EVENT_REMOVED:
		return g_strdup("the adapter is missing");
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

/* Every entry begins with its time, and with its port unless that is NULL. */
static struct json_object *start_entry(__u64 time_ms, const struct port_id *id, bool json)
{
	struct json_object *row = !json ? NULL : id ? port_name_json(id) : json_object_new_object();
	g_autofree char *port = id && !json ? port_title(id) : NULL;
	g_autofree char *time = time_text(time_ms);

	put_field(row, "time_ms", u64_json(time_ms), true, "%s %s%s", time, port ?: "",
		  id ? ": " : "");
	return row;
}

static void add_details(struct json_object *object, const struct event *event)
{
	if (event->type == EVENT_EPISODE) {
		add_episode_json(object, &event->episode);
		add_u64(object, "duration_ms", event->count);
	} else if (event->counter[0]) {
		add_string(object, "counter", event->counter);
	}
	if (*event_part(event))
		add_string(object, "part", event->port.description);
	if (can_grow(event) || event->type == EVENT_BUS)
		add_u64(object, "count", event->count);
	if (event->link_lost)
		add_bool(object, "link_lost", true);
	if (event->type == PMACTR_EVENT_LINK)
		add_json(object, "link", link_json(&event->link));
	if (event->type == PMACTR_EVENT_NODE) {
		add_json(object, "old_guid", guid_json(event->old_guid));
		add_json(object, "old_lid", nonzero_json(event->old_lid));
	}
}

void print_event(const struct event *event, bool json)
{
	const char *name = event->type < ARRAY_SIZE(event_names) ? event_names[event->type] : NULL;
	struct json_object *row = start_entry(event->time_ms, &event->port, json);
	g_autofree char *text = json ? NULL : sentence(event);

	put_field(row, "event", text_json(name ?: "unknown"), true, "%s", text);
	if (row)
		add_details(row, event);
	end_row(row);
}

void print_ack(const struct remembered *ack, bool json)
{
	struct json_object *row = start_entry(ack->when.wall_ms, &ack->id, json);
	g_autofree char *note = printable_line(ack->note ?: "");

	put_field(row, "event", text_json("ack"), true, "acknowledged");
	put_field(row, "note", text_json(ack->note), *note, ": %s", note);
	end_row(row);
}

/* This prints nothing for a count of 0. */
void print_lost(__u64 time_ms, __u64 count, bool json)
{
	g_autofree char *number = count_text(count);
	struct json_object *row;

	if (!count)
		return;

	row = start_entry(time_ms, NULL, json);
	put_field(row, "event", text_json("lost"), true, "lost: ");
	put_field(row, "count", u64_json(count), true,
		  "%s of this host's events did not fit in the log", number);
	end_row(row);
}
