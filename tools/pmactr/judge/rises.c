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

/* All that one witness knows of one counter, of a port or of a part of it. */
struct account {
	const struct survey *survey;
	const struct end *end;
	int counter;
	enum witness witness;
	const char *part;
	__s64 since;		/* the baseline */
	bool exact;		/* the totals tell what came after it */
	struct {
		struct part *at;
		size_t count;
	} parts;
	__u64 counted;		/* their sum, and what came with a loss of the link */
	__u64 with_loss;
	__u64 covered;		/* excused, or acknowledged before it was read */
	__u64 of_totals;	/* what the entries have of the present totals */
	__u64 gained;		/* by the samples, since those of the baseline */
	__u64 later;		/* what the entries have that came well after the baseline */
	__s64 last_at;
};

struct accounts {
	struct account *at;
	size_t count;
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
	    account->witness == WITNESS_MODULE) {
		account->covered += rise->count;
		return 0;
	}
	return rise->count;
}

static void take_rise(struct account *account, const struct rise *rise)
{
	__u64 count = part_after_baseline(account, rise);

	account->covered += MIN(count, rise->excused);
	count -= MIN(count, rise->excused);
	if (rise->boot == this_boot() && !rise->route)
		account->of_totals += rise->count;
	if (!count)
		return;

	account->counted += count;
	account->last_at = rise->grown_at;
	if (rise->made_at - MAX((__s64)rise->unread_ms, MINUTE_MS) > account->since)
		account->later += count;
	if (rise->link_lost)
		account->with_loss += count;
	else
		*append(&account->parts) = (struct part) {
			rise->grown_at, count,
			account->witness == WITNESS_SAMPLES ? rise->unread_ms : 0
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
static void take_sample(struct account *account, struct end *end, const struct sample *sample)
{
	struct sample recorded = *sample, marked = *sample;
	const struct survey *survey = account->survey;
	bool is_marked = recall_sample(end->then, &marked);
	struct rise rise = { sample->counter, .made_at = uptime_ms(), .grown_at = uptime_ms() };
	const struct sample *before = NULL;
	__s64 read_at = 0;
	bool is_followed;

	if (load_sample(&end->id, &recorded, &read_at) && is_same_source(&recorded, sample))
		before = &recorded;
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

	rise.count = sample_gain(before, sample);
	rise.link_lost = came_with_loss(before, sample);
	rise.unread_ms = is_followed ? 0 : uptime_ms() - (before ? MAX(read_at, 0) : 0);
	take_rise(account, &rise);
	account->exact |= is_marked;
	account->gained += is_marked ? sample_gain(&marked, sample) : rise.count;
}

/* Of two witnesses, the one with the worse level or else the larger count is heard. */
static void add_rise(struct end *end, struct finding rise)
{
	struct finding *other;

	for_each(other, &end->findings) {
		if (other->fault != FAULT_RISE || other->counter != rise.counter ||
		    strcmp(other->part, rise.part))
			continue;

		if (other->count >= rise.count) {
			rise.count = other->count;
			rise.witness = other->witness;
		}
		if (rise.level > other->level ||
		    (rise.level == other->level && rise.count > other->count))
			*other = rise;
		other->count = rise.count;
		other->witness = rise.witness;
		return;
	}
	*append(&end->findings) = rise;
}

static void settle(struct account *account, struct end *end, const struct past *past)
{
	struct finding new = {
		FAULT_RISE, LEVEL_OK, account->counter, .witness = account->witness
	};
	struct finding *rise = new.witness == WITNESS_MODULE ? find_rise(end, new.counter) : NULL;
	__s64 rose_at = rise ? account->survey->dumped_at - (__s64)rise->age_ms : LONG_AGO;
	__u64 count = account->counted, unlogged = 0;

	if (rise && !account->survey->period.until_text)
		unlogged = rise->whole_count - MIN(account->of_totals, rise->whole_count);

	/* A driver may zero a counter without a restart. Then only the entries have its rise. */
	if (account->exact && account->witness == WITNESS_SAMPLES) {
		count = MAX(account->gained, account->later);
	} else if (account->exact) {
		count = rise ? rise->count : 0;
		count -= MIN(account->covered, count);
	} else if (rose_at >= account->since && past->logged_since >= account->since) {
		count += unlogged;
	}

	rise = rise ?: &new;
	rise->count = count;
	rise->with_loss = MIN(account->with_loss, count);
	if (rose_at == LONG_AGO || account->survey->period.until_text)
		rise->age_ms = uptime_ms() - MAX(account->last_at, account->since);
	if (counters[account->counter].kind == PMACTR_KIND_ERROR) {
		rise->level = LEVEL_NOTE;
		judge_rise(account, rise, MIN(unlogged, count), past->logged_since);
	}

	g_strlcpy(new.part, account->part, sizeof(new.part));
	if (new.count)
		add_rise(end, new);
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

	for_each(rise, &past->rises)
		if (rise->made_at > uptime_ms() - GROWING_MS && rise->witness != WITNESS_EVENTS)
			add_growing(text, rise->id, rise->time_ms, rise->count);
	return g_string_free(text, false);
}

/* @blank is an account of the same port that has nothing in it. */
static struct account *find_account(struct accounts *accounts, const struct account *blank,
				    int counter, enum witness witness, const char *part)
{
	struct account *account;

	for_each(account, accounts)
		if (account->counter == counter && account->witness == witness &&
		    !strcmp(account->part, part))
			return account;

	account = append(accounts);
	*account = *blank;
	account->counter = counter;
	account->witness = witness;
	account->part = part;
	account->exact = witness == WITNESS_MODULE && has_counter(blank->end->exact, counter) &&
			 !blank->survey->period.until_text;
	return account;
}

void judge_rises(const struct survey *survey, struct end *end, const struct past *past)
{
	const struct account blank = {
		survey, end, .since = end->then ? end->then->at : survey->period.since,
		.last_at = LONG_AGO
	};
	g_autofree struct accounts accounts = {};
	const struct finding *finding;
	const struct sample *sample;
	struct account *account;
	const struct rise *rise;
	enum witness witness;

	for_each(finding, &end->findings)
		if (finding->fault == FAULT_RISE)
			find_account(&accounts, &blank, finding->counter, WITNESS_MODULE, "");
	for_each(rise, &past->rises) {
		account = find_account(&accounts, &blank, rise->counter, rise->witness, rise->part);
		take_rise(account, rise);
	}
	for_each(sample, &end->samples) {
		account = find_account(&accounts, &blank, sample->counter, WITNESS_SAMPLES,
				       sample->part);
		if (!survey->period.until_text)
			take_sample(account, end, sample);
	}

	for (witness = 0; witness < WITNESSES; witness++)
		for_each(account, &accounts)
			if (account->witness == witness)
				settle(account, end, past);
	for_each(account, &accounts)
		free(account->parts.at);
	drop_empty_rises(end);
	if (survey->asks & ASK_TOTALS && past->rises.count)
		end->growing = growing_text(past);
}
