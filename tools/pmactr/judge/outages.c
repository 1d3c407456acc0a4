// SPDX-License-Identifier: GPL-2.0
/* Finds the times at which a link was down or degraded, and has since recovered. */
#include "judge.h"

static struct finding *find_outage(struct end *end, enum fault fault, enum level level)
{
	struct finding *finding;

	for_each(finding, &end->findings)
		if (finding->fault == fault && finding->ended)
			return finding;

	finding = add_finding(end, fault, level);
	finding->ended = true;
	return finding;
}

/* The link was as @change says until @next, which is NULL if that is the last that is known. */
static void judge_stretch(const struct survey *survey, struct end *end, const struct event *change,
			  const struct event *next, __s64 since)
{
	struct pace best = faster_pace(link_pace(&end->link), end->link.best);
	__s64 until = MIN(next ? next->made_at : change->made_at, survey->period.until);
	const enum level *levels = survey->limits.of_condition;
	const struct link *link = &change->link;
	struct finding *finding;
	enum fault fault;
	enum level level;

	/* A link that goes down and returns only in the next boot went with its host. */
	if (is_down(link) && next && next->boot == change->boot)
		fault = FAULT_DOWN;
	else if (is_active(link) && link->mbps < pace_mbps(best) && link->mbps != end->link.mbps &&
		 !(end->accepted_mbps && link->mbps >= end->accepted_mbps))
		fault = FAULT_DEGRADED;
	else if (is_active(link) && end->link.degraded && survey->period.until_text &&
		 link->mbps == end->link.mbps && !find_fault(end, FAULT_DEGRADED, NULL))
		fault = FAULT_DEGRADED;
	else
		return;

	level = levels[fault == FAULT_DOWN ? CONDITION_DOWN : CONDITION_DEGRADED];
	if (change->made_at > survey->period.until || until < since ||
	    (!has_period(survey) && (change->made_at <= since || level != LEVEL_CRITICAL)))
		return;

	finding = find_outage(end, fault, level);
	finding->count++;
	finding->duration_ms += until - MAX(change->made_at, since);
	finding->best = best;
	if (!finding->pace.lanes || link->mbps < pace_mbps(finding->pace))
		finding->pace = link_pace(link);
}

/* They count within a period that is asked for, and after the last ack under "hold critical". */
void judge_outages(const struct survey *survey, struct end *end, const struct past *past)
{
	__s64 since = has_period(survey) || !end->ack ? survey->period.since : end->ack->at;
	const struct event *change, *last = past->changes.at + past->changes.count;

	if (!has_period(survey) && !survey->limits.hold_critical)
		return;

	for_each(change, &past->changes) {
		const struct event *next = change + 1;

		/* The same port, as another local port saw it, has each change twice. */
		if (!is_same_route(&change->port, &past->changes.at->port))
			continue;
		while (next < last && !is_same_route(&next->port, &change->port))
			next++;
		judge_stretch(survey, end, change, next < last ? next : NULL, since);
	}
}
