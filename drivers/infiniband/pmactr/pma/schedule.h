/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_SCHEDULE_H
#define PMACTR_PMA_SCHEDULE_H

#include "pma/node.h"

ktime_t pmactr_sweep_due(const struct pmactr_sweep *sweep);
void pmactr_sweep_event(struct pmactr_sweep *sweep);
int pmactr_sweep_skip(struct pmactr_sweep *sweep, int err, ktime_t now);
bool pmactr_sweep_wants_path(const struct pmactr_sweep *sweep);
void pmactr_sweep_located(struct pmactr_sweep *sweep, u16 lid);

/* For sweep.c. */
int pmactr_await_path(struct pmactr_sweep *sweep);
void pmactr_choose_scope(struct pmactr_sweep *sweep, ktime_t now);
bool pmactr_in_scope(struct pmactr_sweep *sweep, const struct pmactr_totals *totals, ktime_t now);
bool pmactr_attr_in_scope(const struct pmactr_sweep *sweep, const struct pmactr_backoff *backoff,
			  ktime_t now);
void pmactr_sweep_succeeded(struct pmactr_sweep *sweep, ktime_t now);
void pmactr_sweep_failed(struct pmactr_sweep *sweep, int err, ktime_t now);

#endif
