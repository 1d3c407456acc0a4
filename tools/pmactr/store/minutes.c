// SPDX-License-Identifier: GPL-2.0
/* What the recorder has measured once a minute, and the times in which it did so. */
#include "database.h"

static const struct port_id host = { .local.port = NONE, .remote_port = NONE };

/* Record an episode with the ports that waited behind it, or an error rate. Either may recur. */
void record_measure(const struct event *event, const char *behind)
{
	struct event copy = *event;
	struct query query;

	record_event(event, NULL);
	query = start_query(behind ? "REPLACE INTO episodes VALUES (?, ?, ?, ?, ?, ?)" :
			    "REPLACE INTO fec_rates VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
	pass_figures(&query, &copy);
	if (behind)
		give_text(&query, behind);
	next_row(&query);
}

char *load_behind(const struct event *episode)
{
	struct query query = start_query("SELECT behind FROM episodes WHERE rowid = ?");
	const void *text;
	char *behind;

	pass_number(&query, episode->id);
	text = next_row(&query) ? sqlite3_column_text(query.statement, 0) : NULL;
	behind = g_strdup(text ?: "");
	finish_query(&query);
	return behind;
}

/* For a since_cb_t: when the latest error rate was recorded, or FAR_AHEAD. */
__s64 latest_fec_at(__s64 row)
{
	struct query query = start_query("SELECT boot, made_ms FROM events WHERE port = ? AND\n"
					 "counter = '" FEC_RATES "'\n"
					 "ORDER BY boot DESC, made_ms DESC LIMIT 1");
	__s64 at = FAR_AHEAD;

	pass(&query, row);
	if (next_row(&query))
		pass_time(&query, &at);
	finish_query(&query);
	return at;
}

/* A recorder's first look tells how long it has been since the one before it last wrote. */
void record_look(enum look look, __s64 at, bool is_first)
{
	struct event event = own_event(&host, EVENT_LOOKING);

	event.id = -1 - (__s64)look;
	event.made_at = at;
	event.grown_at = at;
	event.count = look;
	event.unread_ms = is_first ? MAX(at - MAX(last_recorded_at(this_boot()), 0), 0) : 0;
	record_event(&event, NULL);
}

/* The times in which the recorder has measured at least this much, in their order. */
struct spans looked_spans(enum look least)
{
	struct query query = start_query("SELECT " EVENT_COLUMNS " FROM events WHERE port =\n"
					 "(SELECT +port FROM ports WHERE (guid, number, device) =\n"
					 "(0, -1, '')) AND counter = '' ORDER BY rowid");
	g_autofree struct events looks = {};
	struct spans spans = {};
	__s64 until;

	while (next_row(&query))
		pass_event(&query, append(&looks));
	for_each(look, &looks) {
		if (look + 1 < looks.at + looks.count && look[1].boot == look->boot)
			until = look[1].made_at - look[1].unread_ms;
		else
			until = recorded_until(look->boot);

		if (look->count >= least && until > uptime_ms() - KEPT_MS)
			*append(&spans) = (struct span) {
				MAX(look->made_at, uptime_ms() - KEPT_MS), until
			};
	}
	return spans;
}
