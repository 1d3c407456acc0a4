// SPDX-License-Identifier: GPL-2.0
/* Runs a program for its output, and says in one line why it failed. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "capture.h"
#include "format.h"

static void become(const char *program, const char *const *words, int output, int errors,
		   unsigned int seconds)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	dup2(output, STDOUT_FILENO);
	dup2(errors, STDERR_FILENO);
	alarm(seconds);
	execvp(program, (char *const *)words);
	dprintf(STDERR_FILENO, "cannot run %s: %s\n", program, strerror(errno));
	_exit(EXIT_FAILURE);
}

/* Reads to the end, so that the child is never kept waiting, and closes @fd. */
static const char *first_line(int fd)
{
	FILE *file = fdopen(fd, "r");
	char line[LINE_SIZE] = "";

	if (!file) {
		close(fd);
		return NULL;
	}

	if (fgets(line, sizeof(line), file))
		while (getc(file) != EOF)
			;
	fclose(file);
	return line[0] ? format("%.*s", (int)strcspn(line, "\n"), line) : NULL;
}

/*
 * Run @program with its standard output on @output, for at most @seconds if that is not 0.
 * @words starts with its name. Returns NULL, or what went wrong, which can be any bytes.
 */
const char *run_into(const char *program, const char *const *words, int output,
		     unsigned int seconds)
{
	const char *complaint;
	int errors[2], status;
	pid_t pid;

	if (pipe2(errors, O_CLOEXEC))
		return strerror(errno);

	/* If whoever started this command ignores it, there would be no status to wait for. */
	signal(SIGCHLD, SIG_DFL);
	pid = fork();
	if (!pid)
		become(program, words, output, errors[1], seconds);
	close(errors[1]);
	complaint = first_line(errors[0]);

	if (pid < 0 || waitpid(pid, &status, 0) < 0)
		return format("cannot run %s", program);
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
		return format("no answer in %u s", seconds);
	if (WIFSIGNALED(status))
		return strsignal(WTERMSIG(status));
	return status ? complaint ?: format("exit status %d", WEXITSTATUS(status)) : NULL;
}
