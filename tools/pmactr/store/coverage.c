// SPDX-License-Identifier: GPL-2.0
/* When each port was counted. A quiet port has no events, so nothing else would tell. */
#include "database.h"

/* A port that is watched by LID may have no GUID. */
static struct plug key_of(const struct port_id *id)
{
	return (struct plug){ port_key(id).guid ?: id->lid, port_key(id).port };
}

/* This is a port_cb_t. The ports of a node come in a row, and most begin in the same sweep. */
void note_counted(struct port *port, void *data)
{
	struct counted_runs *runs = data;
	struct counted_run *run = runs->count ? &runs->at[runs->count - 1] : NULL;
	struct plug key = key_of(&port->id);

	if (!port->start_time_ms)
		return;
	if (run && run->guid == key.guid && run->last + 1 == key.port &&
	    llabs((__s64)(port->start_time_ms - run->start_time_ms)) < MINUTE_MS)
		run->last++;
	else
		*append(runs) = (struct counted_run) {
			key.guid, key.port, key.port, port->start_time_ms
		};
}

/* These are counted now. Any other that was counted in this boot was last seen at @seen_at. */
void record_counted(const struct counted_runs *runs, __s64 seen_at)
{
	struct query query;

	begin_recording();
	query = start_query("UPDATE counted SET until_ms = ?2 WHERE boot = ?1 AND until_ms < 0");
	seen_at = MAX(seen_at, 0);
	pass_time(&query, &seen_at);
	next_row(&query);

	for_each(run, runs) {
		__s64 from = MAX((__s64)run->start_time_ms - boot_wall_ms(), 0);

		query = start_query("REPLACE INTO counted VALUES (?, ?, ?, ?, ?, -1)");
		pass_number(&query, run->guid);
		pass_number(&query, run->first);
		pass_number(&query, run->last);
		pass_time(&query, &from);
		next_row(&query);
	}
}

/* The times in which the history knows that this port was counted, in no order. */
struct spans counted_spans(const struct port_id *id)
{
	struct spans spans = recorded_spans(true);
	struct query query;

	if (!ask("SELECT 1 FROM sqlite_master WHERE name = 'counted'"))
		return spans;

	query = start_query("SELECT boot, from_ms, until_ms FROM counted\n"
			    "WHERE guid = ? AND ? BETWEEN first AND last");
	pass_number(&query, key_of(id).guid);
	pass_number(&query, key_of(id).port);
	while (next_row(&query)) {
		__s64 from = 0, until;
		__u64 boot = pass_time(&query, &from);

		until = pass_number(&query, 0);
		until = until < 0 ? recorded_until(boot) : boot_began_at(boot) + until;
		*append(&spans) = (struct span){ MAX(from, uptime_ms() - KEPT_MS), until };
	}
	return spans;
}
