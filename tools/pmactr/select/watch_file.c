// SPDX-License-Identifier: GPL-2.0
/* The watches file: a watch on each line, as people and their editors write it. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "watch_file.h"
#include "watch_syntax.h"

#define MAX_WORDS	8

/* "1-4, 7" and "1 - 4" are one word. */
static void join_lists(char *line)
{
	char *to = line, *from;

	for (from = line; *from; from++) {
		char next = from[strspn(from, " \t")];

		if (strchr(" \t", *from) && to > line &&
		    (strchr(",-", to[-1]) || (next && strchr(",-", next))))
			continue;
		*to++ = *from;
	}
	*to = '\0';
}

static const char *read_line(char *line, watch_action_t action)
{
	char *words[MAX_WORDS + 1], *word;
	struct watch watch;
	const char *problem;
	int count = 0;

	line[strcspn(line, "#")] = '\0';
	if (strstr(line, "ports"))
		join_lists(strstr(line, "ports"));

	while ((word = strsep(&line, " \t\r\n")) && count < MAX_WORDS)
		if (*word)
			words[count++] = word;
	words[count] = NULL;
	if (!count)
		return NULL;

	problem = count == MAX_WORDS ? "too many words" : parse_watch(words, &watch);
	return problem ?: action(&watch);
}

/* Act on each good line, and name each bad one. Returns an exit status. */
int read_watch_file(const char *path, watch_action_t action)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	int status = EXIT_SUCCESS;
	unsigned int number = 0;
	const char *problem;
	char *line = NULL;
	ssize_t length;
	size_t size;

	if (!file)
		err(EXIT_FAILURE, "%s", path);

	while ((length = getline(&line, &size, file)) >= 0) {
		bool has_bom = !number++ && !strncmp(line, "\xef\xbb\xbf", 3);

		if (strlen(line) != (size_t)length)
			problem = "not plain text; save the file as UTF-8";
		else
			problem = read_line(has_bom ? line + 3 : line, action);
		if (problem) {
			warnx("%s:%u: %s", path, number, problem);
			status = EXIT_FAILURE;
		}
	}
	if (ferror(file))
		err(EXIT_FAILURE, "%s", path);

	free(line);
	fclose(file);
	return status;
}
