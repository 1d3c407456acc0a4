// SPDX-License-Identifier: GPL-2.0
/* Tells whether a recorder is at work. An idle one writes nothing, so it holds a lock instead. */
#include <fcntl.h>
#include <sys/stat.h>

#include "database.h"
#include "store.h"

#define LOCK	"recording"

static int held = NONE;

/* A file that lies beside the history. Root's comes first, so that no other can hide it. */
char *history_path(const char *name)
{
	g_autofree char *roots = stored_path(OWNER_ROOT, HISTORY);

	return stored_path(is_absent(roots) ? OWNER_SELF : OWNER_ROOT, name);
}

/*
 * Whoever finds the lock takes it that the recorded samples are up to date. The file is new, and
 * private until it is locked, since anyone could have put a lock of their own on it.
 */
void announce_recorder(void)
{
	g_autofree char *path = stored_path(OWNER_SELF, LOCK);

	if (held != NONE || is_recorder_at_work())
		return;

	unlink(path);
	held = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	fcntl(held, F_OFD_SETLK, &(struct flock){ .l_type = F_WRLCK });
	fchmod(held, 0644);
}

void withdraw_recorder(void)
{
	if (held != NONE)
		close(held);
	held = NONE;
}

bool is_recorder_at_work(void)
{
	g_autofree char *path = history_path(LOCK);
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : NONE;
	struct flock lock = { .l_type = F_RDLCK };
	bool locked;

	if (fd < 0)
		return false;

	locked = !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
	close(fd);
	return locked;
}
