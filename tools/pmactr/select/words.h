/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SELECT_WORDS_H
#define PMACTR_SELECT_WORDS_H

#include <stdbool.h>
#include <stdnoreturn.h>

/* Each moves *at, a place in a list of words that NULL ends, past the word that it takes. */
bool take(char ***at, const char *keyword);
const char *value(char ***at);
const char *file_name(char ***at);

int split_words(char *line, char **words, int most);
void usage_if(const char *problem);
noreturn void unexpected(const char *word, const char *syntax);

#endif
