// SPDX-License-Identifier: GPL-2.0
/*
 * A compressed tar file that only its owner can read. Its parts may hold secrets, so an error
 * or an interrupt leaves none of them behind.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive.h"
#include "base/capture.h"
#include "base/common.h"
#include "base/format.h"
#include "base/text.h"

#define SUFFIX		".tar.gz"

static const int interrupts[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	remove(path);
	return 0;
}

/* An interrupt that has been held back ends the process here. */
static void clean_up(struct archive *archive, bool keep)
{
	nftw(archive->scratch, remove_one, 8, FTW_DEPTH | FTW_PHYS);
	if (!keep && archive->fd >= 0)
		unlink(archive->path);
	sigprocmask(SIG_SETMASK, &archive->old_signals, NULL);
}

static void give_up(struct archive *archive, const char *what, const char *problem)
{
	char text[TEXT_SIZE];

	as_printable(problem, text);
	clean_up(archive, false);
	errx(EXIT_FAILURE, "%s: %s", what, text);
}

static void stop_if_interrupted(struct archive *archive)
{
	struct sigaction action;
	sigset_t pending;
	size_t i;

	/* Under nohup, a blocked SIGHUP is pending although it is ignored. */
	sigpending(&pending);
	for (i = 0; i < ARRAY_SIZE(interrupts); i++)
		if (sigismember(&pending, interrupts[i]) &&
		    !sigaction(interrupts[i], NULL, &action) && action.sa_handler != SIG_IGN)
			give_up(archive, "stopped", strsignal(interrupts[i]));
}

/* Its name starts with @name, and is one that no file has yet. */
void start_archive(struct archive *archive, const char *name)
{
	sigset_t held;
	size_t i;

	*archive = (struct archive){};
	sigemptyset(&held);
	for (i = 0; i < ARRAY_SIZE(interrupts); i++)
		sigaddset(&held, interrupts[i]);
	sigprocmask(SIG_BLOCK, &held, &archive->old_signals);
	umask(077);

	snprintf(archive->path, sizeof(archive->path), "%.48s-XXXXXX" SUFFIX, name);
	archive->fd = mkostemps(archive->path, strlen(SUFFIX), O_CLOEXEC);
	if (archive->fd < 0)
		give_up(archive, "cannot write to the current directory", strerror(errno));
	snprintf(archive->name, sizeof(archive->name), "%.*s",
		 (int)(strlen(archive->path) - strlen(SUFFIX)), archive->path);

	snprintf(archive->scratch, sizeof(archive->scratch), "%s/pmactr-XXXXXX",
		 getenv("TMPDIR") ?: P_tmpdir);
	if (!mkdtemp(archive->scratch)) {
		archive->scratch[0] = '\0';
		give_up(archive, "cannot make a temporary directory", strerror(errno));
	}
}

static const char *part_path(const struct archive *archive, const char *part)
{
	return format("%s/%s/%s", archive->scratch, archive->name, part);
}

/* @part may lie in directories. The caller closes the file. */
FILE *add_to_archive(struct archive *archive, const char *part)
{
	char path[LINE_SIZE], *slash;
	FILE *file;

	stop_if_interrupted(archive);
	strcpy(path, part_path(archive, part));
	for (slash = path + strlen(archive->scratch); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}

	file = fopen(path, "we");
	if (!file)
		give_up(archive, "cannot write a temporary file", strerror(errno));
	return file;
}

void drop_from_archive(struct archive *archive, const char *part)
{
	unlink(part_path(archive, part));
}

void finish_archive(struct archive *archive)
{
	const char *const words[] = {
		"tar", "-czf", "-", "-C", archive->scratch, archive->name, NULL
	};
	const char *problem = run_into("tar", words, archive->fd, 0);

	stop_if_interrupted(archive);
	if (problem || close(archive->fd))
		give_up(archive, "cannot write the archive", problem ?: strerror(errno));
	clean_up(archive, true);
}
