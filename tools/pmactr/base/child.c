// SPDX-License-Identifier: GPL-2.0
/* Runs other programs. */
#include <signal.h>
#include <sys/wait.h>

#include "base.h"

#define SPAWN_FLAGS \
	(G_SPAWN_SEARCH_PATH | G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_LEAVE_DESCRIPTORS_OPEN)

/* Replace this program. If the command cannot be run, the status is that of a shell. */
void become(char **command)
{
	int error;

	execvp(command[0], command);
	error = errno;
	complain(g_strdup_printf("%s: %m", command[0]));
	_exit(error == ENOENT ? 127 : 126);
}

/*
 * Run a command and pass signals on to it. Returns its exit status, or minus the signal that
 * ended it. Signals stay blocked afterwards, so that a late one cannot replace that result.
 */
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

	/* If no process can be made, the command takes the place of this one. */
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
	return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

struct redirection {
	int output;
	unsigned int seconds;
};

static void prepare_child(void *data)
{
	const struct redirection *redirection = data;
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	dup2(redirection->output, STDOUT_FILENO);
	alarm(redirection->seconds);
}

/*
 * Run @program with its standard output on @output, for at most @seconds if that is not 0.
 * @words starts with its name. If it fails, the problem is all that it said on stderr.
 */
char *run_into(const char *program, const char *const *words, int output, unsigned int seconds)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *said = NULL;
	struct redirection redirection = { output, seconds };
	const char *argv[8] = { program };
	int status;

	memcpy(argv + 1, words, g_strv_length((char **)words) * sizeof(*words));
	/* If whoever started this command ignores it, there would be no status to wait for. */
	signal(SIGCHLD, SIG_DFL);
	if (!g_spawn_sync(NULL, (char **)argv, NULL, SPAWN_FLAGS, prepare_child, &redirection, NULL,
			  &said, &status, &error))
		return g_strdup_printf("cannot run %s: %s", program, error->message);

	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
		return g_strdup_printf("no answer in %u s", seconds);
	if (WIFSIGNALED(status))
		return g_strdup(strsignal(WTERMSIG(status)));
	if (status && !*g_strstrip(said))
		return g_strdup_printf("exit status %d", WEXITSTATUS(status));
	return status ? g_steal_pointer(&said) : NULL;
}
