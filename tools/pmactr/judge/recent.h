/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_RECENT_H
#define PMACTR_JUDGE_RECENT_H

#include "end.h"

void judge_counters(struct ends *ends, const struct limits *limits);

#endif
