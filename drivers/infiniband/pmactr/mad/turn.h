/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_TURN_H
#define PMACTR_MAD_TURN_H

#include "mad/agent.h"
#include "pma/cursor.h"

/* A remote node's places in the windows of its local port. */
struct pmactr_turn {
	struct pmactr_window *windows;		/* one for each enum pmactr_promptness */
	struct pmactr_agent *agent;		/* has the windows for SMPs and for paths */
	enum pmactr_promptness promptness;	/* how the node has been answering */
	struct pmactr_place place;		/* its place in one of @windows */
	struct pmactr_place extra_place;	/* its place in one of the windows of @agent */
};

void pmactr_turn_init(struct pmactr_turn *turn, struct pmactr_window *windows,
		      struct pmactr_agent *agent, struct pmactr_worker *worker);
int pmactr_turn_take(struct pmactr_turn *turn, const struct pmactr_cursor *cursor);
void pmactr_turn_waiting(struct pmactr_turn *turn, const struct pmactr_cursor *cursor,
			 ktime_t sent_at);
void pmactr_turn_answered(struct pmactr_turn *turn, const struct pmactr_cursor *cursor,
			  const struct pmactr_request *request);
void pmactr_turn_sa_answered(struct pmactr_turn *turn, const struct pmactr_request *request);
void pmactr_turn_end(struct pmactr_turn *turn);

#endif
