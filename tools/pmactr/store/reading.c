// SPDX-License-Identifier: GPL-2.0
/* Reads the history: root's, or else one's own. */
#include "database.h"
#include "store.h"

#define PAGE_ROWS	1024

static char *path;
static char *failure;

/* See index_history(). */
static struct {
	struct port_id *at;
	size_t count;
	struct port_index index;
	bool is_loaded;
} recorded;

static void open_once(void)
{
	g_autofree char *aside = g_strconcat(path, SET_ASIDE, NULL);

	close_database();
	free(failure);
	failure = NULL;
	if (!is_absent(path))
		failure = open_database(path, false) ?: check_format();
	else if (path && !access(aside, F_OK))
		failure = g_strdup("it was damaged, and no recorder has made it anew");
	if (failure || is_of_another_machine())
		close_database();
	run_script("BEGIN");
	load_boots();
}

/* If so, what was read since it was opened may be wrong. */
bool has_history_changed(void)
{
	return !is_absent(path) && has_database_changed(path);
}

/* The recorder reads through the connection that it writes with, and so opens and closes none. */
void open_history(void)
{
	if (is_recording())
		return;

	free(path);
	path = history_path(HISTORY);
	do
		open_once();
	while (has_history_changed());
}

/* Returns why some or all of it could not be read. */
char *close_history(void)
{
	g_autofree char *file = g_steal_pointer(&path);
	g_autofree char *cause = NULL;

	free(recorded.at);
	free(recorded.index.at);
	memset(&recorded, 0, sizeof(recorded));
	if (is_recording())
		return NULL;

	cause = g_steal_pointer(&failure) ?: take_database_problem();
	close_database();
	if (!cause)
		return NULL;
	return g_strdup_printf("%s: %s%s", file, cause, is_database_damaged() ?
			       "; the recorder sets it aside when it is restarted" : "");
}

/* When an earlier history was set aside, or LONG_AGO. */
__s64 history_lost_at(void)
{
	return noted_time("lost", LONG_AGO);
}

/*
 * Pass on the events that grew at or after a time, in the order of their recording. The callback
 * may wait for a slow reader, so the history is opened again whenever it has changed.
 */
void walk_history(__s64 since, event_cb_t callback, void *data)
{
	g_autofree struct events page = {};
	struct query query;
	__s64 done = 0;

	for (;;) {
		__s64 made_at = since - LONGEST_EPISODE_MS, row = done;

		query = start_query("SELECT events.rowid, " PORT_COLUMNS ", " EVENT_COLUMNS
				    " FROM events CROSS JOIN ports USING (port)\n"
				    "WHERE events.rowid > ? AND (boot, made_ms) >= (?, ?)\n"
				    "ORDER BY events.rowid LIMIT " G_STRINGIFY(PAGE_ROWS));
		pass(&query, row);
		pass_time(&query, &made_at);
		for (page.count = 0; next_row(&query);) {
			struct event *read = append(&page);

			pass(&query, row);
			pass_port(&query, &read->port);
			pass_event(&query, read);
		}

		if (has_history_changed()) {
			open_history();
			continue;
		}
		for_each(event, &page)
			if (event->grown_at >= since)
				callback(event, data);
		if (page.count < PAGE_ROWS)
			return;
		done = row;
	}
}

#define OF_COUNTER	" FROM events WHERE port = ? AND counter = ? AND (boot, made_ms) >= (?, ?)"

/* The rows that may be of this port. */
static struct query find_port_rows(const struct port_id *id)
{
	struct query query = start_query("SELECT port, " PORT_COLUMNS " FROM ports WHERE\n"
					 "guid = ?1 AND number = ?2 AND ?1 OR\n"
					 "lid = ?3 AND number = ?2");

	pass_number(&query, port_key(id).guid);
	pass_number(&query, port_key(id).port);
	pass_number(&query, id->lid);
	return query;
}

/* Read the list of all ports, which is quicker than to ask about each port of a fabric. */
void index_history(void)
{
	struct query query = start_query("SELECT " PORT_COLUMNS " FROM ports");

	while (next_row(&query))
		pass_port(&query, append(&recorded));
	recorded.index = make_port_index(&recorded);
	recorded.is_loaded = true;
}

bool has_port_history(const struct port_id *id)
{
	g_autofree struct matches matches = find_ports(&recorded.index, id);
	struct query query;

	if (recorded.is_loaded)
		return matches.count;

	query = find_port_rows(id);
	return first_number(&query);
}

