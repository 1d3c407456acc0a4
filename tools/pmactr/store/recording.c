// SPDX-License-Identifier: GPL-2.0
/* Makes the history, writes events to it, and sets it aside if it is damaged. */
#include <fcntl.h>
#include <sys/file.h>

#include "database.h"
#include "store.h"

/* Readers start again when the log is moved into the file, so that is not done at each commit. */
#define LOG_MS		16000
/* Holding the indexes against the tables takes too long in a file with more pages. */
#define FEW_PAGES	2048

static bool in_transaction;
static int changes;	/* as the transaction began */
static bool is_only_logged;	/* something has been written that is not yet in the file */
static __s64 empty_log_at;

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
	struct query query = start_query(ask("PRAGMA page_count") > FEW_PAGES ?
					 "PRAGMA quick_check(1)" : "PRAGMA integrity_check(1)");
	char result[sizeof("ok.")] = "";

	if (next_row(&query))
		pass_text(&query, result, sizeof(result));
	finish_query(&query);
	if (strcmp(result, "ok"))
		note_damage("it fails SQLite's check");
}

static void remove_parts(const char *path)
{
	g_autofree char *log = g_strconcat(path, "-wal", NULL);
	g_autofree char *index = g_strconcat(path, "-shm", NULL);

	unlink(path);
	unlink(log);
	unlink(index);
}

/* It gets its name only once it is whole, and knows from the start if another was lost. */
static char *make_history(const char *path)
{
	g_autofree char *aside = g_strconcat(path, SET_ASIDE, NULL);
	g_autofree char *new = g_strconcat(path, ".new", NULL);
	char *problem;

	remove_parts(new);
	problem = open_database(new, true);
	run_script("PRAGMA journal_mode = MEMORY; BEGIN");
	make_tables();
	note_this_boot(true);
	load_boots();
	if (!access(aside, F_OK))
		note_time("lost", uptime_ms());
	run_script("COMMIT; PRAGMA journal_mode = WAL");
	problem = problem ?: take_database_problem();
	close_database();

	remove_parts(path);
	if (!problem && rename(new, path))
		problem = g_strdup_printf("%m");
	remove_parts(new);
	return problem;
}

static char *open_to_write(const char *path)
{
	char *problem = is_absent(path) ? make_history(path) : NULL;

	problem = problem ?: open_database(path, true) ?: check_format();
	if (problem)
		return problem;

	run_script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;\n"
		   "PRAGMA wal_autocheckpoint = 0");
	check_integrity();
	make_later_tables();
	note_machine();
	note_this_boot(false);
	load_boots();
	is_only_logged = true;
	empty_log_at = 0;
	return take_database_problem();
}

static char *set_history_aside(const char *path, const char *suffix, char *why)
{
	stop_recording();
	return set_aside(path, suffix, (const char *[]){ "", "-wal", "-shm", NULL }, why);
}

/* Call stop_recording() even if this fails. Recorders start one at a time. */
char *start_recording(void)
{
	g_autofree char *lock_path = stored_path(OWNER_SELF, ".history.lock");
	g_autofree char *path = stored_path(OWNER_SELF, HISTORY);
	char *problem = make_folders(path);
	int lock;

	if (problem)
		return problem;

	signal(SIGXFSZ, SIG_IGN);
	lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	flock(lock, LOCK_EX);
	problem = open_to_write(path);
	if (problem && is_database_damaged())
		problem = set_history_aside(path, SET_ASIDE, problem) ?: open_to_write(path);
	if (!problem && is_of_another_machine())
		problem = set_history_aside(path, ".other", g_strdup("it is another host's")) ?:
			  open_to_write(path);
	close(lock);
	return problem_with(path, problem);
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

/* If nothing was recorded, nothing is written. After a problem, stop and start again. */
char *commit_recording(own_ports_cb_t own_ports, bool is_last)
{
	g_autofree char *path = stored_path(OWNER_SELF, HISTORY);
	char *problem;
	bool changed;

	begin_recording();
	changed = database_changes() != changes;
	if (changed)
		keep_within_bounds(own_ports);
	note_this_boot(changed);
	is_only_logged |= database_changes() != changes;
	run_script("COMMIT");
	in_transaction = false;

	problem = take_database_problem();
	if (has_database_moved())
		problem = problem ?: g_strdup("the file has been moved");
	else if (problem && is_database_damaged())
		problem = set_history_aside(path, SET_ASIDE, problem) ?: g_strdup("starting anew");
	if (!problem && is_only_logged && (is_last || uptime_ms() >= empty_log_at)) {
		is_only_logged = !empty_log();
		empty_log_at = uptime_ms() + LOG_MS;
	}
	return problem_with(path, problem);
}
