/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_PATH_H
#define PMACTR_MAD_PATH_H

#include "mad/agent.h"
#include "pma/backoff.h"

struct pmactr_lookup;

/**
 * struct pmactr_path - asks the subnet administrator for the LID of one port
 * @place: in the agent's window for such questions
 * @backoff: when to ask again
 * @asking: a question is out, or its answer has not been taken
 * @lookup: that question, until it has its answer
 * @attempt: the last question, and how it ended
 * @lid: its answer, or 0
 *
 * While @asking, the last three are under a lock of path.c.
 */
struct pmactr_path {
	struct pmactr_place place;
	struct pmactr_backoff backoff;
	bool asking;
	struct pmactr_lookup *lookup;
	struct pmactr_attempt attempt;
	u16 lid;
};

void pmactr_path_module_init(void);
void pmactr_path_module_exit(void);
bool pmactr_path_run(struct pmactr_path *path, struct pmactr_agent *agent, u64 guid);
void pmactr_path_stop(struct pmactr_path *path);

#endif
