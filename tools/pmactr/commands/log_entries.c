// SPDX-License-Identifier: GPL-2.0
/* Prints what has happened so far: the module's log, the history and the acks, as one list. */
#include "log_entries.h"

struct merge {
	const struct reader *reader;
	const struct events *log;
	size_t next_event;
	struct baseline acks;
	size_t next_ack;
	struct local_ports ports;
};

void put_event(const struct reader *reader, const struct event *event)
{
	struct event shown = *event;

	shown.link.ethernet = event->type == PMACTR_EVENT_LINK && !event->port.remote &&
			      is_ethernet(&event->port.local);
	print_event(&shown, reader->json);
}

static bool is_in_period(const struct period *period, const struct event *event)
{
	return event->grown_at >= period->since && event->made_at <= period->until;
}

static void put_if_wanted(const struct reader *reader, const struct event *event)
{
	if (is_in_period(&reader->period, event) && selects(&reader->selection, &event->port))
		put_event(reader, event);
}

static void put_acks_up_to(struct merge *merge, __s64 at)
{
	const struct reader *reader = merge->reader;

	for (; merge->next_ack < merge->acks.count; merge->next_ack++) {
		struct remembered *ack = &merge->acks.at[merge->next_ack];

		if (ack->at >= at || ack->at > reader->period.until)
			return;

		use_present_name(&ack->id, &merge->ports);
		if (ack->at >= reader->period.since && selects(&reader->selection, &ack->id))
			print_ack(ack, reader->json);
	}
}

static void put_up_to(struct merge *merge, __s64 at)
{
	for (; merge->next_event < merge->log->count; merge->next_event++) {
		const struct event *event = &merge->log->at[merge->next_event];

		if (event->made_at > at)
			break;
		put_acks_up_to(merge, event->made_at);
		put_if_wanted(merge->reader, event);
	}
	put_acks_up_to(merge, at);
}

static void put_recorded(const struct event *recorded, void *data)
{
	struct event event = *recorded;
	struct merge *merge = data;

	if (event.type == EVENT_SEEN || event.type == EVENT_LOOKING || event.type == EVENT_FEC ||
	    is_in_log(merge->log, &event))
		return;

	put_up_to(merge, event.made_at);
	use_present_name(&event.port, &merge->ports);
	put_if_wanted(merge->reader, &event);
}

/* What the log has dropped is lost only if it was not recorded. */
static void put_gaps(const struct reader *reader, const struct events *log, bool with_history)
{
	__u64 lost = 0, time_ms = 0;

	for_each(event, log) {
		if (!is_in_period(&reader->period, event))
			continue;

		time_ms = time_ms ?: event->time_ms;
		lost += event->lost;
		if (event->lost && with_history)
			lost -= count_recorded(event->id - event->lost, event->id - 1);
	}
	print_lost(time_ms, lost, reader->json);
}

/* A device that has gone may still have events. Any other that is unknown is a mistake. */
static char *check_device(const struct selection *selection, const struct events *log)
{
	struct selection local = { selection->target, .local = true, .syntax = selection->syntax };
	const char *device = selection->target.device;

	if (!*device || has_device_history(device) ||
	    find_in(event, log, !strcmp(event->port.local.device, device)))
		return NULL;
	return walk_any_ports(&local, NULL, NULL);
}

static int by_time_and_port(const void *first, const void *second)
{
	const struct remembered *a = first, *b = second;

	return (a->at > b->at) - (a->at < b->at) ?: compare_ports(a, b);
}

static void merge_and_put(const struct reader *reader, const struct events *log, bool with_history)
{
	struct merge merge = { reader, log, .ports = list_local_ports() };
	char *problem = with_history ? load_acks(&merge.acks) : NULL;

	sort(&merge.acks, by_time_and_port);
	merge.next_ack = problem ? merge.acks.count : 0;
	complain(problem);

	put_gaps(reader, log, with_history);
	if (with_history)
		walk_history(reader->period.since, put_recorded, &merge);
	put_up_to(&merge, FAR_AHEAD);
	free_baseline(&merge.acks);
	free(merge.ports.at);
}

/* This leaves the module's entries in @log. Without the module, the history alone will do. */
char *put_past(struct reader *reader, struct events *log)
{
	struct baseline mark __cleanup(free_baseline) = {};
	char *problem = fetch_events(log);

	open_history();
	if (problem && lacks_module() && !reader->follow && has_history())
		complain(g_steal_pointer(&problem));
	else
		problem = problem ?: check_device(&reader->selection, log);

	/* A service that follows the log must not print the whole history at each start. */
	problem = problem ?: place_period(&reader->period, &mark);
	if (!problem)
		merge_and_put(reader, log, !reader->follow || reader->period.since_text);
	complain(close_history());
	return problem;
}
