// SPDX-License-Identifier: GPL-2.0
/* The checks. Each answers the question from the timeline of one port. */
#include "judge.h"

/* The earliest moment at which being critical still counts. */
static __s64 judged_from(const struct end *end, bool is_held)
{
	if (end->question.is_period)
		return LONG_AGO;
	return uptime_ms() - (is_held ? KEPT_MS : 0);
}

/* A state that keeps returning is flapping, by the limit for losses of the link. */
static __s64 flapping_from(const struct limits *limits, const struct end *end, enum fault fault)
{
	int counter = counter_index("link_downed", 0);
	const struct limit *limit;
	__u64 count = 0;
	__s64 from;

	if (fault == FAULT_DOWN || counter == NONE)
		return FAR_AHEAD;

	/* A restart of the driver takes an adapter away for a moment. */
	limit = &limits->of_counter[counter][LEVEL_CRITICAL];
	from = uptime_ms() - limit->window_ms;
	for_each(stretch, &end->timeline.stretches)
		count += stretch->fault == fault && !stretch->excuse && !stretch->is_present &&
			 stretch->seen_from > end->question.from && stretch->span.until >= from &&
			 (fault != FAULT_MISSING || stretch->longest_ms > SETTLING_MS);
	return limit->window_ms && count > limit->count ? from : FAR_AHEAD;
}

static struct finding *add_state(struct end *end, const struct stretch *stretch, bool ended)
{
	const struct netdev *netdev;
	struct finding *finding = find_in(old, &end->findings, old->fault == stretch->fault &&
					  old->ended == ended && !strcmp(old->part, stretch->part));

	if (finding)
		return finding;

	finding = add_finding(end, stretch->fault, LEVEL_OK);
	finding->ended = ended;
	strcpy(finding->part, stretch->part);

	/* The drivers of RoCE call every port without a carrier "disabled". */
	if (stretch->fault == FAULT_DOWN && !ended && end->link.ethernet) {
		netdev = end->netdevs.count == 1 ? end->netdevs.at :
						   find_netdev(&end->netdevs, stretch->part);
		finding->reason = netdev && !netdev->carrier ? down_reason(netdev) : NO_CARRIER;
	}
	return finding;
}

static enum level level_of(const struct limits *limits, const struct end *end,
			   const struct stretch *stretch)
{
	enum level level = limits->of_check[stretch->fault];

	/* What the limits expect cannot be made milder. */
	if (stretch->fault == FAULT_DEGRADED)
		return stretch->link.best_mbps ? LEVEL_CRITICAL : MIN(stretch->level, level);
	if (stretch->fault == FAULT_PCIE)
		return MIN(stretch->level, level);
	return end->expected && stretch->track == FAULT_DOWN ? LEVEL_CRITICAL : level;
}

/* A fault is a finding while it lasts, and afterwards if it is asked about, held or flapping. */
static void check_state(const struct limits *limits, struct end *end, unsigned int fault)
{
	__s64 held = limits->hold == HOLD_CRITICAL ? judged_from(end, true) : FAR_AHEAD;
	__s64 flapping = flapping_from(limits, end, fault);
	const struct question *question = &end->question;
	unsigned int present_rate = 0;

	for (size_t i = end->timeline.stretches.count; i--;) {
		const struct stretch *stretch = &end->timeline.stretches.at[i];
		bool lasts = stretch->is_present && !stretch->excuse, counts;
		__s64 from = stretch->seen_from, until = MIN(stretch->span.until, question->until);
		struct finding *finding;
		enum level level;

		/* A link that is still this slow needs no second finding. */
		if (stretch->fault != fault || stretch->is_counted || is_excused(stretch) ||
		    from > question->until || (present_rate && present_rate == stretch->rate))
			continue;

		level = level_of(limits, end, stretch);
		until = MIN(until, stretch->excuse ? stretch->excused_from : uptime_ms());
		if (question->is_period)
			counts = until > question->from || from >= question->from;
		else
			counts = from > question->from &&
				 (until >= flapping || (level == LEVEL_CRITICAL && until >= held));
		if (!lasts && !counts)
			continue;

		present_rate = lasts ? stretch->rate : present_rate;
		finding = add_state(end, stretch, !lasts);
		finding->level = MAX(finding->level, level);
		finding->count += !lasts;
		finding->duration_ms += MAX(until - MAX(from, question->from), 0);
		if (!finding->stretch || stretch->rate < finding->stretch->rate)
			finding->stretch = stretch;
	}
}

/* Of sampled errors that were spread over a longer time, some window has had at least its share. */
static __u64 sure_count(const struct rise *rise, __s64 window_ms)
{
	__s64 spread_ms = rise->source == SOURCE_SAMPLES ? rise->made_at - rise->span.from : 0;

	if (!rise->asked || rise->link_lost || rise->is_untimed)
		return 0;
	if (spread_ms <= window_ms)
		return rise->asked;
	return (rise->asked - 1) * ((double)window_ms / spread_ms) + 1;
}

/* The most that fell within any window that ends at @from or later. */
static __u64 most_within(const struct rises *rises, __s64 window_ms, __s64 from)
{
	const struct rise *oldest = rises->at;
	__u64 sum = 0, most = 0;

	for_each(rise, rises) {
		sum += sure_count(rise, window_ms);
		while (oldest <= rise &&
		       oldest->span.until < MAX(rise->span.until, from) - window_ms)
			sum -= sure_count(oldest++, window_ms);
		most = MAX(most, sum);
	}
	return most;
}

