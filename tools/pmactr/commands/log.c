// SPDX-License-Identifier: GPL-2.0
/*
 * pmactr log
 *
 * An entry about a rise goes on growing for a minute. "follow" prints what it has grown by, so
 * that the lines add up, and doubles the pause each time, so that a storm takes a few lines.
 */
#include <signal.h>

#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define SYNTAX		"log [SELECT] [since 10m|MARK] [follow]"
#define SINCE		"a mark that exists, or a time such as 30s, 10m, 2h or 7d"

/* How often "follow" looks for rises that have grown. */
#define LOOK_MS		500
/* A rise that has not grown for this long never will. */
#define QUIET_SECONDS	120

struct rise {
	struct event event;	/* as it was last received */
	__u64 printed;
	double heard_at;
	double print_at;
	double pause;
};

struct reader {
	struct selection selection;
	bool json;
	bool follow;
	__u64 max_age_ms;	/* it holds only for the first reading of the log */
	__u64 last_id;
	struct {
		struct rise *at;	/* by ID */
		size_t count;
	} rises;
	size_t kept_rises;	/* after the old ones were last dropped */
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

/* A rise starts with its event, so the comparisons here accept either. */
static int by_id(const void *first, const void *second)
{
	const struct event *a = first, *b = second;

	return compare_u64(a->id, b->id);
}

static void put_growth(void *element, void *reader)
{
	struct rise *rise = element;
	struct event growth = rise->event;

	growth.count -= rise->printed;
	if (growth.count)
		put_event(reader, &growth);
	rise->printed = rise->event.count;
}

static int by_counter(const void *first, const void *second)
{
	const struct event *a = first, *b = second;

	return compare_ports(a, b) ?: strcmp(a->counter, b->counter);
}

static int by_counter_and_latest(const void *first, const void *second)
{
	return by_counter(first, second) ?: by_id(second, first);
}

/*
 * Only the latest rise of a counter can still grow, so the others are dropped. That is done
 * whenever the rises have doubled, which keeps the work for each event small.
 */
static void drop_old_rises(struct reader *reader)
{
	sort(&reader->rises, by_counter_and_latest);
	unique(&reader->rises, by_counter, put_growth, reader);
	sort(&reader->rises, by_id);
	reader->kept_rises = reader->rises.count;
}

/* An entry may come any number of times, from the log and live. */
static void take_event(struct reader *reader, const struct event *event)
{
	if (event->id <= reader->last_id) {
		struct rise *rise = search_first(&reader->rises, event, by_id);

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

	if (reader->rises.count > 2 * reader->kept_rises)
		drop_old_rises(reader);
	if (event->age_ms <= reader->max_age_ms)
		put_event(reader, event);
	if (reader->follow && event->type == PMACTR_EVENT_RISE &&
	    event->age_ms < 1000 * QUIET_SECONDS)
		*append(&reader->rises) = (struct rise) {
			*event, event->count, now(), now() + 1, 1
		};
}

static void ignore_port(struct port *port, void *data)
{
	(void)port;
	(void)data;
}

/* A device that has gone may still be in the log. Any other that is unknown is a mistake. */
static char *check_device(const struct target *target, const struct events *events)
{
	struct selection local = { *target, .local = true, .syntax = SYNTAX };
	const struct event *event;

	for_each(event, events)
		if (!strcmp(event->port.local.device, target->device))
			return NULL;
	return target->device[0] ? walk_any_ports(&local, ignore_port, NULL) : NULL;
}

static char *read_log(struct reader *reader, bool first)
{
	g_autofree struct events events = {};
	__u64 lost = 0, time_ms = 0, unseen;
	const struct event *event;
	char *problem;

	problem = fetch_events(&events) ?:
		  (first ? check_device(&reader->selection.target, &events) : NULL);
	if (problem)
		return problem;

	for_each(event, &events) {
		if (event->id <= reader->last_id || event->age_ms > reader->max_age_ms)
			continue;
		unseen = event->id - reader->last_id - 1;
		lost += MIN(event->lost, unseen);
		time_ms = time_ms ?: event->time_ms;
	}
	if (lost && reader->json)
		put_json(reader, lost_json(time_ms, lost));
	else if (lost)
		print_lost_text(time_ms, lost);

	for_each(event, &events)
		take_event(reader, event);
	reader->max_age_ms = ~0ULL;
	return NULL;
}

/* Print the growth that is due, and forget the rises that were last heard of before @quiet. */
static void look_at_rises(struct reader *reader, double time, double quiet)
{
	struct rise *rise;
	size_t kept = 0;

	for_each(rise, &reader->rises) {
		if (rise->event.count != rise->printed && time >= rise->print_at) {
			put_growth(rise, reader);
			rise->pause *= 2;
			rise->print_at = time + rise->pause;
		}
		if (rise->heard_at >= quiet || rise->event.count != rise->printed)
			reader->rises.at[kept++] = *rise;
	}
	reader->rises.count = kept;
}

static void stop(int number)
{
	stopped_by = number;
}

static char *follow(struct reader *reader)
{
	double asked_at, looked_at = 0, idle_at = 0;
	enum received received;
	struct event event;
	struct rise *rise;
	char *problem;

	signal(SIGINT, stop);
	signal(SIGTERM, stop);
	problem = subscribe_to_events() ?: read_log(reader, true);

	while (!problem && !stopped_by && !fflush(stdout) && !ferror(stdout)) {
		asked_at = now();
		problem = receive_event(&event, LOOK_MS, &received);
		if (received == RECEIVED_EVENT)
			take_event(reader, &event);
		else if (received == RECEIVED_OVERRUN)
			problem = problem ?: read_log(reader, false);
		else
			idle_at = asked_at;

		/*
		 * An unread event may be about any rise. So a rise counts as quiet only up to
		 * the last time that the socket was empty.
		 */
		if (now() - looked_at >= LOOK_MS / 1e3) {
			looked_at = now();
			look_at_rises(reader, looked_at, idle_at - QUIET_SECONDS);
		}
	}

	for_each(rise, &reader->rises)
		put_growth(rise, reader);
	fflush(stdout);
	free(reader->rises.at);
	return problem;
}

static char *age_of_mark(const char *name, __u64 *ms)
{
	struct baseline mark __cleanup(free_baseline) = {};
	char *problem = load_mark(name, &mark);
	__u64 time_ms = wall_ms();

	*ms = time_ms - MIN(mark.time_ms, time_ms);
	return problem;
}

static char *parse_since(const char *text, const char **mark, __u64 *ms)
{
	*mark = parse_duration(text, ms) ? NULL : text;
	if (*mark && !has_mark(text))
		return g_strdup("expected " SINCE);
	return NULL;
}

int cmd_log(char **words, bool json)
{
	struct reader reader = { SELECT_ALL, json, .max_age_ms = ~0ULL };
	char **at = words, *problem = NULL;
	const char *mark = NULL;

	while (*at && !problem) {
		if (take(&at, "follow"))
			reader.follow = true;
		else if (take(&at, "since"))
			problem = parse_since(value(&at), &mark, &reader.max_age_ms);
		else
			problem = take_selection(&at, at == words, &reader.selection, SYNTAX);
	}
	if (problem)
		return usage_error(problem);

	problem = (mark ? age_of_mark(mark, &reader.max_age_ms) : NULL) ?:
		  (reader.follow ? follow(&reader) : read_log(&reader, true));
	if (json && !reader.follow && !problem)
		json_list_end();
	return status_of(problem);
}
