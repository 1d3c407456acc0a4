// SPDX-License-Identifier: GPL-2.0
/* Tells whether a recorder is at work. An idle one writes nothing, so it holds a lock instead. */
#include <fcntl.h>

#include "database.h"
#include "store.h"

#define LOCK	"recording"

static int held = NONE;

/* Whoever finds the lock takes it that the recorded samples are up to date. */
void announce_recorder(void)
{
	g_autofree char *path = stored_path(OWNER_SELF, LOCK);

	if (held == NONE)
		held = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
	fcntl(held, F_OFD_SETLK, &(struct flock){ .l_type = F_WRLCK });
}

void withdraw_recorder(void)
{
	if (held != NONE)
		close(held);
	held = NONE;
}

bool is_recorder_at_work(void)
{
	g_autofree char *path = stored_path(find_owner(HISTORY), LOCK);
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : NONE;
	struct flock lock = { .l_type = F_RDLCK };
	bool locked;

	if (fd < 0)
		return false;

	locked = !fcntl(fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
	close(fd);
	return locked;
}
