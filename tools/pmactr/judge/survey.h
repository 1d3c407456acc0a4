/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_SURVEY_H
#define PMACTR_JUDGE_SURVEY_H

#include "end.h"
#include "records/selection.h"
#include "store/baseline.h"

/* The selected ports, joined by their cables and judged. */
struct survey {
	struct ends ends;
	struct cables cabling;
};

struct survey take_survey(const struct selection *selection, const struct baseline *baseline,
			  const struct limits *limits);
void free_survey(struct survey *survey);

#endif
