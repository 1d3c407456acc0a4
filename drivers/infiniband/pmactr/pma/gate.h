/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_GATE_H
#define PMACTR_PMA_GATE_H

#include "pma/cursor.h"

/**
 * struct pmactr_gate - what is known about reading an optional group of a port
 * @state: PMACTR_GROUP_STATE_OK, or the reason why it cannot be read
 * @must_ask: the node has to be asked first
 * @decided: @caps is valid. If it is not, the group keeps the counters that it has.
 * @caps: the capabilities that choose the group's counters; with 0 it has none
 */
struct pmactr_gate {
	enum pmactr_group_state state;
	bool must_ask;
	bool decided;
	u64 caps;
};

extern const struct pmactr_job_ops pmactr_gate_ops;

struct pmactr_gate pmactr_gate(const struct pmactr_node *node, const struct pmactr_record *record,
			       unsigned int group);
bool pmactr_gate_is_open(const struct pmactr_node *node, const struct pmactr_record *record,
			 unsigned int group);

#endif
