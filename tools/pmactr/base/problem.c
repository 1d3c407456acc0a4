// SPDX-License-Identifier: GPL-2.0
/* Passes problems on, and prints them. */
#include "base.h"

char *problem_with(const char *subject, char *problem)
{
	g_autofree char *cause = problem;

	return cause ? g_strdup_printf("%s: %s", subject, cause) : NULL;
}

void complain(char *problem)
{
	g_autofree char *line = problem ? printable_line(problem) : NULL;

	if (line)
		warnx("%s", line);
	free(problem);
}

/* For work that goes on after a problem. The earlier ones are printed, and the last is kept. */
void keep_last(char **kept, char *problem)
{
	if (!problem)
		return;

	complain(*kept);
	*kept = problem;
}

/* These two print the problem, and return the exit status for it. */
int status_of(char *problem)
{
	int status = problem ? EXIT_FAILURE : EXIT_SUCCESS;

	complain(problem);
	return status;
}

int usage_error(char *problem)
{
	complain(problem);
	return EXIT_USAGE;
}
