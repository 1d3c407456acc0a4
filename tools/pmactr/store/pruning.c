// SPDX-License-Identifier: GPL-2.0
/* Keeps the history within its age and its size, in steps that are all short. */
#include "database.h"

/* Pruning starts at the first, and does not pause above the second. The file has 64 MiB at most. */
#define FULL_BYTES	(56 << 20)
#define BRIMMING_BYTES	(58 << 20)
#define STEP_ROWS	20000

/* The events of one port and counter. */
struct series {
	__s64 port;
	char counter[COUNTER_NAME_SIZE];
	__s64 length;
};

struct all_series {
	struct series *at;
	size_t count;
	__s64 length;
};

static __s64 expire_at;

static void drop_unused_figures(void)
{
	run_script("DELETE FROM episodes WHERE NOT EXISTS\n"
		   "(SELECT 1 FROM events WHERE id = +episodes.rowid);"
		   "DELETE FROM fec_rates WHERE NOT EXISTS\n"
		   "(SELECT 1 FROM events WHERE id = +fec_rates.rowid)");
}

/* Without the plus sign, the two columns differ in type, and SQLite would not use the index. */
static void drop_unused_ports(void)
{
	run_script("DELETE FROM ports\n"
		   "WHERE NOT EXISTS (SELECT 1 FROM events WHERE port = +ports.port)\n"
		   "AND port NOT IN (SELECT port FROM known UNION SELECT far FROM known)");
}

/*
 * The rows are in the order of their recording, so the old ones come first. The latest change of
 * each kind stays, since a port's best rate and its acks rest on those.
 */
static void expire(void)
{
	__s64 oldest = uptime_ms() - KEPT_MS - GROWING_MS, first_kept;
	struct query query;
	int before;

	/* The clock may yet be set back, so the time that the host was last off is left out. */
	load_boots();
	oldest -= oldest < 0 ? last_time_off() : 0;
	query = start_query("SELECT rowid FROM events WHERE (boot, made_ms) >= (?, ?)\n"
			    "ORDER BY rowid LIMIT 1");
	pass_time(&query, &oldest);
	first_kept = first_number(&query) ?: G_MAXINT64;

	query = start_query("DELETE FROM counted\n"
			    "WHERE boot < ?1 OR boot = ?1 AND until_ms BETWEEN 0 AND ?2");
	pass_time(&query, &oldest);
	next_row(&query);

	before = database_changes();
	query = start_query("DELETE FROM events WHERE rowid IN (SELECT rowid FROM events\n"
			    "WHERE rowid < ?1 AND rowid NOT IN (SELECT max(rowid) FROM events\n"
			    "WHERE rowid < ?1 AND +counter = ''\n"
			    "GROUP BY +port, type, state, lanes, speed)\n"
			    "LIMIT " G_STRINGIFY(STEP_ROWS) ")");
	pass(&query, first_kept);
	next_row(&query);
	if (database_changes() - before < STEP_ROWS) {
		drop_unused_ports();
		drop_unused_figures();
		expire_at = uptime_ms() + HOUR_MS;
	}
}

static __s64 used_bytes(void)
{
	return (ask("PRAGMA page_count") - ask("PRAGMA freelist_count")) * ask("PRAGMA page_size");
}

static GHashTable *find_own_rows(const struct ports *own)
{
	struct query query = start_query("SELECT port, " PORT_COLUMNS " FROM ports");
	GHashTable *rows = g_hash_table_new(NULL, NULL);

	while (next_row(&query)) {
		__s64 row = pass_number(&query, 0);
		struct port_id id = {};
		bool is_own;

		pass_port(&query, &id);
		is_own = !id.remote || id.peer;
		for_each(port, own)
			is_own = is_own || is_same_port(&port->id, &id);
		if (is_own)
			g_hash_table_add(rows, GSIZE_TO_POINTER(row));
	}
	return rows;
}

static int by_length(const void *first, const void *second)
{
	const struct series *a = first, *b = second;

	return compare_u64(b->length, a->length) ?: compare_u64(a->port, b->port);
}

/* Drop the oldest tenth of the longest series. So a storm pushes out only its own events. */
static void shorten(struct all_series *all)
{
	__s64 left = MIN(STEP_ROWS, all->length / 10 + 1);
	struct query query;

	sort(all, by_length);
	for_each(series, all) {
		if (left <= 0 || series->length < all->at->length / 2)
			break;

		query = start_query("DELETE FROM events WHERE rowid IN (SELECT rowid FROM events\n"
				    "WHERE port = ? AND counter = ? ORDER BY boot, made_ms LIMIT ?)");
		pass(&query, series->port);
		give_text(&query, series->counter);
		left -= pass_number(&query, MIN(series->length / 10 + 1, left));
		next_row(&query);
	}
}

/* The host's own cables lose nothing while they have at most half of the events. */
static void prune(own_ports_cb_t own_ports)
{
	g_autofree struct ports own = own_ports();
	g_autofree struct all_series ours = {};
	g_autofree struct all_series others = {};
	GHashTable *own_rows = find_own_rows(&own);
	struct query query;

	query = start_query("SELECT port, counter, count(*) FROM events GROUP BY port, counter");
	while (next_row(&query)) {
		struct series series = { pass_number(&query, 0) };
		struct all_series *all = &others;

		if (g_hash_table_contains(own_rows, GSIZE_TO_POINTER(series.port)))
			all = &ours;
		pass_text(&query, series.counter, sizeof(series.counter));
		all->length += pass(&query, series.length);
		*append(all) = series;
	}
	g_hash_table_destroy(own_rows);
	shorten(ours.length > others.length ? &ours : &others);
	drop_unused_figures();
}

void keep_within_bounds(own_ports_cb_t own_ports)
{
	__s64 most = FULL_BYTES;
	int before = NONE;

	if (uptime_ms() >= expire_at)
		expire();
	for (; used_bytes() > most && database_changes() != before; most = BRIMMING_BYTES) {
		before = database_changes();
		prune(own_ports);
	}
}
