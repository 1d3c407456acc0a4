/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_WORDS_H
#define PMACTR_PRINT_WORDS_H

#include "records/link.h"

/* The results last as long as those of format(). */
const char *count_text(unsigned long long count);
const char *plural_text(unsigned long long count, const char *noun);
const char *prefixed_text(double value);
const char *duration_text(unsigned long long ms);
const char *age_text(unsigned long long ms);
const char *time_text(unsigned long long time_ms);
const char *rate_text(const struct link *link);
const char *link_text(const struct link *link);

#endif
