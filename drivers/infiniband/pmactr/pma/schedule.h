/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_SCHEDULE_H
#define PMACTR_PMA_SCHEDULE_H

#include "pma/cursor.h"

ktime_t pmactr_node_due(const struct pmactr_node *node);
void pmactr_node_event(struct pmactr_node *node, ktime_t now);
int pmactr_node_skip(struct pmactr_node *node, int err, ktime_t now);

/* Have the next sweep be a whole one, and begin at once unless the node is in backoff. */
static inline void pmactr_node_refresh(struct pmactr_node *node)
{
	node->schedule.whole_wanted = true;
}

/* These are for sweep.c. */
void pmactr_schedule_begin(struct pmactr_cursor *cursor, ktime_t now);
void pmactr_schedule_found(struct pmactr_node *node);
void pmactr_schedule_succeeded(const struct pmactr_cursor *cursor, ktime_t now);
void pmactr_schedule_failed(struct pmactr_node *node, int err, ktime_t now);

#endif
