/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_CYCLE_H
#define PMACTR_PMA_CYCLE_H

#include "pma/tally.h"

/**
 * struct pmactr_cycle - one reading of one attribute of one port, with any clear
 * @tally: the tally to bring up to date
 * @counters: what to take from the attribute
 * @attr: the attribute, as an index in its group
 * @port: the PortSelect value
 * @lanes: how many lanes to add up, for a field that each lane has
 * @stand_in: the driver answers in place of the agent
 * @may_clear: whether Sets are allowed
 * @unready: a Set of these counters has to be prepared first, so the cycle stops short of it
 * @interval_ms: the background polling interval
 * @due: the counters to clear. If set at the start, they are cleared whatever the reading
 *	says. If still set at the end, they wait for that preparation.
 * @cleared: counters that this cycle has asked to clear
 * @fell: it has found a counter that someone else lowered
 * @poll_ms: on success, how soon the next reading is needed, or UINT_MAX
 * @doubts: replies to the present query that were not believed
 * @witness: the last reading that was not believed
 */
struct pmactr_cycle {
	struct pmactr_tally *tally;
	unsigned long counters;
	u8 attr;
	u8 port;
	u8 lanes;
	bool stand_in;
	bool may_clear;
	unsigned long unready;
	unsigned int interval_ms;
	unsigned long due;

	unsigned long cleared;
	bool fell;
	unsigned int poll_ms;
	unsigned int doubts;
	struct pmactr_reading witness;
};

int pmactr_cycle_start(struct pmactr_cycle *cycle, struct pmactr_query *query);
int pmactr_cycle_step(struct pmactr_cycle *cycle, struct pmactr_query *query, int err,
		      const u8 *data, ktime_t now);

#endif
