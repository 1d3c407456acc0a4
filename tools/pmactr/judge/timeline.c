// SPDX-License-Identifier: GPL-2.0
/*
 * Builds a port's timeline. Only this file knows the sources: the module's log, the history, the
 * counters that the command samples, and what the module and sysfs say of the present.
 */
#include "judge.h"

struct gathering {
	const struct survey *survey;
	struct end *end;
	struct stretches sightings;
	__s64 logged_since;	/* the module's log has lost nothing of this port after that */
};

/* The log is fetched once, and after the ports, so that it has every rise that they show. */
const struct events *module_log(struct survey *survey)
{
	if (survey->has_log || survey->no_module)
		return &survey->log;

	survey->has_log = true;
	survey->no_log = fetch_events(&survey->log);
	for_each(event, &survey->log)
		survey->log_has_gaps |= event->lost != 0;
	survey->log_index = make_port_index(&survey->log);
	return &survey->log;
}

/* Note one track's state at the time of an event or, without one, now. */
static struct stretch *sight(struct gathering *all, const struct event *event, enum fault track,
			     bool is_faulty)
{
	struct stretch *seen = append(&all->sightings);

	seen->track = track;
	seen->fault = is_faulty ? track : FAULT_NONE;
	seen->seen_from = event ? event->made_at : uptime_ms();
	seen->boot = event ? event->boot : this_boot();
	seen->is_change = event && event->type != EVENT_SEEN;
	seen->is_present = !event;
	return seen;
}

static enum source source_of_event(const struct gathering *all, const struct event *event)
{
	if (is_own_event(event))
		return SOURCE_SAMPLES;
	return is_same_route(&event->port, &all->end->id) ? SOURCE_MODULE : SOURCE_OTHER_ROUTE;
}

static void sight_link(struct gathering *all, const struct event *event, const struct link *link,
		       const char *part)
{
	struct stretch *seen = sight(all, event, FAULT_DOWN, is_down(link));

	if (!is_down(link) && !is_active(link))
		seen->fault = FAULT_INACTIVE;
	seen->link = *link;
	seen->rate = is_active(link) ? link->mbps : 0;
	seen->is_disabled = *part && !strcmp(link->phys_state, "disabled");
	seen->source = event ? source_of_event(all, event) :
		       all->end->uncounted ? SOURCE_SAMPLES : SOURCE_MODULE;
	g_strlcpy(seen->part, part, sizeof(seen->part));
}

static void take_rise(struct gathering *all, const struct event *event, const char *part)
{
	struct rise rise = {
		{ event->made_at - event->unread_ms, event->grown_at }, event->made_at,
		define_error(event->counter), source_of_event(all, event), event->count,
		event->link_lost, .id = event->id, .time_ms = event->time_ms,
	};

	rise.is_in_total = event->boot == this_boot();
	g_strlcpy(rise.part, part, sizeof(rise.part));
	if (rise.counter != NONE)
		*append(&all->end->timeline.rises) = rise;
}

static void take_event(struct gathering *all, const struct event *event)
{
	const char *part = event_part(event);
	unsigned int type = event->type;
	struct stretch *seen;

	if (type == EVENT_EPISODE || type == EVENT_FEC)
		*append(&all->end->timeline.measures) = *event;
	if (type == PMACTR_EVENT_RISE)
		take_rise(all, event, part);
	if ((type == PMACTR_EVENT_LINK || type == EVENT_SEEN) && event->link.state[0])
		sight_link(all, event, &event->link, part);
	if (event->port.remote || event->counter[0])
		return;

	/* Any event but its removal shows that an adapter is there. */
	sight(all, event, FAULT_MISSING, type == PMACTR_EVENT_REMOVED)->has_moved =
		type == PMACTR_EVENT_MOVED;
	if (type == EVENT_BUS || (type == EVENT_SEEN && event->count))
		sight(all, event, FAULT_PCIE, event->count < FULL_BUS)->rate = event->count;
	if (type == PMACTR_EVENT_FAILING || type == PMACTR_EVENT_RECOVERED ||
	    type == PMACTR_EVENT_REMOVED) {
		seen = sight(all, event, FAULT_SILENT, type == PMACTR_EVENT_FAILING);
		seen->seen_from -= event->unread_ms;
		seen->only_continues = !event->unread_ms;
	}
}

static void take_recorded(const struct event *event, void *data)
{
	struct gathering *all = data;

	if (!is_in_log(&all->survey->log, event))
		take_event(all, event);
}

/* Entries are seconds apart at least, so a high limit cannot be passed without a burst. */
static __s64 first_held_at(const struct limits *limits, int counter, __s64 row)
{
	const struct limit *limit;

	if (counter == NONE || !is_held(limits, counter))
		return FAR_AHEAD;

	limit = &limits->of_counter[counter][LEVEL_CRITICAL];
	if (limit->count < FEW_ERRORS * limit->window_ms / 2000)
		return LONG_AGO;
	return first_burst_at(row, counters[counter].name);
}

