// SPDX-License-Identifier: GPL-2.0
/*
 * The SQLite file of the history. Anyone who can read a file can lock it, so writers agree among
 * themselves in the index of the write-ahead log, which nobody else may open. A reader takes no
 * lock and writes nothing. It builds an index of its own, and looks afterwards whether a writer
 * has moved the log into the file meanwhile.
 */
#include <fcntl.h>
#include <sys/stat.h>

#include "database.h"

#define BUSY_MS		10000

/* What changes when pages are overwritten that a reader may have used. */
struct version {
	struct stat file;
	char log_header[32];
	bool has_log;
};

static sqlite3 *database;
static struct version opened;
static GHashTable *statements;	/* by the address of their text */
static char *failure;
static bool damaged;

void note_damage(const char *how)
{
	damaged |= !failure;
	failure = failure ?: g_strdup_printf("the file is damaged (%s)", how);
}

static bool succeeds(int result)
{
	if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
		return true;

	/* SQLITE_ERROR is no sign of damage, since a fault in a statement gives it too. */
	if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB)
		note_damage(sqlite3_errmsg(database));
	failure = failure ?: g_strdup(sqlite3_errmsg(database));
	return false;
}

static struct version read_version(const char *path)
{
	g_autofree char *log = g_strconcat(path, "-wal", NULL);
	int fd = open(log, O_RDONLY | O_CLOEXEC);
	struct version version = {};

	/* A log that cannot be opened is left for SQLite to name. */
	version.has_log = fd < 0 ? errno != ENOENT :
			  read(fd, version.log_header, sizeof(version.log_header)) > 0;
	stat(path, &version.file);
	if (fd >= 0)
		close(fd);
	return version;
}

/* For a reader: may what it has read be a mix of old and new? */
bool has_database_changed(const char *path)
{
	struct version now = read_version(path);

	return now.file.st_ino != opened.file.st_ino ||
	       memcmp(&now.file.st_mtim, &opened.file.st_mtim, sizeof(now.file.st_mtim)) ||
	       (opened.has_log &&
		memcmp(now.log_header, opened.log_header, sizeof(now.log_header)));
}

/* SQLite would give an empty index the mode of the history. Any content makes it start anew. */
static void hide_index(const char *path)
{
	g_autofree char *index = g_strconcat(path, "-shm", NULL);
	int fd = open(index, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	if (fd < 0)
		return;
	fchmod(fd, 0600);
	posix_fallocate(fd, 0, 1);
	close(fd);
}

/* For a wrong version in these bytes, SQLite gives the same errors as for a fault of ours. */
static void check_header(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	unsigned char header[48];

	if (fd < 0)
		return;
	if (read(fd, header, sizeof(header)) == sizeof(header) &&
	    (header[18] > 2 || header[47] > 4))
		note_damage("its header has an unknown version");
	close(fd);
}

static void drop_statement(void *statement)
{
	sqlite3_finalize(statement);
}

/* Call close_database() even if this fails. */
char *open_database(const char *path, bool to_write)
{
	int flags = to_write ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
	g_autofree char *escaped = g_uri_escape_string(path, NULL, false);
	g_autofree char *uri = NULL;

	if (to_write)
		hide_index(path);
	opened = read_version(path);
	uri = g_strconcat("file:", escaped, to_write ? "" :
			  opened.has_log ? "?vfs=unix-none" : "?immutable=1", NULL);
	damaged = false;
	check_header(path);
	statements = g_hash_table_new_full(NULL, NULL, NULL, drop_statement);
	flags |= SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
	if (succeeds(sqlite3_open_v2(uri, &database, flags, NULL))) {
		sqlite3_busy_timeout(database, BUSY_MS);
		sqlite3_file_control(database, NULL, SQLITE_FCNTL_PERSIST_WAL, &(int){ 1 });
		sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
	}
	if (!to_write)
		run_script("PRAGMA locking_mode = EXCLUSIVE");
	return take_database_problem();
}

/* Move the log into the file, unless another writer is at work. Returns true if that was done. */
bool empty_log(void)
{
	int result;

	sqlite3_busy_timeout(database, 0);
	result = sqlite3_wal_checkpoint_v2(database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
	sqlite3_busy_timeout(database, BUSY_MS);
	return result == SQLITE_OK;
}

/* What has not been committed is dropped. */
void close_database(void)
{
	if (statements)
		g_hash_table_destroy(g_steal_pointer(&statements));
	sqlite3_close(g_steal_pointer(&database));
	free(take_database_problem());
}

char *take_database_problem(void)
{
	return g_steal_pointer(&failure);
}

/* Was the last problem one with the file's content? */
bool is_database_damaged(void)
{
	return damaged;
}

bool is_recording(void)
{
	return database && !sqlite3_db_readonly(database, "main");
}

bool has_database_moved(void)
{
	int moved = 0;

	sqlite3_file_control(database, NULL, SQLITE_FCNTL_HAS_MOVED, &moved);
	return moved;
}

int database_changes(void)
{
	return database ? sqlite3_total_changes(database) : 0;
}

void run_script(const char *sql)
{
	if (database && !failure)
		succeeds(sqlite3_exec(database, sql, NULL, NULL, NULL));
}

/* @sql must be a literal. It cannot be started again before its last row, or finish_query(). */
struct query start_query(const char *sql)
{
	struct query query = {};

	if (!database || failure)
		return query;

	query.statement = g_hash_table_lookup(statements, sql);
	if (!query.statement &&
	    succeeds(sqlite3_prepare_v2(database, sql, -1, &query.statement, NULL)))
		g_hash_table_insert(statements, (void *)sql, query.statement);
	return query;
}

bool next_row(struct query *query)
{
	int result = query->statement && !failure ? sqlite3_step(query->statement) : SQLITE_DONE;

	query->place = 0;
	query->has_row = succeeds(result) && result == SQLITE_ROW;
	if (!query->has_row)
		finish_query(query);
	return query->has_row;
}

void finish_query(struct query *query)
{
	sqlite3_reset(g_steal_pointer(&query->statement));
}

/* Run a query. Returns its first column, or 0 if it gives no row. */
__s64 first_number(struct query *query)
{
	__s64 number = next_row(query) ? pass_number(query, 0) : 0;

	finish_query(query);
	return number;
}

/* The same for a query without parameters. */
__s64 ask(const char *sql)
{
	struct query query = start_query(sql);

	return first_number(&query);
}

__s64 pass_number(struct query *query, __s64 number)
{
	if (query->has_row)
		return sqlite3_column_int64(query->statement, query->place++);
	if (query->statement)
		sqlite3_bind_int64(query->statement, ++query->place, number);
	return number;
}

void pass_real(struct query *query, double *number)
{
	if (query->has_row)
		*number = sqlite3_column_double(query->statement, query->place++);
	else if (query->statement)
		sqlite3_bind_double(query->statement, ++query->place, *number);
}

void give_text(struct query *query, const char *text)
{
	if (query->statement)
		sqlite3_bind_text(query->statement, ++query->place, text, -1, SQLITE_TRANSIENT);
}

void pass_text(struct query *query, char *text, size_t size)
{
	if (query->has_row)
		g_strlcpy(text, (char *)sqlite3_column_text(query->statement, query->place++) ?: "",
			  size);
	else
		give_text(query, text);
}
