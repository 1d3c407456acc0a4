// SPDX-License-Identifier: GPL-2.0
/* The findings of the host as a whole: what the record lacks, and a cabling that has changed. */
#include "recabling.h"

/* A lost past matters as far back as the limits look, unless there has been an ack since. */
static struct finding find_lost_past(const struct survey *survey)
{
	struct finding finding = { FAULT_NO_RECORD, LEVEL_UNKNOWN, NONE };
	__s64 matters_ms = survey->limits.hold == HOLD_CRITICAL ? KEPT_MS : 0;

	if (survey->no_history) {
		finding.reason = "the history cannot be read";
		return finding;
	}
	if (survey->lost_at == LONG_AGO || has_period(survey))
		return (struct finding){};

	for (int i = 0; i < ALL_COUNTERS; i++)
		matters_ms = MAX(matters_ms, longest_window(&survey->limits, i));
	for_each(ack, &survey->acks)
		matters_ms = ack->at >= survey->lost_at ? NONE : matters_ms;
	finding.reason = "the history was damaged, and its past lost (pmactr ack)";
	return uptime_ms() - survey->lost_at <= matters_ms ? finding : (struct finding){};
}

/* This boot is on record since the first of its ports was counted, with a history or without. */
static struct spans find_records(const struct survey *survey)
{
	struct spans records = recorded_spans(false);
	__s64 from = FAR_AHEAD;

	for_each(end, &survey->ends)
		from = MIN(from, end->since == SINCE_MARK ? survey->period.since :
							    end->counted_from);
	*append(&records) = (struct span){ MIN(from, uptime_ms()), FAR_AHEAD };
	sort(&records, compare_spans);
	return records;
}

/* The history must be open. What the module does not count is on record while the host is. */
void find_period_gaps(struct survey *survey)
{
	g_autofree struct spans records = find_records(survey);
	g_autofree struct spans looks = looked_spans(LOOK_AT_HOST);

	survey->gaps = (struct gaps){ &survey->period, find_gaps(&records, &survey->period) };
	survey->unlooked = find_gaps(&looks, &survey->period);
	for_each(end, &survey->ends)
		if (!end->uncounted && !end->link.ethernet && !end->ignored &&
		    end->since != SINCE_MARK && !is_spare(end))
			add_port_gaps(&survey->gaps, &end->id, end->counted_from, end->cable);
	name_gaps(&survey->gaps);
}

/* Only the recorder knows when a port was held up. That matters if one has waited at all. */
static void doubt_period(const struct survey *survey, struct end *host)
{
	struct finding all = survey->gaps.of_all, waiting = survey->unlooked;

	if (all.fault)
		*append(&host->findings) = all;
	if (survey->gaps.of_some.fault)
		*append(&host->findings) = survey->gaps.of_some;
	waiting.level = LEVEL_NOTE;
	waiting.reason = "no record of waiting or pauses";
	if (survey->has_waited && waiting.fault && all.level != LEVEL_UNKNOWN &&
	    (!all.fault || waiting.duration_ms > all.duration_ms + SETTLING_MS))
		*append(&host->findings) = waiting;
}

/* Another host may watch the switches between these hosts. */
static char *count_unwatched_shared(const struct survey *survey)
{
	long count = 0;

	for_each(cable, &survey->cabling.discovered)
		count += cable->is_shared;
	for_each(end, &survey->ends)
		count -= end->cable && end->cable->is_shared && !end->is_node;
	if (count <= 0)
		return NULL;
	return g_strdup_printf("of the ports on the cables that these hosts share, %ld %s", count,
			       count == 1 ? "is not watched" : "are not watched");
}

/* Without a selection every change counts, and with one only those at the selected ports. */
static bool is_recabled(const struct survey *survey)
{
	const struct selection *selection = &survey->selection;
	const struct cables *cables = &survey->cabling.discovered;
	g_autofree struct changes changes = {};
	g_autofree struct cables accepted = {};

	if (!cables->count || !has_other_accepted_cabling())
		return false;

	complain(load_accepted_cabling(&accepted));
	changes = compare_cabling(&accepted, cables);
	if (!changes.count || (!names_node(selection) && !selection->own_cables))
		return changes.count;

	for_each(end, &survey->ends) {
		struct plug key = port_key(&end->id);
		const struct cable *was = search_first(&accepted, &key, compare_plugs);
		const struct cable *now = end->cable && !end->cable->missing ? end->cable : NULL;

		if (was && now ? compare_plugs(&was->far, &now->far) : was != now)
			return true;
	}
	return false;
}

/* Add the findings that are of no single port. */
void doubt_the_record(struct survey *survey, struct end *host)
{
	enum level of_cabling = survey->limits.of_check[FAULT_CABLING];
	struct finding lost = find_lost_past(survey);

	if (lost.fault)
		*append(&host->findings) = lost;
	doubt_period(survey, host);
	if (has_period(survey) && survey->no_hosts)
		add_finding(host, FAULT_NO_RECORD, LEVEL_UNKNOWN)->reason = survey->no_hosts;

	survey->no_shared = survey->asks & ASK_SHARED ? count_unwatched_shared(survey) : NULL;
	if (survey->no_shared)
		add_finding(host, FAULT_NO_RECORD, LEVEL_NOTE)->reason = survey->no_shared;
	if (!has_period(survey) && of_cabling > LEVEL_NOTE && is_recabled(survey))
		add_finding(host, FAULT_CABLING, of_cabling)->reason =
			"the last discovery differs from the accepted cabling";
}
