// SPDX-License-Identifier: GPL-2.0
/* Writes events to the history, and keeps it within its age and size. */
#include "database.h"
#include "store.h"

/* Pruning starts here, so that the file stays within 64 MiB. */
#define FULL_BYTES	(56 << 20)

static bool in_transaction;
static int changes;	/* as the transaction began */
static __s64 expire_at = HOUR_MS;	/* by then the wall clock has been set */

void begin_recording(void)
{
	if (in_transaction)
		return;

	run_script("BEGIN IMMEDIATE");
	changes = database_changes();
	in_transaction = true;
}

static void check_integrity(void)
{
	struct query query = start_query("PRAGMA quick_check(1)");
	char result[sizeof("ok.")] = "";

	if (next_row(&query))
		pass_text(&query, result, sizeof(result));
	finish_query(&query);
	if (strcmp(result, "ok"))
		note_damage("it fails SQLite's check");
}

static char *open_to_write(const char *path)
{
	char *problem = make_folders(path) ?: open_database(path, true) ?:
			check_format(true, &(bool){ false });

	if (problem)
		return problem;

	run_script("PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 4194304");
	check_integrity();
	note_this_boot(false);
	load_boots();
	return take_database_problem();
}

static char *set_history_aside(const char *path, char *damage)
{
	stop_recording();
	return set_aside(path, ".damaged", (const char *[]){ "-shm", "-wal", "", NULL }, damage);
}

/* Call stop_recording() even if this fails. */
char *start_recording(void)
{
	g_autofree char *path = stored_path(OWNER_SELF, HISTORY);
	char *problem;

	signal(SIGXFSZ, SIG_IGN);
	problem = open_to_write(path);
	if (problem && is_database_damaged())
		problem = set_history_aside(path, problem) ?: open_to_write(path);
	return problem_with(path ?: HISTORY, problem);
}

void stop_recording(void)
{
	withdraw_recorder();
	close_database();
	in_transaction = false;
}

void record_uptime(void)
{
	begin_recording();
	note_this_boot(true);
}

/* An entry may come any number of times, and is kept once, with its highest count. */
void record_event(const struct event *event, void *unused)
{
	struct event copy = *event;
	struct query query;
	__s64 port;

	(void)unused;
	begin_recording();
	port = port_row(&event->port);
	query = start_query("INSERT INTO events(port, " EVENT_COLUMNS ") VALUES\n"
			    "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)\n"
			    "ON CONFLICT(id, time_ms) DO UPDATE SET count = excluded.count,\n"
			    "growing_ms = excluded.made_ms + excluded.growing_ms - made_ms\n"
			    "WHERE excluded.count > count");
	pass(&query, port);
	pass_event(&query, &copy);
	next_row(&query);
}

static void drop_unused_ports(void)
{
	run_script("DELETE FROM ports\n"
		   "WHERE NOT EXISTS (SELECT 1 FROM events WHERE port = ports.port)\n"
		   "AND port NOT IN (SELECT port FROM known UNION SELECT far FROM known)");
}

/* The latest change of each kind stays, since a port's best rate and its acks rest on those. */
static void expire(void)
{
	__s64 oldest = uptime_ms() - KEPT_MS - GROWING_MS;
	struct query query;

	load_boots();
	query = start_query("DELETE FROM events WHERE (boot, made_ms) < (?1, ?2) AND rowid NOT IN\n"
			    "(SELECT max(rowid) FROM events WHERE (boot, made_ms) < (?1, ?2)\n"
			    "AND counter = '' GROUP BY port, type, state, lanes, speed)");
	pass_time(&query, &oldest);
	next_row(&query);
	drop_unused_ports();
	expire_at = uptime_ms() + HOUR_MS;
}

static bool is_full(void)
{
	return (ask("PRAGMA page_count") - ask("PRAGMA freelist_count")) * ask("PRAGMA page_size") >
	       FULL_BYTES;
}

/*
 * Drop a tenth of the events: those that have the most newer ones of the same port and counter.
 * So a storm pushes out only its own events.
 */
static void prune(void)
{
	run_script("DELETE FROM events WHERE rowid IN (SELECT rowid FROM events ORDER BY\n"
		   "count(*) OVER (PARTITION BY port, counter ORDER BY boot, made_ms\n"
		   "ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) DESC, rowid\n"
		   "LIMIT (SELECT count(*) / 10 + 1 FROM events))");
	drop_unused_ports();
}

/* If nothing was recorded, nothing is written. After a problem, stop and start again. */
char *commit_recording(void)
{
	g_autofree char *path = stored_path(OWNER_SELF, HISTORY);
	bool changed;

	begin_recording();
	changed = database_changes() != changes;
	if (changed && uptime_ms() >= expire_at)
		expire();
	if (changed && is_full())
		prune();
	note_this_boot(changed);
	run_script("COMMIT");
	in_transaction = false;

	return problem_with(path, take_database_problem() ?:
			    (has_database_moved() ? g_strdup("the file has been moved") : NULL));
}
