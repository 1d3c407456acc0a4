// SPDX-License-Identifier: GPL-2.0
/*
 * Follows each link's bit error rate from minute to minute. FEC corrects bits even on an idle and
 * healthy link, so a rate is recorded only when it has clearly changed, and once a day.
 */
#include <math.h>

#include "recorder.h"

/* A clear change is this share of the recorded rate, and more corrections than chance explains. */
#define CLEAR_SHARE	0.25
#define CLEAR_COUNT	100

/* A rate is near the limit from this share of it. */
#define NEAR_SHARE	0.1

struct track {
	struct port_id id;
	struct corrections last;
	struct fec fec;
	struct fec recorded;
	__s64 recorded_at;
	bool is_seen;		/* in this look */
	bool was_seen;
};

static GHashTable *tracks;

static void recall_rate(const struct event *event, void *data)
{
	struct track *track = data;

	if (event->made_at >= track->recorded_at &&
	    (track->id.remote || !strcmp(event->port.description, track->id.description))) {
		track->recorded = event->fec;
		track->recorded_at = event->made_at;
	}
}

/* The usual rate outlives the recorder, and the boot. */
static struct track *find_track(const struct port_id *id, const char *part)
{
	struct plug plug = port_key(id);
	char *key = g_strdup_printf("%llx %s %d %s", plug.guid ?: id->lid,
				    plug.guid ? "" : id->local.device, plug.port, part);
	struct track *track;

	tracks = tracks ?: g_hash_table_new_full(g_str_hash, g_str_equal, free, free);
	track = g_hash_table_lookup(tracks, key);
	if (track) {
		free(key);
		return track;
	}

	track = g_new0(struct track, 1);
	g_hash_table_insert(tracks, key, track);
	track->id = *id;
	if (!id->remote)
		g_strlcpy(track->id.description, part, sizeof(track->id.description));
	track->recorded_at = LONG_AGO;
	walk_port_history(id, FEC_RATES, uptime_ms() - KEPT_MS, recall_rate, track);
	track->fec = track->recorded;
	return track;
}

static void record_rate(struct track *track, __s64 from)
{
	struct event event = own_event(&track->id, EVENT_FEC);

	strcpy(event.counter, FEC_RATES);
	event.made_at = MAX(from, track->recorded_at + 1);
	event.fec = track->fec;
	record_measure(&event, NULL);
	track->recorded = track->fec;
	track->recorded_at = event.made_at;
}

/* The usual rate is the mean of the first day after the link has trained. */
static void compare_with_usual(struct fec *fec, double limit, __s64 from, __s64 until)
{
	bool has_risen = fec->usual_ms && fec->raw >= RISEN_FACTOR * fec->usual &&
			 fec->raw >= NEAR_SHARE * limit;

	fec->risen_at = fec->has_risen ? fec->risen_at : from;
	fec->has_risen = has_risen;
	if (!has_risen && fec->usual_ms < DAY_MS) {
		fec->usual_ms += until - from;
		fec->usual += (fec->raw - fec->usual) * (until - from) / fec->usual_ms;
	}
}

static bool is_news(const struct fec *new, const struct fec *old, double limit, double bits)
{
	return !old->is_known || (new->raw > limit) != (old->raw > limit) ||
	       new->has_risen != old->has_risen || !new->lane_count != !old->lane_count ||
	       fabs(new->raw - old->raw) > CLEAR_SHARE * old->raw + CLEAR_COUNT / bits;
}

void follow_error_rate(const struct port_id *id, const char *part, const struct link *link,
		       const struct corrections *now)
{
	struct track *track = find_track(id, part);
	const struct corrections last = track->last;
	struct fec fec = track->fec;

	track->is_seen = true;
	if (last.life && last.life != now->life) {
		track->fec = (struct fec){};
		if (track->recorded.usual_ms)
			record_rate(track, now->at);
	} else if (track->was_seen) {
		/* With too few bits, the next look goes on from the same reading. */
		estimate_fec(&last, now, link, &fec);
		if (!fec.is_known && now->count >= last.count)
			return;

		if (fec.is_known)
			compare_with_usual(&fec, raw_limit(link), last.at, now->at);
		track->fec = fec;
		if (last.at - track->recorded_at >= DAY_MS || track->recorded_at < 0 ||
		    is_news(&fec, &track->recorded, raw_limit(link),
			    bits_in(link, now->at - last.at)))
			record_rate(track, last.at);
	}
	track->last = *now;
}

static void end_track(void *key, void *value, void *unused)
{
	struct track *track = value;

	if (!track->is_seen && track->recorded.is_known) {
		track->fec.is_known = false;
		record_rate(track, uptime_ms());
	}
	track->was_seen = track->is_seen;
	track->is_seen = false;
}

/* Call this after each look. A link that it has not given has no estimate any more. */
void end_error_rates(void)
{
	if (tracks)
		g_hash_table_foreach(tracks, end_track, NULL);
}

void forget_error_rates(void)
{
	g_clear_pointer(&tracks, g_hash_table_destroy);
}
