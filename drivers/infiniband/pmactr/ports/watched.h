/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_WATCHED_H
#define PMACTR_PORTS_WATCHED_H

#include "ports/watch.h"

/**
 * struct pmactr_row - a watched port at one moment
 * @snapshot: its totals and state
 * @history: when those began and rose
 * @views: its optional groups
 * @node: its node
 * @peer: it was found through the cable
 * @remote_port: its number, or PMACTR_NO_PORT
 */
struct pmactr_row {
	struct pmactr_snapshot snapshot;
	struct pmactr_history history;
	struct pmactr_views views;
	struct pmactr_identity node;
	bool peer;
	u8 remote_port;
};

/**
 * struct pmactr_filter - which watched ports a reader wants; all zeros for all
 * @peer: only those found through the cable
 * @nodes: no ports, but a row for each node
 * @lid: only of the node that has this LID
 * @guid: only of this node
 * @ports: only these, unless it is empty
 */
struct pmactr_filter {
	bool peer;
	bool nodes;
	u32 lid;
	u64 guid;
	DECLARE_BITMAP(ports, PMACTR_PORT_SET_BITS);
};

int pmactr_watched_resize(struct pmactr_watch *watch, const struct pmactr_selection *selection);
int pmactr_watched_bind(struct pmactr_watch *watch, const struct pmactr_identity *node);
void pmactr_watched_release(struct pmactr_watch *watch, bool keep);
bool pmactr_watched_next(struct pmactr_port *port, const struct pmactr_filter *filter, u32 *pos,
			 struct pmactr_row *row);

#endif