/* All changes of state are read. Of the rises, which may be many, only those that can matter. */
static __s64 wanted_since(const char *name, __s64 row, void *data)
{
	const struct gathering *all = data;
	const struct survey *survey = all->survey;
	const struct end *end = all->end;
	int counter = counter_index(name, 0);
	__s64 since = MAX(end->question.from, uptime_ms() - KEPT_MS - DAY_MS);

	if (!*name || (!strcmp(name, "link_downed") && (is_down(&end->link) || end->cable)))
		return LONG_AGO;
	if (survey->asks & ASK_ONLY_RATES)
		return FAR_AHEAD;
	if (!strcmp(name, EPISODES))
		return end->question.is_period ? since - LONGEST_EPISODE_MS : FAR_AHEAD;
	if (!strcmp(name, FEC_RATES))
		return end->question.is_period ? since - 2 * DAY_MS : latest_fec_at(row);

	if (!(survey->asks & ASK_OLD_ERRORS))
		since = MAX(since, MIN(first_held_at(&survey->limits, counter, row), uptime_ms())) -
			GROWING_MS - longest_window(&survey->limits, counter);
	/* To tell what the log has lost, all of this boot is needed. */
	return survey->log_has_gaps && find_total(end, counter, SOURCE_MODULE, "") ? MIN(since, 0) :
										     since;
}

static void take_events(struct survey *survey, struct gathering *all)
{
	g_autofree struct matches logged = {};
	const struct port_id *id = &all->end->id;

	module_log(survey);
	logged = find_ports(&survey->log_index, id);
	for_each(match, &logged) {
		const struct event *event = *match;

		take_event(all, event);
		/* A full log drops a port's oldest entries first, but keeps clears apart. */
		if (event->type != PMACTR_EVENT_CLEARED && is_same_route(&event->port, id))
			all->logged_since = MIN(all->logged_since, event->grown_at);
	}
	if (has_port_history(id))
		walk_port_past(id, wanted_since, take_recorded, all);
}

/* Add what a sampled counter has gained since the recorder, or the baseline, last read it. */
static void take_sample(const struct survey *survey, struct end *end, const struct sample *sample)
{
	struct sample recorded = *sample, marked = *sample;
	bool is_marked = recall_sample(end->then, &marked), is_followed;
	const struct sample *before = NULL;
	struct total *total;
	struct rise *rise;
	__s64 read_at = 0;

	if (load_sample(&end->id, &recorded, &read_at) && is_same_source(&recorded, sample)) {
		before = &recorded;
		read_at = MAX(read_at, survey->has_recorder ? uptime_ms() : recorder_stopped_at());
	}
	is_followed = before && survey->has_recorder;

	/* The recorder leaves virtual functions out, so starting one would not help them. */
	end->unrated |= !is_followed && !sample->from_zero && !end->local->is_function &&
			longest_window(&survey->limits, sample->counter);
	end->samples_restarted |= !is_same_source(&marked, sample);
	is_marked &= is_same_source(&marked, sample);
	if (is_marked && (!before || read_at <= end->then->at)) {
		before = &marked;
		read_at = end->then->at;
	}

	rise = append(&end->timeline.rises);
	*rise = (struct rise) {
		{ before ? MAX(read_at, 0) : 0, uptime_ms() }, uptime_ms(), sample->counter,
		SOURCE_SAMPLES, sample_gain(before, sample), came_with_loss(before, sample)
	};
	g_strlcpy(rise->part, sample->part, sizeof(rise->part));

	total = find_total(end, sample->counter, SOURCE_SAMPLES, sample->part) ?:
		add_total(end, sample->counter, SOURCE_SAMPLES, sample->part);
	total->is_exact |= is_marked;
	total->added += is_marked ? sample_gain(&marked, sample) : rise->count;
}

static void sight_adapter(struct gathering *all)
{
	const struct end *end = all->end;
	struct stretch *seen;

	if (end->local || end->known)
		sight(all, NULL, FAULT_MISSING, end->missing);
	if (!end->local)
		return;

	sight(all, NULL, FAULT_PCIE, end->bus.width)->rate = bus_link_share(&end->bus) * FULL_BUS;
	for_each(netdev, &end->netdevs) {
		struct link link = netdev_link(netdev);

		sight_link(all, NULL, &link, netdev->name);
	}
	if (end->uncounted || (end->state != PMACTR_STATE_OK && end->state != PMACTR_STATE_FAILING))
		return;

	seen = sight(all, NULL, FAULT_SILENT, end->state == PMACTR_STATE_FAILING);
	seen->only_continues = end->counted_from == FAR_AHEAD;
	seen->is_change = seen->fault && !seen->only_continues;
	seen->seen_from -= seen->is_change ? end->age_ms : 0;
}

/* Most links of a fabric run as fast as their ports allow, and have never done anything else. */
static bool is_plain(const struct end *end)
{
	return end->id.remote && !end->id.peer && is_at_its_best(&end->link);
}

/* The history knows the best rate of a local port without its events. */
static bool needs_events(const struct survey *survey, const struct end *end)
{
	return !(survey->asks & ASK_ONLY_RATES) || (survey->asks & ASK_LOSSES && end->cable) ||
	       (end->ack && end->ack->accepted_mbps) ||
	       (end->id.remote && end->link.lanes && !is_at_its_best(&end->link));
}

void build_timeline(struct survey *survey, struct end *end)
{
	struct gathering all = { survey, end, .logged_since = FAR_AHEAD };

	if (needs_events(survey, end))
		take_events(survey, &all);
	if (end->link.state[0] && (all.sightings.count || !is_plain(end)))
		sight_link(&all, NULL, &end->link, "");
	if (!(survey->asks & ASK_ONLY_RATES))
		sight_adapter(&all);
	for_each(sample, &end->samples)
		if (!sample->is_only_shown && !(survey->asks & ASK_ONLY_RATES))
			take_sample(survey, end, sample);
	if (survey->mark.count && !survey->period.until_text)
		add_sampled_rates(end);

	make_stretches(end, &all.sightings);
	settle_rises(end, survey->log_has_gaps ? all.logged_since : LONG_AGO);
	add_counted_losses(&end->timeline);
	free(all.sightings.at);
}
