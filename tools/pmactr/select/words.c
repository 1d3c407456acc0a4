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

void usage_if(const char *problem)
{
	if (problem)
		errx(EXIT_USAGE, "%s", problem);
}

void unexpected(const char *word, const char *syntax)
{
	char text[TEXT_SIZE];

	errx(EXIT_USAGE, "unexpected '%s'; expected: %s", as_printable(word, text), syntax);
}
