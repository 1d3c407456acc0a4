// SPDX-License-Identifier: GPL-2.0
/*
 * Holds each rise against its limits. A limit is about a stretch of time, and a port's past
 * tells how much of a rise fell within that.
 */
#include "judge.h"

/* The part of an entry that is to be judged. */
struct part {
	__s64 at;
	__u64 count;
	__u64 spread_ms;	/* if not 0, it came at some time within this long */
};

/* All that is known of one counter of one port. */
struct account {
	const struct survey *survey;
	const struct end *end;
	int counter;
	__s64 since;		/* the baseline */
	bool exact;		/* the totals tell what came after it */
	struct {
		struct part *at;
		size_t count;
	} parts;
	__u64 counted;		/* their sum, and what came with a loss of the link */
	__u64 with_loss;
	__u64 covered;		/* by an ack, although it was read afterwards */
	__u64 of_totals;	/* what the entries have of the present totals */
	__u64 most;		/* for a sampled counter, what it has gained since the baseline */
	__s64 last_at;
};

static __u64 part_after_baseline(struct account *account, const struct rise *rise)
{
	const struct remembered *then = account->end->then;
	__u64 before;

	if (rise->made_at > account->survey->period.until)
		return 0;
	if (recall_growing(then, rise->id, rise->time_ms, &before))
		return rise->count - MIN(before, rise->count);

	/* Release 0.1 stored only the wall clock's time, so the totals are trusted more. */
	if (rise->grown_at < account->since && !(account->exact && !then->when.boot))
		return 0;

	/* An ack covers what a port had counted while it could not be read. */
	if (rise->unread_ms && !has_period(account->survey) && rise->made_at >= account->since &&
	    rise->made_at - (__s64)rise->unread_ms <= account->since &&
	    !counters[rise->counter].sampled) {
		account->covered += rise->count;
		return 0;
	}
	return rise->count;
}

static void take_rise(struct account *account, const struct rise *rise)
{
	__u64 count = part_after_baseline(account, rise);

	if (rise->boot == this_boot() && !rise->route)
		account->of_totals += rise->count;
	if (!count)
		return;

	account->counted += count;
	account->last_at = rise->grown_at;
	if (rise->link_lost)
		account->with_loss += count;
	else
		*append(&account->parts) = (struct part) {
			rise->grown_at, count, counters[rise->counter].sampled ? rise->unread_ms : 0
		};
}

/* Of errors that were spread over a longer time, some window has had at least its share. */
static __u64 sure_count(const struct part *part, __u64 window_ms)
{
	if (part->spread_ms <= window_ms)
		return part->count;
	return (part->count - 1) * ((double)window_ms / part->spread_ms) + 1;
}

/* The most that fell within a window: the one that ends now or, with @ever, any. */
static __u64 most_within(const struct account *account, __u64 window_ms, bool ever)
{
	const struct part *part, *oldest = account->parts.at;
	__s64 since = uptime_ms() - window_ms;
	__u64 sum = 0, most = 0;

	for_each(part, &account->parts) {
		sum += sure_count(part, window_ms);
		for (; oldest <= part && oldest->at < (ever ? part->at - (__s64)window_ms : since);
		     oldest++)
			sum -= sure_count(oldest, window_ms);
		most = MAX(most, sum);
	}
	return most;
}

/*
 * Give a rise its level. @unlogged is the part of it that no entry accounts for. If the log has
 * dropped that, it came before @logged_since.
 */
static void judge_rise(const struct account *account, struct finding *rise, __u64 unlogged,
		       __s64 logged_since)
{
	const struct limits *limits = &account->survey->limits;
	enum level level;

	for (level = LEVEL_CRITICAL; level >= LEVEL_WARNING && rise->level == LEVEL_NOTE; level--) {
		const struct limit *limit = &limits->of_counter[rise->counter][level];
		bool ever = has_period(account->survey) ||
			    (limits->hold_critical && level == LEVEL_CRITICAL);
		__s64 since = ever ? account->since : uptime_ms() - (__s64)limit->window_ms;
		__u64 recent, doubted = 0;

		if (!limit->window_ms || rise->count <= limit->count ||
		    uptime_ms() - (__s64)rise->age_ms < since)
			continue;

		/* The last rise was within the window, so at least one error was. */
		recent = most_within(account, limit->window_ms, ever) ?: !!unlogged;
		if (account->survey->log_has_gaps && logged_since >= since)
			doubted = unlogged;

		rise->recent = MIN(recent, rise->count);
		rise->limit = *limit;
		rise->ended = ever && most_within(account, limit->window_ms, false) < recent;
		if (rise->recent > limit->count)
			rise->level = level;
		else if (rise->recent + doubted > limit->count)
			rise->level = LEVEL_UNKNOWN;
	}
	if (rise->level == LEVEL_NOTE) {
		rise->recent = 0;
		rise->ended = false;
	}
}

