// SPDX-License-Identifier: GPL-2.0
/*
 * A compressed tar file that only its owner can read. Its parts may hold secrets, so an error
 * or an interrupt leaves none of them behind.
 */
#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>

#include "store.h"

#define SUFFIX		".tar.gz"

static const int interrupts[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place)
{
	remove(path);
	return 0;
}

static void give_up(struct archive *archive, const char *what, const char *cause)
{
	archive->problem = archive->problem ?: g_strdup_printf("%s: %s", what, cause);
}

static void stop_if_interrupted(struct archive *archive)
{
	struct sigaction action;
	sigset_t pending;

	/* Under nohup, a blocked SIGHUP is pending although it is ignored. */
	sigpending(&pending);
	for (size_t i = 0; i < ARRAY_SIZE(interrupts); i++)
		if (sigismember(&pending, interrupts[i]) &&
		    !sigaction(interrupts[i], NULL, &action) && action.sa_handler != SIG_IGN)
			give_up(archive, "stopped", strsignal(interrupts[i]));
}

/* Its name starts with @name, and is one that no file has yet. */
void start_archive(struct archive *archive, const char *name)
{
	sigset_t held;

	*archive = (struct archive){};
	sigemptyset(&held);
	for (size_t i = 0; i < ARRAY_SIZE(interrupts); i++)
		sigaddset(&held, interrupts[i]);
	sigprocmask(SIG_BLOCK, &held, &archive->old_signals);
	umask(077);

	snprintf(archive->path, sizeof(archive->path), "%.48s-XXXXXX" SUFFIX, name);
	archive->fd = mkostemps(archive->path, strlen(SUFFIX), O_CLOEXEC);
	if (archive->fd < 0)
		give_up(archive, "cannot write to the current directory", strerror(errno));
	archive->name = g_strndup(archive->path, strlen(archive->path) - strlen(SUFFIX));

	archive->scratch = g_build_filename(g_get_tmp_dir(), "pmactr-XXXXXX", NULL);
	if (!mkdtemp(archive->scratch)) {
		give_up(archive, "cannot make a temporary directory", strerror(errno));
		*archive->scratch = '\0';
	}
}

/* @part may lie in directories. The caller closes the file, which is NULL after a problem. */
FILE *add_to_archive(struct archive *archive, const char *part)
{
	g_autofree char *path = g_build_filename(archive->scratch, archive->name, part, NULL);
	g_autofree char *folder = g_path_get_dirname(path);
	FILE *file;

	stop_if_interrupted(archive);
	if (archive->problem)
		return NULL;

	file = g_mkdir_with_parents(folder, 0700) ? NULL : fopen(path, "we");
	if (!file)
		give_up(archive, "cannot write a temporary file", strerror(errno));
	return file;
}

void drop_from_archive(struct archive *archive, const char *part)
{
	g_autofree char *path = g_build_filename(archive->scratch, archive->name, part, NULL);

	unlink(path);
}

char *finish_archive(struct archive *archive)
{
	const char *const words[] = {
		"tar", "-czf", "-", "-C", archive->scratch, archive->name, NULL
	};
	g_autofree char *cause = archive->problem ? NULL : run_into("tar", words, archive->fd, 0);

	/* The first line has the cause, and the others only its effects. */
	if (cause)
		*strchrnul(cause, '\n') = '\0';
	stop_if_interrupted(archive);
	if (archive->fd >= 0 && (close(archive->fd) || cause))
		give_up(archive, "cannot write the archive", cause ?: strerror(errno));

	nftw(archive->scratch, remove_one, 8, FTW_DEPTH | FTW_PHYS);
	if (archive->problem && archive->fd >= 0)
		unlink(archive->path);
	free(archive->scratch);
	free(archive->name);

	/* An interrupt that has been held back arrives now. */
	sigprocmask(SIG_SETMASK, &archive->old_signals, NULL);
	return archive->problem;
}