/* Replace a name by that of the next counter that has events in this row of the ports. */
static bool next_recorded_counter(__s64 row, char *name, size_t size)
{
	struct query query = start_query("SELECT counter FROM events\n"
					 "WHERE port = ? AND counter > ? ORDER BY counter LIMIT 1");

	pass(&query, row);
	give_text(&query, name);
	if (!next_row(&query))
		return false;

	pass_text(&query, name, size);
	finish_query(&query);
	return strlen(name) < size - 1;
}

static void walk_counter(__s64 row, const struct port_id *port, const char *counter, __s64 since,
			 event_cb_t callback, void *data)
{
	struct event event = { *port };
	struct query query;

	if (since == FAR_AHEAD)
		return;

	since -= GROWING_MS;
	query = start_query(*counter ? "SELECT " RISE_COLUMNS OF_COUNTER :
				       "SELECT " EVENT_COLUMNS OF_COUNTER);
	pass(&query, row);
	give_text(&query, counter);
	pass_time(&query, &since);
	while (next_row(&query)) {
		pass_event(&query, &event);
		callback(&event, data);
	}
}

/* For a since_cb_t: when the first entry with more than a few errors was made, or FAR_AHEAD. */
__s64 first_burst_at(__s64 row, const char *counter)
{
	struct query query = start_query("SELECT boot, made_ms FROM events WHERE port = ? AND\n"
					 "counter = ? AND " IS_BURST "\n"
					 "ORDER BY boot, made_ms LIMIT 1");
	__s64 at = FAR_AHEAD;

	pass(&query, row);
	give_text(&query, counter);
	if (next_row(&query))
		pass_time(&query, &at);
	finish_query(&query);
	return at;
}

/*
 * Pass on a port's events under all its labels, in no order. @since tells from when those of a
 * counter are wanted, and gets an empty name for those about no counter. Some that are passed on
 * may be a minute older.
 */
void walk_port_past(const struct port_id *id, since_cb_t since, event_cb_t callback, void *data)
{
	struct query ports = find_port_rows(id);
	struct port_id port = {};

	while (next_row(&ports)) {
		char counter[COUNTER_NAME_SIZE] = "";
		__s64 row = pass_number(&ports, 0);

		pass_port(&ports, &port);
		if (!is_same_port(&port, id))
			continue;

		do
			walk_counter(row, &port, counter, since(counter, row, data), callback,
				     data);
		while (next_recorded_counter(row, counter, sizeof(counter)));
	}
}

/* The same for one counter. */
void walk_port_history(const struct port_id *id, const char *counter, __s64 since,
		       event_cb_t callback, void *data)
{
	struct query ports = find_port_rows(id);
	struct port_id port = {};

	while (next_row(&ports)) {
		__s64 row = pass_number(&ports, 0);

		pass_port(&ports, &port);
		if (is_same_port(&port, id))
			walk_counter(row, &port, counter, since, callback, data);
	}
}

/* Pass on each adapter's port that the recorder has seen on a bus, and each peer. */
void walk_own_ports(void (*callback)(const struct port_id *id, void *data), void *data)
{
	struct query query = start_query("SELECT " PORT_COLUMNS " FROM ports WHERE peer OR\n"
					 "NOT remote AND EXISTS (SELECT 1 FROM events WHERE\n"
					 "port = +ports.port AND counter = '' AND\n"
					 "type = ? AND count)");
	struct port_id id = {};

	pass_number(&query, EVENT_SEEN);
	while (next_row(&query)) {
		pass_port(&query, &id);
		callback(&id, data);
	}
}

bool has_history(void)
{
	return ask("SELECT 1 FROM boots");
}

bool has_device_history(const char *device)
{
	struct query query = start_query("SELECT 1 FROM ports WHERE device = ?");

	give_text(&query, device);
	return first_number(&query);
}

/* How many of these entries of the module's log have been recorded? */
__u64 count_recorded(__u64 first_id, __u64 last_id)
{
	struct query query = start_query("SELECT count(DISTINCT events.id) FROM events\n"
					 "JOIN boots USING (boot)\n"
					 "WHERE events.id BETWEEN ? AND ? AND boots.id = ?");

	pass(&query, first_id);
	pass(&query, last_id);
	pass_number(&query, this_boot());
	return first_number(&query);
}
