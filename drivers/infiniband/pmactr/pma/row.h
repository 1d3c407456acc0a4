/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_ROW_H
#define PMACTR_PMA_ROW_H

#include "pma/identity.h"
#include "pma/record.h"

/**
 * struct pmactr_row - a local or remote port, as readers see it
 * @state: whether its counters can be read
 * @oldest: when its oldest total was read or, with none, when the port was found
 * @direct: it is read through the driver's process_mad()
 * @link: its link, or all zeros while that cannot be read
 * @groups: the groups that are turned on, which include the standard one
 * @group_state: for each optional group in @groups, an enum pmactr_group_state
 * @tally: for each group in @groups, its tally or NULL. Whoever hands out a row says for how
 *	long the tallies stay valid.
 * @node: for a remote port, its node; NULL for a local one
 * @peer: that node was found through the cable
 * @remote_port: the port's number on that node, or PMACTR_NO_PORT
 */
struct pmactr_row {
	enum pmactr_state state;
	ktime_t oldest;
	bool direct;
	struct pmactr_link link;
	unsigned long groups;
	u8 group_state[PMACTR_ALL_GROUPS];
	const struct pmactr_tally *tally[PMACTR_ALL_GROUPS];

	const struct pmactr_identity *node;
	bool peer;
	u8 remote_port;
};

void pmactr_row_fill(struct pmactr_row *row, const struct pmactr_record *record,
		     enum pmactr_state node_state, unsigned long groups);
u64 pmactr_row_present(const struct pmactr_row *row);
u64 pmactr_row_total(const struct pmactr_row *row, unsigned int id);
const char *pmactr_state_name(enum pmactr_state state);

#endif
