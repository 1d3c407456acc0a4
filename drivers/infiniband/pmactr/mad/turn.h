/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_TURN_H
#define PMACTR_MAD_TURN_H

#include "mad/agent.h"
#include "pma/node.h"

/**
 * struct pmactr_turn - a remote node's standing in the windows of its local port
 * @windows: those for each speed
 * @smp_window: the one for SMPs
 * @speed: how the node has been answering
 * @place: in one of @windows
 * @smp_place: in @smp_window
 */
struct pmactr_turn {
	struct pmactr_window *windows;
	struct pmactr_window *smp_window;
	enum pmactr_speed speed;
	struct pmactr_place place;
	struct pmactr_place smp_place;
};

void pmactr_turn_init(struct pmactr_turn *turn, struct pmactr_window *windows,
		      struct pmactr_agent *agent, struct pmactr_worker *worker);
bool pmactr_turn_take(struct pmactr_turn *turn, const struct pmactr_sweep *sweep);
void pmactr_turn_waiting(struct pmactr_turn *turn, const struct pmactr_sweep *sweep,
			 ktime_t sent_at);
void pmactr_turn_answered(struct pmactr_turn *turn, const struct pmactr_sweep *sweep,
			  const struct pmactr_request *request);
void pmactr_turn_end(struct pmactr_turn *turn);

#endif
