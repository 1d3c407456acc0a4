/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_TURN_H
#define PMACTR_MAD_TURN_H

#include "mad/agent.h"
#include "pma/cursor.h"

/**
 * struct pmactr_turn - a remote node's places in the windows of its local port
 * @windows: one for each enum pmactr_promptness
 * @agent: has the windows for SMPs and for the subnet administrator
 * @promptness: how the node has been answering
 * @place: its place in one of @windows
 * @extra_place: its place in one of the windows of @agent
 */
struct pmactr_turn {
	struct pmactr_window *windows;
	struct pmactr_agent *agent;
	enum pmactr_promptness promptness;
	struct pmactr_place place;
	struct pmactr_place extra_place;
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
