// SPDX-License-Identifier: GPL-2.0
/* Finds the times at which a link was down or degraded, and has since recovered. */
#include "judge.h"

/* Takes the last change of a link in its boot, by which it went down. */
bool went_with_host(const struct event *change)
{
	return change->boot != this_boot() &&
	       last_recorded_at(change->boot) - change->made_at <= SHUTDOWN_MS;
}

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

/* Was it slow then, in a way that the link's present state does not tell? */
static bool was_slow(const struct survey *survey, const struct end *end, const struct link *link)
{
	const struct finding *present = find_fault(end, FAULT_DEGRADED, NULL);

	if (!is_active(link) || !link->degraded)
		return false;
	if (link->mbps != end->link.mbps)
		return has_period(survey) || !end->accepted_mbps || link->mbps < end->accepted_mbps;
	return has_period(survey) && (!present || present->ended) &&
	       (end->link.degraded || pace_mbps(end->link.fastest) > link->mbps);
}

/* As in judge_rate(), a link that had never run faster was only a warning from half its rate. */
static bool was_mild(const struct end *end, const struct event *change)
{
	const struct event *earlier;

	for (earlier = end->past.changes.at; earlier <= change; earlier++)
		if (MAX(earlier->link.mbps, pace_mbps(earlier->link.fastest)) > change->link.mbps)
			return false;
	return 2 * change->link.mbps >= pace_mbps(change->link.best) &&
	       change->link.mbps >= (local_end(end) ? local_end(end)->expected_mbps : 0);
}

/* The link was as @change says until @next, which is NULL if that is the last that is known. */
static void judge_stretch(const struct survey *survey, struct end *end, const struct event *change,
			  const struct event *next, __s64 since)
{
	bool is_closed = next && next->boot == change->boot, is_old = change->boot != this_boot();
	enum fault fault = is_down(&change->link) ? FAULT_DOWN : FAULT_DEGRADED;
	enum condition condition = fault == FAULT_DOWN ? CONDITION_DOWN : CONDITION_DEGRADED;
	enum level level = survey->limits.of_condition[condition];
	const struct link *link = &change->link;
	__s64 until = change->made_at;
	struct finding *finding;

	if (is_closed)
		until = next->made_at;
	else if (is_old)
		until = MAX(until, last_recorded_at(change->boot));
	else if (link->mbps == end->link.mbps)
		until = uptime_ms();

	if (fault == FAULT_DOWN ? !is_closed && (!is_old || went_with_host(change)) :
				  !was_slow(survey, end, link))
		return;

	if (fault == FAULT_DEGRADED && was_mild(end, change))
		level = MIN(level, LEVEL_WARNING);

	until = MIN(until, survey->period.until);
	if (until < MAX(since, change->made_at) ||
	    (fault == FAULT_DOWN && is_excused_at(end, change->made_at)) ||
	    (!has_period(survey) && (change->made_at <= since || level != LEVEL_CRITICAL)))
		return;

	finding = find_outage(end, fault, level);
	finding->level = MAX(finding->level, level);
	finding->count++;
	finding->duration_ms += until - MAX(change->made_at, since);
	finding->best = faster_pace(finding->best, link->best);
	if (!finding->pace.lanes || link->mbps < pace_mbps(finding->pace))
		finding->pace = link_pace(link);
}

/* An outage is a finding if a period is asked for, or if "hold critical" keeps it until an ack. */
void judge_outages(const struct survey *survey, struct end *end, const struct past *past)
{
	__s64 since = has_period(survey) || !end->ack ? survey->period.since : end->ack->at;
	const struct event *change, *last = past->changes.at + past->changes.count;

	for_each(change, &past->changes) {
		if (change->made_at > since)
			end->disturbed |= is_down(&change->link) ||
					  (change->link.degraded &&
					   change->link.mbps != end->link.mbps);
		if (has_period(survey) || survey->limits.hold_critical)
			judge_stretch(survey, end, change, change + 1 < last ? change + 1 : NULL,
				      since);
	}
}
