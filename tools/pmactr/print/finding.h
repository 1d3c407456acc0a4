/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_FINDING_H
#define PMACTR_PRINT_FINDING_H

#include "judge/end.h"

/* The results last as long as those of format(). */
const char *level_text(enum level level);
const char *subject_text(const struct end *end, const struct finding *finding);
const char *finding_text(const struct end *end, const struct finding *finding);

#endif
