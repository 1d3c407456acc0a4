/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SELECT_WORDS_H
#define PMACTR_SELECT_WORDS_H

#include <stdbool.h>

/* Each moves *at, a place in a list of words that NULL ends, past the word that it takes. */
bool take(char ***at, const char *keyword);
const char *value(char ***at);

void usage_if(const char *problem);
_Noreturn void unexpected(const char *word, const char *syntax);

#endif
