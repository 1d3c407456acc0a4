// SPDX-License-Identifier: GPL-2.0
/*
 * pmactr log follow
 *
 * An entry about a rise, or about pmactr's own clears, goes on growing for a minute. This prints
 * what it has grown by, so that the lines add up. It doubles the pause each time, so that a
 * storm takes a few lines.
 */
#include <signal.h>

#include "commands.h"
#include "log_entries.h"

/* How often "follow" looks for rises that have grown. */
#define LOOK_MS		500
/* A rise that has not grown for this long never will. */
#define QUIET_SECONDS	120

struct growing {
	struct event event;	/* as it was last received */
	__u64 printed;
	double heard_at;
	double print_at;
	double pause;
};

struct follower {
	const struct reader *reader;
	__u64 last_id;
	struct {
		struct growing *at;	/* by ID */
		size_t count;
	} rises;
	size_t kept_rises;	/* after the old ones were last dropped */
};

static sig_atomic_t stopped_by;

static void put_growth(void *element, void *data)
{
	const struct follower *follower = data;
	struct growing *rise = element;
	struct event growth = rise->event;

	growth.count -= rise->printed;
	if (growth.count)
		put_event(follower->reader, &growth);
	rise->printed = rise->event.count;
}

static int by_counter(const void *first, const void *second)
{
	const struct event *a = first, *b = second;

	return compare_ports(a, b) ?: strcmp(a->counter, b->counter) ?: (int)a->type - (int)b->type;
}

static int by_counter_and_latest(const void *first, const void *second)
{
	return by_counter(first, second) ?: compare_event_ids(second, first);
}

/*
 * Only the latest rise of a counter can still grow, so the others are dropped. That is done
 * whenever the rises have doubled, which keeps the work for each event small.
 */
static void drop_old_rises(struct follower *follower)
{
	sort(&follower->rises, by_counter_and_latest);
	unique(&follower->rises, by_counter, put_growth, follower);
	sort(&follower->rises, compare_event_ids);
	follower->kept_rises = follower->rises.count;
}

/* An entry may come any number of times, from the log and live. */
static void take_event(struct follower *follower, const struct event *event, bool is_new)
{
	if (event->id <= follower->last_id) {
		struct growing *rise = search_first(&follower->rises, event, compare_event_ids);

		if (rise && event->count > rise->event.count) {
			rise->event = *event;
			rise->event.time_ms = boot_wall_ms() + event->grown_at;
			rise->heard_at = now();
		}
		return;
	}

	follower->last_id = event->id;
	if (!selects(&follower->reader->selection, &event->port))
		return;

	if (follower->rises.count > 2 * follower->kept_rises)
		drop_old_rises(follower);
	if (is_new)
		put_event(follower->reader, event);
	if (can_grow(event) && uptime_ms() - event->grown_at < 1000 * QUIET_SECONDS)
		*append(&follower->rises) = (struct growing) {
			*event, event->count, now(), now() + 1, 1
		};
}

/* After an overrun, take from the log what was not delivered. */
static char *catch_up(struct follower *follower)
{
	g_autofree struct events events = {};
	char *problem = fetch_events(&events);
	__u64 lost = 0, time_ms = 0;

	for_each(event, &events) {
		if (event->id <= follower->last_id)
			continue;
		lost += MIN(event->lost, event->id - follower->last_id - 1);
		time_ms = time_ms ?: event->time_ms;
	}
	print_lost(time_ms, lost, follower->reader->json);

	for_each(event, &events)
		take_event(follower, event, true);
	return problem;
}

static char *begin(struct follower *follower, struct reader *reader)
{
	g_autofree struct events events = {};
	char *problem = subscribe_to_events() ?: put_past(reader, &events);

	for_each(event, &events)
		take_event(follower, event, false);
	return problem;
}

/* Print the growth that is due, and forget the rises that were last heard of before @quiet. */
static void look_at_rises(struct follower *follower, double time, double quiet)
{
	size_t kept = 0;

	for_each(rise, &follower->rises) {
		if (rise->event.count != rise->printed && time >= rise->print_at) {
			put_growth(rise, follower);
			rise->pause *= 2;
			rise->print_at = time + rise->pause;
		}
		if (rise->heard_at >= quiet || rise->event.count != rise->printed)
			follower->rises.at[kept++] = *rise;
	}
	follower->rises.count = kept;
}

static void stop(int number)
{
	stopped_by = number;
}

char *follow(struct reader *reader)
{
	struct follower *follower = &(struct follower){ reader };
	double asked_at, looked_at = 0, idle_at = 0;
	enum received received;
	struct event event;
	char *problem;

	json_as_lines();
	signal(SIGINT, stop);
	signal(SIGTERM, stop);
	problem = begin(follower, reader);

	while (!problem && !stopped_by && !fflush(stdout) && !ferror(stdout)) {
		asked_at = now();
		problem = receive_event(&event, LOOK_MS, &received);
		if (received == RECEIVED_EVENT)
			take_event(follower, &event, true);
		else if (received == RECEIVED_OVERRUN)
			problem = problem ?: catch_up(follower);
		else
			idle_at = asked_at;

		/*
		 * An unread event may be about any rise. So a rise counts as quiet only up to
		 * the last time that the socket was empty.
		 */
		if (now() - looked_at >= LOOK_MS / 1e3) {
			looked_at = now();
			look_at_rises(follower, looked_at, idle_at - QUIET_SECONDS);
		}
	}

	for_each(rise, &follower->rises)
		put_growth(rise, follower);
	fflush(stdout);
	free(follower->rises.at);
	return problem;
}
