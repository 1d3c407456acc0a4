/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_SWEEP_H
#define PMACTR_PMA_SWEEP_H

#include "pma/schedule.h"

int pmactr_sweep_begin(struct pmactr_cursor *cursor, struct pmactr_node *node, ktime_t now);
int pmactr_sweep_step(struct pmactr_cursor *cursor, int err, const u8 *data, ktime_t now);
bool pmactr_sweep_is_clearing(const struct pmactr_cursor *cursor);
bool pmactr_sweep_is_proving(const struct pmactr_cursor *cursor);

#endif
