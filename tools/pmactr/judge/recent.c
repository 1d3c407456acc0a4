// SPDX-License-Identifier: GPL-2.0
/*
 * Holds each rise against its limits. A limit is about a recent stretch of time,
 * and the module's log tells how much of a rise fell within that.
 */
#include "judge.h"

struct history {
	bool fetched;
	bool has_gaps;
	char *problem;
	struct events events;	/* by port */
};

/* The log is fetched after the ports, so that it has every rise that they show. */
static void fetch_history(struct history *history)
{
	const struct event *event;

	history->fetched = true;
	history->problem = fetch_events(&history->events);
	for_each(event, &history->events)
		history->has_gaps |= event->lost != 0;
	sort(&history->events, compare_ports);
}

/* Returns how much of a rise surely fell within the time. @at_most allows for lost entries. */
static __u64 count_within(const struct history *history, const struct end *end,
			  const struct finding *rise, __u64 window_ms, __u64 *at_most)
{
	const struct event *event = search_first(&history->events, end, compare_ports);
	__u64 logged = 0, recent = 0;
	bool reaches_back = false;

	for (; event && event < history->events.at + history->events.count &&
	     !compare_ports(event, end); event++) {
		reaches_back |= event->age_ms > window_ms;
		if (event->type != PMACTR_EVENT_RISE ||
		    strcmp(event->counter, counters[rise->counter].name))
			continue;
		logged += event->count;
		recent += event->age_ms <= window_ms ? event->count : 0;
	}

	/* A full log drops a port's oldest entries first. */
	*at_most = recent;
	if (history->has_gaps && !reaches_back && logged < rise->whole_count)
		*at_most += rise->whole_count - logged;

	/* The rest came before the baseline. */
	return recent > rise->count ? rise->count : recent ?: 1;
}

static void judge_rise(struct history *history, const struct end *end, struct finding *rise,
		       const struct limit *limits)
{
	enum level level, reached;
	__u64 recent, at_most;

	for (level = LEVEL_WARNING; level < LEVELS; level++) {
		const struct limit *limit = &limits[level];

		if (!limit->window_ms || rise->count <= limit->count ||
		    rise->age_ms > limit->window_ms)
			continue;

		if (!history->fetched)
			fetch_history(history);
		recent = count_within(history, end, rise, limit->window_ms, &at_most);
		reached = recent > limit->count ? level :
			  at_most > limit->count ? LEVEL_UNKNOWN : LEVEL_NOTE;
		if (reached > rise->level) {
			rise->level = reached;
			rise->recent = recent;
			rise->limit = *limit;
		}
	}
}

/* Each rise and each saturated counter starts as a note. Give it the level that it earns. */
char *judge_counters(struct ends *ends, const struct limits *limits)
{
	struct history history = {};
	struct finding *finding;
	const struct limit *limit;
	struct end *end;

	for_each(end, ends) {
		for_each(finding, &end->findings) {
			if (finding->fault != FAULT_RISE && finding->fault != FAULT_SATURATED)
				continue;

			limit = limits->of_counter[finding->counter];
			if (finding->fault == FAULT_RISE)
				judge_rise(&history, end, finding, limit);
			else if (limit[LEVEL_WARNING].window_ms || limit[LEVEL_CRITICAL].window_ms)
				finding->level = LEVEL_UNKNOWN;
		}
	}
	free(history.events.at);
	return history.problem;
}