/* Add what a sampled counter has gained since the recorder, or the baseline, last read it. */
static void take_sample(struct account *account, const struct sample *sample)
{
	const struct remembered *then = account->end->then;
	struct sample recorded = *sample, marked = *sample;
	bool is_marked = recall_sample(then, &marked);
	__s64 read_at = 0;
	__u64 count;

	if (account->survey->period.until_text)
		return;

	if (load_sample(&account->end->id, &recorded, &read_at) &&
	    recorded.source == sample->source)
		count = sample_gain(&recorded, sample);
	else
		count = sample_gain(is_marked ? &marked : NULL, sample);
	if (is_marked) {
		count = MIN(count, sample_gain(&marked, sample));
		read_at = MAX(read_at, then->at);
	}
	take_rise(account, &(struct rise) {
		sample->counter, .made_at = uptime_ms(), .grown_at = uptime_ms(), .count = count,
		.unread_ms = uptime_ms() - MAX(read_at, 0)
	});
	account->exact = is_marked;
	account->most = is_marked ? sample_gain(&marked, sample) : 0;
}

static void settle(struct account *account, struct end *end, const struct past *past)
{
	struct finding *rise = find_rise(end, account->counter);
	__s64 rose_at = rise ? uptime_ms() - (__s64)rise->age_ms : LONG_AGO;
	__u64 count = account->counted, unlogged = 0;

	if (rise && !account->survey->period.until_text)
		unlogged = rise->whole_count - MIN(account->of_totals, rise->whole_count);

	if (account->exact) {
		count = rise ? rise->count : account->most;
		count -= MIN(account->covered, count);
	} else if (rose_at >= account->since && past->logged_since >= account->since) {
		count += unlogged;
	}

	if (!rise && !count)
		return;
	rise = rise ?: add_finding(end, FAULT_RISE, LEVEL_OK);
	rise->counter = account->counter;
	rise->count = count;
	rise->with_loss = MIN(account->with_loss, count);
	if (rose_at == LONG_AGO || account->survey->period.until_text)
		rise->age_ms = uptime_ms() - MAX(account->last_at, account->since);
	if (counters[account->counter].kind != PMACTR_KIND_ERROR)
		return;

	rise->level = LEVEL_NOTE;
	judge_rise(account, rise, MIN(unlogged, count), past->logged_since);
}

static void drop_empty_rises(struct end *end)
{
	struct finding *finding;
	size_t count = 0;

	for_each(finding, &end->findings)
		if (finding->fault != FAULT_RISE || finding->count)
			end->findings.at[count++] = *finding;
	end->findings.count = count;
}

/* A later baseline needs the counts of the entries that may yet grow. */
static char *growing_text(const struct past *past)
{
	GString *text = g_string_new(NULL);
	const struct rise *rise;

	for_each(rise, &past->rises) {
		bool is_last = rise + 1 == past->rises.at + past->rises.count ||
			       rise[1].counter != rise->counter;

		if (is_last && rise->made_at > uptime_ms() - GROWING_MS)
			add_growing(text, rise->id, rise->time_ms, rise->count);
	}
	return g_string_free(text, false);
}

void judge_rises(const struct survey *survey, struct end *end, const struct past *past)
{
	const struct rise *rise, *next = past->rises.at;
	const struct finding *finding;
	const struct sample *sample;
	__u64 risen = 0;
	unsigned int i;

	for_each(rise, &past->rises)
		risen |= 1ULL << rise->counter;
	for_each(sample, &end->samples)
		risen |= 1ULL << sample->counter;
	for_each(finding, &end->findings)
		if (finding->fault == FAULT_RISE)
			risen |= 1ULL << finding->counter;

	for_each_counter(i, risen) {
		struct account account = {
			survey, end, i, end->then ? end->then->at : survey->period.since,
			has_counter(end->exact, i) && !survey->period.until_text,
			.last_at = LONG_AGO
		};

		for (; next < past->rises.at + past->rises.count && next->counter == (int)i; next++)
			take_rise(&account, next);
		for_each(sample, &end->samples)
			if (sample->counter == (int)i)
				take_sample(&account, sample);
		settle(&account, end, past);
		free(account.parts.at);
	}
	drop_empty_rises(end);
	if (survey->asks & ASK_TOTALS && past->rises.count)
		end->growing = growing_text(past);
}
