// SPDX-License-Identifier: GPL-2.0
/* Runs a command so that its caller sees no difference: signals go in, and its end comes out. */
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "child.h"
#include "text.h"

/* If it cannot be run, the status is a shell's. */
void become(char **command)
{
	char text[TEXT_SIZE];
	int error;

	execvp(command[0], command);
	error = errno;
	as_printable(command[0], text);
	errno = error;
	warn("%s", text);
	_exit(error == ENOENT ? 127 : 126);
}

/* Signals stay blocked afterwards, so that a late one cannot replace the command's status. */
int run_child(char **command)
{
	sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
	sigset_t passed, before;
	siginfo_t info;
	pid_t child;
	int status;

	/* Job control must stop this process too. */
	sigfillset(&passed);
	sigdelset(&passed, SIGTSTP);
	sigdelset(&passed, SIGTTIN);
	sigdelset(&passed, SIGTTOU);
	sigprocmask(SIG_BLOCK, &passed, &before);

	child = fork();
	if (child <= 0) {
		signal(SIGCHLD, on_child);
		sigprocmask(SIG_SETMASK, &before, NULL);
		become(command);
	}

	/* What the terminal sends has reached the child already. */
	while (waitpid(child, &status, WNOHANG) != child)
		if (sigwaitinfo(&passed, &info) > 0 && info.si_code <= SI_USER &&
		    info.si_pid != child)
			kill(child, info.si_signo);
	return status;
}

void exit_like(int status)
{
	sigset_t fatal;

	if (WIFEXITED(status))
		_exit(WEXITSTATUS(status));

	/* A core of ours would overwrite the command's. */
	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	signal(WTERMSIG(status), SIG_DFL);
	sigemptyset(&fatal);
	sigaddset(&fatal, WTERMSIG(status));
	sigprocmask(SIG_UNBLOCK, &fatal, NULL);
	raise(WTERMSIG(status));
	_exit(128 + WTERMSIG(status));
}
