// SPDX-License-Identifier: GPL-2.0
/* What has happened to one port: the history, joined with the module's log. */
#include "judge.h"

#define TWIN_MS		(2 * MINUTE_MS)

struct gathering {
	const struct survey *survey;
	const struct end *end;
	struct past past;
};

/* The log is fetched once, and after the ports, so that it has every rise that they show. */
const struct events *module_log(struct survey *survey)
{
	const struct event *event;

	if (survey->has_log || survey->no_module)
		return &survey->log;

	survey->has_log = true;
	survey->no_log = fetch_events(&survey->log);
	for_each(event, &survey->log)
		survey->log_has_gaps |= event->lost != 0;
	survey->log_index = make_port_index(&survey->log);
	return &survey->log;
}

static void take_event(struct gathering *gathering, const struct event *event)
{
	const struct port_id *id = &event->port;
	struct past *past = &gathering->past;
	struct rise rise = {
		NONE, event->id, event->time_ms, event->boot, event->made_at, event->grown_at,
		event->count, event->unread_ms, event->link_lost
	};

	if (event->type == PMACTR_EVENT_LINK)
		*append(&past->changes) = *event;
	if (event->type != PMACTR_EVENT_RISE)
		return;

	if (!is_same_route(id, &gathering->end->id))
		rise.route = (id->local_guid ?: g_str_hash(id->local.device)) * 512 +
			     id->local.port * 2 + 1;
	if (is_own_event(event)) {
		rise.witness = WITNESS_SAMPLES;
		g_strlcpy(rise.part, id->description, sizeof(rise.part));
	}
	rise.counter = define_error(event->counter);
	if (rise.counter != NONE)
		*append(&past->rises) = rise;
}

static void take_recorded(const struct event *event, void *data)
{
	struct gathering *gathering = data;

	if (!is_in_log(&gathering->survey->log, event))
		take_event(gathering, event);
}

static bool can_ack_lapse(const struct end *end)
{
	return end->ack && (end->ack->down || end->ack->accepted_mbps);
}

/* The history may be long, so no more of it is read than the question needs. */
static __s64 wanted_since(const char *name, void *data)
{
	const struct gathering *gathering = data;
	const struct survey *survey = gathering->survey;
	const struct limits *limits = &survey->limits;
	const struct end *end = gathering->end;
	__s64 since = has_period(survey) || !end->ack ? survey->period.since : end->ack->at;
	bool wants_all = survey->asks & ASK_OLD_ERRORS || limits->hold_critical;
	int counter = counter_index(*name ? name : "link_downed", 0);
	__s64 recently = uptime_ms() - (counter == NONE ? 0 : longest_window(limits, counter));

	/* The changes of a link give its losses, and tell whether an ack still holds. */
	if (!*name)
		return wants_all || can_ack_lapse(end) ? LONG_AGO : recently;
	if (survey->asks & ASK_ONLY_RATES)
		return FAR_AHEAD;

	/* Any loss of the link shows that a port that is down has been in use. */
	if (!wants_all && !(is_down(&end->link) && !strcmp(name, "link_downed")))
		since = recently - GROWING_MS;

	/* To tell what the log has lost, all of this boot is needed. */
	return survey->log_has_gaps && counter != NONE && find_rise(end, counter) ? MIN(since, 0) :
										    since;
}

static int by_counter_and_time(const void *first, const void *second)
{
	const struct rise *a = first, *b = second;

	return a->counter - b->counter ?: (a->grown_at > b->grown_at) - (a->grown_at < b->grown_at);
}

static int by_time(const void *first, const void *second)
{
	const struct event *a = first, *b = second;

	return (a->made_at > b->made_at) - (a->made_at < b->made_at) ?: compare_event_ids(a, b);
}

static bool has_twin(const struct past *past, const struct rise *rise, int step)
{
	const struct rise *other;
	size_t i;

	for (i = rise - past->rises.at + step; i < past->rises.count; i += step) {
		other = &past->rises.at[i];
		if (other->counter != rise->counter ||
		    llabs(other->grown_at - rise->grown_at) > TWIN_MS)
			break;
		if (other->route < rise->route)
			return true;
	}
	return false;
}

/*
 * A port that is watched through two local ports has each error twice. So of entries that are
 * close in time, only those of one route count: the present one, if that has any.
 */
static void drop_twins(struct past *past)
{
	struct rise *rise;

	for_each(rise, &past->rises)
		if (rise->route && (has_twin(past, rise, -1) || has_twin(past, rise, 1)))
			rise->count = 0;
}

/* It has each change of its link twice too. */
static int compare_states(const void *first, const void *second)
{
	const struct event *a = first, *b = second;

	return is_same_route(&a->port, &b->port) || a->link.mbps != b->link.mbps ||
	       strcmp(a->link.state, b->link.state);
}

static void add_loss(struct past *past, const struct event *change)
{
	struct rise loss = {
		counter_index("link_downed", 0), change->id, change->time_ms, change->boot,
		change->made_at, change->made_at, 1, .witness = WITNESS_EVENTS
	};

	if (loss.counter != NONE)
		*append(&past->rises) = loss;
}

/* Many ports have no link_downed. The module logs no first reading, but tells if a link was up. */
static void count_losses(struct past *past)
{
	const struct event *change, *last = past->changes.at + past->changes.count;

	for_each(change, &past->changes) {
		bool is_first = change == past->changes.at || change[-1].boot != change->boot;
		bool is_last = change + 1 == last || change[1].boot != change->boot;

		if (is_down(&change->link) && !(is_last && went_with_host(change)) &&
		    (is_first ? change->link.best.lanes : !is_down(&change[-1].link)))
			add_loss(past, change);
	}
}

struct past gather_past(struct survey *survey, const struct end *end)
{
	g_autofree struct matches logged = {};
	struct gathering gathering = { survey, end, { .logged_since = FAR_AHEAD } };
	struct past *past = &gathering.past;
	void **match;

	if (survey->asks & ASK_ONLY_RATES && !can_ack_lapse(end))
		return *past;

	module_log(survey);
	logged = find_ports(&survey->log_index, &end->id);
	for_each(match, &logged) {
		const struct event *event = *match;

		take_event(&gathering, event);
		/* A full log drops a port's oldest entries first, but keeps clears apart. */
		if (event->type != PMACTR_EVENT_CLEARED && is_same_route(&event->port, &end->id))
			past->logged_since = MIN(past->logged_since, event->grown_at);
	}
	if (has_port_history(&end->id))
		walk_port_past(&end->id, wanted_since, take_recorded, &gathering);

	sort(&past->rises, by_counter_and_time);
	drop_twins(past);
	sort(&past->changes, by_time);
	unique(&past->changes, compare_states, NULL, NULL);
	count_losses(past);
	return *past;
}
