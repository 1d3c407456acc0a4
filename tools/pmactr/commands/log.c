// SPDX-License-Identifier: GPL-2.0
/*
 * pmactr log
 *
 * A rise goes on growing for a minute. A follower prints what it has grown by,
 * so that its lines add up too, and at doubling pauses, so that a storm is a few lines.
 */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/clock.h"
#include "kernel/events.h"
#include "kernel/ports.h"
#include "log.h"
#include "print/event.h"
#include "select/parse.h"
#include "select/selection.h"
#include "select/words.h"
#include "store/marks.h"

#define SYNTAX		"log [SELECT] [since 10m|MARK] [follow]"

/* A rise that has not grown for this long will not. */
#define QUIET_SECONDS	120

struct rise {
	struct event event;	/* the latest word on it */
	__u64 printed;
	double heard_at;
	double print_at;
	double pause;
};

struct reader {
	struct selection selection;
	bool json;
	bool follow;
	__u64 max_age_ms;	/* until the backlog is done */
	__u64 last_id;
	struct {
		struct rise *at;	/* by ID */
		size_t count;
	} rises;
};

static sig_atomic_t stopped_by;

static void put_json(const struct reader *reader, struct json_object *object)
{
	(reader->follow ? json_line : json_list_add)(object);
}

static void put_event(const struct reader *reader, const struct event *event)
{
	if (reader->json)
		put_json(reader, event_json(event));
	else
		print_event_text(event);
}

static int by_id(const void *id, const void *rise)
{
	return compare_u64(*(const __u64 *)id, ((const struct rise *)rise)->event.id);
}

/* An entry may come any number of times, from the log and live. */
static void take_event(struct reader *reader, const struct event *event)
{
	if (event->id <= reader->last_id) {
		struct rise *rise = search_first(&reader->rises, &event->id, by_id);

		if (rise && event->count > rise->event.count) {
			rise->event = *event;
			rise->event.time_ms = wall_ms() - event->age_ms;
			rise->heard_at = now();
		}
		return;
	}

	reader->last_id = event->id;
	if (!selects(&reader->selection, &event->port))
		return;

	if (event->age_ms <= reader->max_age_ms)
		put_event(reader, event);
	if (reader->follow && event->type == PMACTR_EVENT_RISE &&
	    event->age_ms < 1000 * QUIET_SECONDS)
		*append(&reader->rises) = (struct rise) {
			*event, event->count, now(), now() + 1, 1
		};
}

static void read_log(struct reader *reader)
{
	struct events events = fetch_events();
	__u64 lost = 0, time_ms = 0, unseen;
	const struct event *event;

	for_each(event, &events) {
		if (event->id <= reader->last_id || event->age_ms > reader->max_age_ms)
			continue;
		unseen = event->id - reader->last_id - 1;
		lost += event->lost < unseen ? event->lost : unseen;
		time_ms = time_ms ?: event->time_ms;
	}
	if (lost && reader->json)
		put_json(reader, lost_json(time_ms, lost));
	else if (lost)
		print_lost_text(time_ms, lost);

	for_each(event, &events)
		take_event(reader, event);
	reader->max_age_ms = ~0ULL;
	free(events.at);
}

static void put_growth(struct reader *reader, bool at_once)
{
	double time = now();
	struct event growth;
	struct rise *rise;

	for_each(rise, &reader->rises) {
		if (rise->event.count == rise->printed || (time < rise->print_at && !at_once))
			continue;

		growth = rise->event;
		growth.count -= rise->printed;
		put_event(reader, &growth);
		rise->printed = rise->event.count;
		rise->pause *= 2;
		rise->print_at = time + rise->pause;
	}
}

/* Only while no event is waiting, which might be about one of them. */
static void forget_quiet_rises(struct reader *reader, double time)
{
	size_t i, kept = 0;

	for (i = 0; i < reader->rises.count; i++)
		if (time - reader->rises.at[i].heard_at < QUIET_SECONDS)
			reader->rises.at[kept++] = reader->rises.at[i];
	reader->rises.count = kept;
}

static void stop(int number)
{
	stopped_by = number;
}

static int follow(struct reader *reader)
{
	enum received received = RECEIVED_OVERRUN;
	struct event event;
	double asked_at;

	subscribe_to_events();
	signal(SIGINT, stop);
	signal(SIGTERM, stop);

	while (received != RECEIVED_END && !stopped_by && !ferror(stdout)) {
		if (received == RECEIVED_OVERRUN)
			read_log(reader);
		put_growth(reader, false);
		fflush(stdout);

		asked_at = now();
		received = receive_event(&event, 500);
		if (received == RECEIVED_EVENT)
			take_event(reader, &event);
		else if (received == RECEIVED_NOTHING)
			forget_quiet_rises(reader, asked_at);
	}

	put_growth(reader, true);
	fflush(stdout);
	free(reader->rises.at);
	if (received == RECEIVED_END)
		errx(EXIT_FAILURE, "the pmactr module has been unloaded");
	return EXIT_SUCCESS;
}

static __u64 parse_since(const char *text)
{
	struct baseline mark;
	__u64 ms, time_ms;

	if (parse_duration(text, &ms))
		return ms;
	if (!has_mark(text))
		usage_if("expected a mark that exists, or a time such as 30s, 10m, 2h or 7d");

	mark = load_mark(text);
	time_ms = wall_ms();
	ms = time_ms > mark.time_ms ? time_ms - mark.time_ms : 0;
	free_baseline(&mark);
	return ms;
}

static void ignore_port(struct port *port, void *data)
{
	(void)port;
	(void)data;
}

/* A device that has gone may still be in the log. Any other that is unknown is a mistake. */
static void check_device(const struct selection *selection)
{
	struct selection local = { selection->target, .local = true, .syntax = SYNTAX };
	struct events events = fetch_events();
	const struct event *event;
	bool logged = false;

	for_each(event, &events)
		logged |= !strcmp(event->port.local.device, local.target.device);
	free(events.at);
	if (!logged)
		walk_any_ports(&local, ignore_port, NULL);
}

int cmd_log(int argc, char **argv, bool json)
{
	struct reader reader = { SELECT_ALL, json, .max_age_ms = ~0ULL };
	char **word = argv;

	while (word < argv + argc) {
		if (take(&word, "follow"))
			reader.follow = true;
		else if (take(&word, "since"))
			reader.max_age_ms = parse_since(value(&word));
		else
			take_selection(&word, word == argv, &reader.selection, SYNTAX);
	}

	if (reader.selection.target.device[0])
		check_device(&reader.selection);
	if (reader.follow)
		return follow(&reader);

	read_log(&reader);
	if (json)
		json_list_end();
	return EXIT_SUCCESS;
}
