/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_WATCHES_ROWS_H
#define PMACTR_WATCHES_ROWS_H

#include "watches/watch.h"

/**
 * struct pmactr_filter - which watched ports a reader wants; all zeros for all
 * @peer: only those found through the cable
 * @nodes: no ports, but a row for each node
 * @lid: only those of the node that has this LID
 * @guid: only those of this node
 * @ports: only these, unless it is empty
 */
struct pmactr_filter {
	bool peer;
	bool nodes;
	u32 lid;
	u64 guid;
	DECLARE_BITMAP(ports, PMACTR_PORT_SET_BITS);
};

/* It runs under the port's watch_lock, and returns 0 to be given the next row. */
typedef int pmactr_row_fn(struct pmactr_port *port, const struct pmactr_row *row, void *data);

int pmactr_watched_rows(struct pmactr_port *port, const struct pmactr_filter *filter, u32 *pos,
			pmactr_row_fn *fn, void *data);

#endif
