// SPDX-License-Identifier: GPL-2.0
/* Stepping through the words of a command. */
#include <err.h>
#include <string.h>

#include "base/common.h"
#include "base/text.h"
#include "words.h"

bool take(char ***at, const char *keyword)
{
	bool found = **at && !strcmp(**at, keyword);

	*at += found;
	return found;
}

/* Any word, or at the end an empty one. */
const char *value(char ***at)
{
	return **at ? *(*at)++ : "";
}

/* Follows a keyword. Exits if it is missing. */
const char *file_name(char ***at)
{
	if (!**at)
		errx(EXIT_USAGE, "expected a file after '%s'", (*at)[-1]);
	return value(at);
}

/* Into most + 1 places, with a NULL at the end. Returns their count, which stops at most. */
int split_words(char *line, char **words, int most)
{
	int count = 0;
	char *word;

	while ((word = strsep(&line, " \t")) && count < most)
		if (*word)
			words[count++] = word;
	words[count] = NULL;
	return count;
}

void usage_if(const char *problem)
{
	if (problem)
		errx(EXIT_USAGE, "%s", problem);
}

void unexpected(const char *word, const char *syntax)
{
	char text[TEXT_SIZE];

	errx(EXIT_USAGE, "%s '%s'; expected: %s", __func__, as_printable(word, text), syntax);
}
