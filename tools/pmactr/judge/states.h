/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_STATES_H
#define PMACTR_JUDGE_STATES_H

#include "end.h"

const struct finding *find_fault(const struct end *end, enum fault fault, const char *counter);
void judge_states(struct ends *ends, const struct limits *limits);

#endif
