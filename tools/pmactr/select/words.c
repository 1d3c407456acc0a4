// SPDX-License-Identifier: GPL-2.0
/* Stepping through the words of a command. */
#include "select.h"

#define SELECT	"[DEV[/PORT]] [local | peer | lid L | guid G | name GLOB | hosts LIST] [ports A-B,C]"

const char *command_syntax = "";

bool take(char ***at, const char *keyword)
{
	bool found = **at && !strcmp(**at, keyword);

	*at += found;
	return found;
}

/* Take any word. At the end of the list, it is an empty one. */
const char *value(char ***at)
{
	return **at ? *(*at)++ : "";
}

/* Call this after the keyword that a file has to follow. */
char *take_file(char ***at, const char **path)
{
	if (!**at)
		return g_strdup_printf("expected a file after '%s'", (*at)[-1]);

	*path = value(at);
	return NULL;
}

/* Returns the number of words, up to @most. A NULL follows them, so leave room for it. */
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

char *unexpected(const char *word)
{
	return g_strdup_printf("%s '%.200s'; expected: %s%s", __func__, word, command_syntax,
			       strstr(command_syntax, "SELECT") ? ", where SELECT is " SELECT : "");
}
