// SPDX-License-Identifier: GPL-2.0
/*
 * Watches SQLite. With $KILL_AT, the command dies before that many-th change of a file. With
 * $SCAN_LOG, each statement notes there how many rows it went through without an index. With
 * $DISKLESS, all files seem to be in memory, and otherwise none.
 */
#include <linux/magic.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

static void count_change(void)
{
	static int changes;

	if (getenv("KILL_AT") && ++changes == atoi(getenv("KILL_AT")))
		raise(SIGKILL);
}

static ssize_t counted_write(int fd, const void *data, size_t size, off_t at)
{
	count_change();
	return pwrite(fd, data, size, at);
}

static int counted_truncate(int fd, off_t size)
{
	count_change();
	return ftruncate(fd, size);
}

int __real_rename(const char *from, const char *to);

int __wrap_rename(const char *from, const char *to)
{
	count_change();
	return __real_rename(from, to);
}

int __wrap_statfs(const char *path, struct statfs *status)
{
	status->f_type = getenv("DISKLESS") ? TMPFS_MAGIC : EXT4_SUPER_MAGIC;
	return 0;
}

static int note_scan(unsigned int type, void *data, void *statement, void *time)
{
	FILE *log = fopen(getenv("SCAN_LOG"), "a");

	fprintf(log, "%d %s%c", sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_FULLSCAN_STEP, 1),
		sqlite3_sql(statement), '\0');
	return fclose(log);
}

int __real_sqlite3_open_v2(const char *path, struct sqlite3 **database, int flags, const char *vfs);

int __wrap_sqlite3_open_v2(const char *path, struct sqlite3 **database, int flags, const char *vfs)
{
	sqlite3_vfs *files = sqlite3_vfs_find(NULL);
	int result;

	files->xSetSystemCall(files, "pwrite64", (sqlite3_syscall_ptr)counted_write);
	files->xSetSystemCall(files, "pwrite", (sqlite3_syscall_ptr)counted_write);
	files->xSetSystemCall(files, "ftruncate", (sqlite3_syscall_ptr)counted_truncate);
	result = __real_sqlite3_open_v2(path, database, flags, vfs);
	if (getenv("SCAN_LOG"))
		sqlite3_trace_v2(*database, SQLITE_TRACE_PROFILE, note_scan, NULL);
	return result;
}