static void hold_against(const struct limits *limits, const struct end *end,
			 const struct rises *rises, struct finding *finding, enum level level)
{
	const struct limit *limit = &limits->of_counter[finding->counter][level];
	__s64 from = judged_from(end, level == LEVEL_CRITICAL && is_held(limits, finding->counter));
	__u64 recent, doubted = 0;

	if (!limit->window_ms || finding->count <= limit->count)
		return;

	recent = most_within(rises, limit->window_ms, from);
	for_each(rise, rises)
		if (rise->is_doubted && rise->span.until >= from - (__s64)limit->window_ms)
			doubted += rise->asked;
	if (recent + doubted <= limit->count)
		return;

	finding->level = recent > limit->count ? level : LEVEL_UNKNOWN;
	finding->recent = recent;
	finding->limit = *limit;
	finding->is_held = !end->question.is_period && from < uptime_ms() - MINUTE_MS;
	finding->ended = most_within(rises, limit->window_ms, uptime_ms()) < recent;
}

/* These are all the rises of one counter, of the port or of one part of it. */
static void check_counter(const struct limits *limits, struct end *end, const struct rises *rises)
{
	struct finding finding = { FAULT_RISE, LEVEL_OK, rises->at->counter };
	__u64 of_module = 0;
	enum level level;

	for_each(rise, rises) {
		finding.count += rise->asked;
		finding.with_loss += rise->link_lost ? rise->asked : 0;
		of_module += rise->of_module;
		if (rise->asked || rise->of_module)
			finding.age_ms = uptime_ms() - MAX(rise->span.until, end->question.from);
	}
	if (!finding.count)
		return;

	strcpy(finding.part, rises->at->part);
	finding.is_sampled = finding.count > of_module;
	if (counters[finding.counter].kind == PMACTR_KIND_ERROR)
		finding.level = LEVEL_NOTE;
	for (level = LEVEL_CRITICAL; level >= LEVEL_WARNING && finding.level == LEVEL_NOTE; level--)
		hold_against(limits, end, rises, &finding, level);
	*append(&end->findings) = finding;
}

static void check_rises(const struct limits *limits, struct end *end, unsigned int fault)
{
	const struct rises *all = &end->timeline.rises;
	struct rises run = { all->at };

	for (; run.at < all->at + all->count; run.at += run.count) {
		for (run.count = 1; run.at + run.count < all->at + all->count; run.count++)
			if (compare_counters(run.at, run.at + run.count))
				break;
		check_counter(limits, end, &run);
	}
}

static void check_aggregator(const struct limits *limits, struct end *end, unsigned int fault)
{
	struct finding *finding;

	for_each(netdev, &end->netdevs) {
		if (!netdev->carrier || !netdev->is_left_out || end->question.until != FAR_AHEAD)
			continue;
		finding = add_finding(end, fault, limits->of_check[fault]);
		finding->reason = "has a link, but is outside the aggregator of its bond";
		strcpy(finding->part, netdev->name);
	}
}

/* After a reboot, a host whose state is in memory cannot know that a port used to have a link. */
static void check_unused(const struct limits *limits, struct end *end, unsigned int fault)
{
	if (end->local && !end->local->is_function && is_spare(end) && !end->retired &&
	    !limits->expected.count && !limits->links && is_store_in_memory())
		add_finding(end, fault, LEVEL_UNKNOWN)->reason =
			"the link is down, and no disk tells if it was up; see pmactr expect";
}

/*
 * To add a check, add a row. Its function calls add_finding(), and says what is wrong in the
 * finding's reason. The limits file can change the level of a check that has one here. A check
 * without a function needs more than one timeline, or the totals, and is made where those are.
 */
const struct check checks[MAX_CHECKS] = {
	[FAULT_WAITING]		= { "waiting", .run = check_episodes },
	[FAULT_OLD_ERRORS]	= { "old_errors" },
	[FAULT_BIT_ERRORS]	= { "bit_errors", LEVEL_WARNING, check_bit_errors },
	[FAULT_LANE]		= { "lane" },
	[FAULT_RISE]		= { "rise", .run = check_rises },
	[FAULT_SATURATED]	= { "saturated" },
	[FAULT_GROUP]		= { "group" },
	[FAULT_PCIE]		= { "pcie", LEVEL_CRITICAL, check_state },
	[FAULT_EXPECTED]	= { "expected" },
	[FAULT_DEGRADED]	= { "degraded", LEVEL_CRITICAL, check_state },
	[FAULT_DOWN]		= { "down", LEVEL_CRITICAL, check_state },
	[FAULT_INACTIVE]	= { "inactive", LEVEL_CRITICAL, check_state },
	[FAULT_SILENT]		= { "silent", LEVEL_CRITICAL, check_state },
	[FAULT_MISSING]		= { "missing", LEVEL_CRITICAL, check_state },
	[FAULT_AWAY]		= { "away" },
	[FAULT_UNCHECKED]	= { "unchecked" },
	[FAULT_CABLING]		= { "cabling", LEVEL_WARNING },
	[FAULT_NO_RECORD]	= { "no_record" },
	{ "aggregator", LEVEL_WARNING, check_aggregator },
	{ "unused", .run = check_unused },
};

void run_checks(const struct limits *limits, struct end *end)
{
	if (!end->timeline.stretches.count && !end->timeline.rises.count &&
	    !end->timeline.measures.count)
		return;

	for (unsigned int fault = 0; fault < MAX_CHECKS; fault++)
		if (checks[fault].run)
			checks[fault].run(limits, end, fault);
}
