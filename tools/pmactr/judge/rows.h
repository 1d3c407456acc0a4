/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_ROWS_H
#define PMACTR_JUDGE_ROWS_H

#include "end.h"

/* Cables, each by its worse end. */
struct rows {
	const struct end **at;
	size_t count;
};

struct rows rank_cables(const struct ends *ends, enum level least);
bool repeats_far_end(const struct end *end, const struct finding *finding);

#endif
