/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_SUM_H
#define PMACTR_PMA_SUM_H

#include "pma/node.h"

/* For sweep.c. */
bool pmactr_sum_ask(struct pmactr_sweep *sweep, ktime_t now);
void pmactr_sum_step(struct pmactr_sweep *sweep, int err, const u8 *data, ktime_t now);
bool pmactr_sum_covers(const struct pmactr_sweep *sweep);

#endif
