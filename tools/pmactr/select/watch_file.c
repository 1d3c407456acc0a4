// SPDX-License-Identifier: GPL-2.0
/* The watches file: a watch on each line. */
#include "select.h"

#define MAX_WORDS	20

struct reader {
	watch_cb_t callback;
	void *data;
};

/* "1-4, 7", "1 - 4" and "details, fec" are each one word. */
static void join_lists(char *line)
{
	char *to = line;

	for (char *from = line; *from; from++) {
		char next = from[strspn(from, " \t")];

		if (strchr(" \t", *from) && to > line &&
		    (strchr(",-", to[-1]) || (next && strchr(",-", next))))
			continue;
		*to++ = *from;
	}
	*to = '\0';
}

static char *read_line(char *line, unsigned int number, void *data)
{
	const struct reader *reader = data;
	char *words[MAX_WORDS + 1];
	struct watch watch;
	char *problem;
	int count;

	if (strstr(line, "ports"))
		join_lists(strstr(line, "ports"));
	if (strstr(line, "with"))
		join_lists(strstr(line, "with"));

	count = split_words(line, words, MAX_WORDS);
	if (!count)
		return NULL;

	problem = count == MAX_WORDS ? g_strdup("too many words") : parse_watch(words, &watch);
	watch.line = number;
	return problem ?: reader->callback(&watch, reader->data);
}

/* Pass on each good line. Problems are returned as by read_lines(). */
char *read_watch_file(const char *path, watch_cb_t callback, void *data, char **bad_line)
{
	return read_lines(path, read_line, &(struct reader){ callback, data }, bad_line);
}
