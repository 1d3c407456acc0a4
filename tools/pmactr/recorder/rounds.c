// SPDX-License-Identifier: GPL-2.0
/*
 * The recorder. Each round stores the events that have come, and looks at the host's own ports.
 * The module's log makes up for what was missed: before the start, in a storm, or on a full disk.
 */
#include <math.h>
#include <signal.h>

#include "recorder.h"

#define ROUND_SECONDS	2
#define SECONDS_TO_REACT	0.05
/* Sampling takes several calls to the firmware of each port. */
#define SECONDS_BETWEEN_SAMPLES		4
/* Asking for the links keeps the module from being unloaded for a moment, so it is done seldom. */
#define MOST_SECONDS_BETWEEN_LOOKS	64
#define MOST_SECONDS_BETWEEN_TRIES	64

struct recorder {
	bool recording;		/* the history is open */
	bool ending;
	bool subscribed;
	bool must_subscribe;	/* that failed, although the module may be there */
	bool behind;		/* the module's log may have entries that were not received */
	bool had_counters;
	unsigned int signature;
	double sample_at;
	double minute_at;	/* or INFINITY, for a recorder that runs only once */
	double look_at, look_pause;
	double outlived_at;	/* a link that is still down then did not go with its host */
	double try_at, try_pause;
};

static sig_atomic_t stopped;

static void stop(int number)
{
	stopped = number;
}

static void look_soon(struct recorder *recorder)
{
	recorder->look_at = 0;
	recorder->look_pause = 1;
	recorder->outlived_at = now() + (SETTLING_MS + SLACK_MS) / 1e3;
}

static void look_at_ports(struct recorder *recorder)
{
	g_autofree struct local_ports ports = list_local_ports();
	unsigned int signature = links_signature(&ports);
	bool has_counters;

	if (signature != recorder->signature)
		look_soon(recorder);
	recorder->signature = signature;

	if (now() >= recorder->sample_at || !recorder->look_at || recorder->ending) {
		record_samples(&ports);
		record_stop(recorder->ending);
		recorder->sample_at = now() + SECONDS_BETWEEN_SAMPLES;
	}
	if (now() < recorder->look_at && !recorder->ending)
		return;

	/* A module that has been resumed has its old entries back, and announces none. */
	has_counters = record_links(&ports, recorder->subscribed);
	recorder->behind |= has_counters && !recorder->had_counters;
	recorder->had_counters = has_counters;
	recorder->look_at = now() + recorder->look_pause;
	recorder->look_pause = MIN(2 * recorder->look_pause, MOST_SECONDS_BETWEEN_LOOKS);
}

static char *do_round(struct recorder *recorder)
{
	char *problem = NULL;

	if (!recorder->recording) {
		problem = start_recording();
		recorder->behind = true;
		look_soon(recorder);
	}

	if (!problem && recorder->subscribed && recorder->behind) {
		g_autofree char *gone = walk_events(record_event, NULL);

		recorder->behind = gone;
	}
	if (!problem)
		look_at_ports(recorder);
	if (!problem && isinf(recorder->minute_at)) {
		look_once();
	} else if (!problem && (now() >= recorder->minute_at || recorder->ending)) {
		recorder->minute_at = now() + MINUTE_MS / 1e3 - ROUND_SECONDS / 2.0;
		look_at_minute(recorder->ending);
	}
	if (!problem && now() >= recorder->outlived_at) {
		record_outlived_links();
		recorder->outlived_at = INFINITY;
	}

	problem = problem ?: commit_recording(fetch_own_ports, recorder->ending);
	recorder->recording = !problem;
	if (problem) {
		stop_recording();
		forget_minutes();
	}
	return problem;
}

static void subscribe(struct recorder *recorder)
{
	g_autofree char *problem = subscribe_to_events();
	bool failed = problem && request_errno() != ENOENT;

	if (failed && !recorder->must_subscribe)
		complain(g_strdup(problem));
	recorder->must_subscribe = failed;
	recorder->subscribed = !problem;
	recorder->behind = true;
	look_soon(recorder);
}

static void receive_until(struct recorder *recorder, double time)
{
	enum received received;
	struct event event;

	for (double asked_at = now(); !stopped && asked_at < time; asked_at = now()) {
		int timeout_ms = 1000 * (time - asked_at) + 1;
		g_autofree char *changed = receive_event(&event, timeout_ms, &received);

		if (received == RECEIVED_EVENT && recorder->recording)
			record_event(&event, NULL);
		/* Whether the host itself has set a link down shows only while that lasts. */
		if (received == RECEIVED_EVENT && !can_grow(&event) &&
		    (!event.port.remote || event.port.peer)) {
			look_soon(recorder);
			time = MIN(time, now() + SECONDS_TO_REACT);
		}
		recorder->behind |= received == RECEIVED_OVERRUN;
		if (changed)
			subscribe(recorder);
	}
}

/* A problem with the disk is named once, and tried again at longer and longer pauses. */
static void try_round(struct recorder *recorder)
{
	g_autofree char *problem = now() < recorder->try_at ? NULL : do_round(recorder);

	if (recorder->recording) {
		announce_recorder();
		recorder->try_pause = 0;
	} else if (problem) {
		if (!recorder->try_pause)
			complain(g_steal_pointer(&problem));
		recorder->try_pause = CLAMP(2 * recorder->try_pause, 1, MOST_SECONDS_BETWEEN_TRIES);
		recorder->try_at = now() + recorder->try_pause;
	}
}

static char *follow_events(struct recorder *recorder)
{
	char *problem = reserve_room_for_events();
	enum received received = RECEIVED_EVENT;
	struct event event;

	if (problem)
		return problem;

	signal(SIGINT, stop);
	signal(SIGTERM, stop);
	subscribe(recorder);
	while (!stopped) {
		if (recorder->must_subscribe)
			subscribe(recorder);
		try_round(recorder);
		receive_until(recorder, now() + ROUND_SECONDS);
	}

	/* The events that wait may be of a module that has gone. */
	for (double until = now() + ROUND_SECONDS; received != RECEIVED_NOTHING && now() < until;) {
		free(receive_event(&event, 0, &received));
		if (received == RECEIVED_EVENT && recorder->recording)
			record_event(&event, NULL);
	}
	recorder->behind = true;
	return NULL;
}

static char *finish(struct recorder *recorder, char *problem)
{
	recorder->ending = true;
	problem = problem ?: do_round(recorder);
	stop_recording();
	return problem;
}

char *record_once(void)
{
	char *problem = fetch_schema();
	struct recorder recorder = { .subscribed = !problem, .minute_at = INFINITY };

	if (lacks_module())
		free(g_steal_pointer(&problem));
	return finish(&recorder, problem);
}

char *record_until_stopped(void)
{
	struct recorder recorder = {};

	return finish(&recorder, follow_events(&recorder));
}
