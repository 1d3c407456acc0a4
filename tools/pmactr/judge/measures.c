// SPDX-License-Identifier: GPL-2.0
/* The checks of what the recorder measures once a minute: episodes, and bit error rates. */
#include "judge.h"

/* A rate that has risen is a warning once it has stayed there for this long. */
#define STAYING_MS	(10 * MINUTE_MS)

/* The recorder repeats a rate each day, so one that is older than this is not the present one. */
#define VALID_MS	(2 * DAY_MS)

/* Add the part of an episode that lies within a period to a finding about several. */
void add_episode(struct finding *sum, const struct event *event, __s64 from, __s64 until)
{
	struct episode *mean = &sum->episode;
	double share;

	from = MAX(from, event->made_at);
	until = MIN(until, event->grown_at);
	if (!sum->count++)
		sum->away = (struct span){ from, until };
	sum->away = (struct span){ MIN(sum->away.from, from), MAX(sum->away.until, until) };
	sum->duration_ms += until - from;
	sum->ended = true;

	share = (double)(until - from) / MAX(sum->duration_ms, 1);
	mean->kind = event->episode.kind;
	mean->octets += (event->episode.octets - mean->octets) * share;
	mean->waits += (event->episode.waits - mean->waits) * share;
	mean->links_behind = MAX(mean->links_behind, event->episode.links_behind);
}

void check_episodes(const struct limits *limits, struct end *end, unsigned int fault)
{
	const struct question *question = &end->question;
	struct finding *sum;

	for_each(event, &end->timeline.measures) {
		if (event->type != EVENT_EPISODE || event->grown_at <= question->from ||
		    event->made_at >= question->until)
			continue;

		sum = find_in(old, &end->findings,
			      old->fault == fault && old->episode.kind == event->episode.kind &&
			      !strcmp(old->part, event_part(event)));
		sum = sum ?: add_finding(end, fault, LEVEL_NOTE);
		g_strlcpy(sum->part, event_part(event), sizeof(sum->part));
		add_episode(sum, event, question->from, question->until);
	}
}

/* A lost block had more bad symbols than FEC can mend. Lanes of 50 Gb/s have the stronger code. */
static double effective_rate(const struct end *end, const char *part, struct span span)
{
	const struct link *link = &end->link;
	bool is_pam4 = link->ethernet ? true_mbps(link) > 100000 :
					link->mbps >= 50000 * link->lanes;
	double bits = bits_in(link, span.until - span.from), blocks = 0, symbols = 0;

	for_each(rise, &end->timeline.rises) {
		const char *name = counters[rise->counter].name;

		if (rise->link_lost || strcmp(rise->part, part) || !spans_meet(rise->span, span))
			continue;
		blocks += strcmp(name, "fec_uncorrectable_blocks") ? 0 : rise->asked;
		symbols += strcmp(name, "symbol_error") ? 0 : rise->asked;
	}
	return bits > 0 ? MAX(blocks * (end->bits_a_block ?: is_pam4 ? 16 : 8), symbols) / bits : 0;
}

/* An estimate holds until the next one, or until its link is lost. A mean is of its own time. */
static __s64 valid_until(const struct end *end, const struct event *event)
{
	const struct events *all = &end->timeline.measures;
	__s64 until = event->made_at + VALID_MS;

	if (!event->id)
		return FAR_AHEAD;
	if (event + 1 < all->at + all->count && event[1].type == EVENT_FEC && event[1].id &&
	    !strcmp(event_part(event + 1), event_part(event)))
		until = MIN(until, event[1].made_at);
	for_each(loss, &end->timeline.stretches)
		if (loss->is_loss && loss->seen_from > event->made_at &&
		    (!loss->part[0] || !strcmp(loss->part, event_part(event))))
			until = MIN(until, loss->seen_from);
	return until;
}

/* Of the estimates of one link that the question is about, the worst is its finding. */
static void add_estimate(const struct limits *limits, struct end *end, const struct event *event,
			 __s64 until)
{
	const struct question *question = &end->question;
	__s64 last = MIN(MIN(until, question->until), uptime_ms());
	__s64 followed_from = MIN(event->made_at, event->grown_at - event->fec.usual_ms);
	struct finding new = { FAULT_BIT_ERRORS, .counter = NONE, .fec = event->fec }, *old;

	/* An ack accepts a rise, but no rate above the limit. */
	new.rate_limit = raw_limit(&end->link);
	new.fec.has_risen &= last - new.fec.risen_at >= STAYING_MS &&
			     (question->is_period || new.fec.risen_at > question->from);
	if (new.fec.raw > new.rate_limit || new.fec.has_risen) {
		new.level = limits->of_check[FAULT_BIT_ERRORS];
		new.duration_ms = MAX(last - MAX(event->made_at, question->from), 0);
		new.ended = until < uptime_ms();
	}
	new.effective_rate = effective_rate(end, event_part(event), (struct span) {
		MAX(MAX(last - HOUR_MS, question->from), followed_from), last
	});
	g_strlcpy(new.part, event_part(event), sizeof(new.part));

	old = find_in(one, &end->findings, one->fault == new.fault && !strcmp(one->part, new.part));
	if (old && !event->id)
		return;

	old = old ?: append(&end->findings);
	new.duration_ms += old->duration_ms;
	if (new.level > old->level || (new.level == old->level && new.fec.raw >= old->fec.raw))
		*old = new;
	old->duration_ms = new.duration_ms;
	old->ended &= new.ended || new.level == LEVEL_OK;
}

static int by_part_and_time(const void *first, const void *second)
{
	const struct event *a = first, *b = second;

	return (int)a->type - (int)b->type ?: strcmp(event_part(a), event_part(b)) ?:
	       !a->id - !b->id ?: compare_times(a->made_at, b->made_at);
}

void check_bit_errors(const struct limits *limits, struct end *end, unsigned int fault)
{
	const struct question *question = &end->question;
	__s64 from = question->is_period ? question->from : uptime_ms();

	sort(&end->timeline.measures, by_part_and_time);
	for_each(event, &end->timeline.measures)
		if (event->type == EVENT_FEC && event->fec.is_known &&
		    event->made_at <= question->until && valid_until(end, event) > from)
			add_estimate(limits, end, event, valid_until(end, event));

	for (size_t i = 0, count = end->findings.count; i < count; i++) {
		struct finding lane = end->findings.at[i];
		struct fec fec = lane.fec;

		if (lane.fault != fault || !fec.lane_count)
			continue;
		*append(&end->findings) = (struct finding) {
			FAULT_LANE, LEVEL_NOTE, lane_counter(MIN(fec.lane, MAX_LANES - 1U)),
			.count = fec.lane_count, .usual = fec.lane_usual
		};
		strcpy(end->findings.at[end->findings.count - 1].part, lane.part);
	}
}
