/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_WATCHES_WATCH_H
#define PMACTR_WATCHES_WATCH_H

#include "ports/port.h"

#define PMACTR_PORT_SET_BITS	(8 * PMACTR_PORT_SET_SIZE)

/**
 * struct pmactr_selection - what a user asked of one node
 * @way: how the node is named
 * @guid: for PMACTR_BY_GUID, the node
 * @lid: for PMACTR_BY_LID, the node; for PMACTR_BY_GUID, a hint or 0
 * @interval_ms: overrides the module parameter, unless it is 0
 * @sl: the service level; in an addition, -1 leaves it as it is
 * @groups: the optional groups to read
 * @all: watch the ports that NodeInfo names. For a switch that is not watched as a peer,
 *	those are all its ports. Otherwise it is the one port that was reached.
 * @clear_all: the ports that @all stands for may be cleared
 * @ports: ports asked for by number
 * @clear: those of @ports that may be cleared
 */
struct pmactr_selection {
	enum pmactr_way way;
	u64 guid;
	u16 lid;
	unsigned int interval_ms;
	s8 sl;
	u8 groups;
	bool all;
	bool clear_all;
	DECLARE_BITMAP(ports, PMACTR_PORT_SET_BITS);
	DECLARE_BITMAP(clear, PMACTR_PORT_SET_BITS);
};

/* One entry of a local port's watch list. */
struct pmactr_watch {
	struct pmactr_port *port;
	u32 slot;			/* in port->watches: 0 for the peer, a LID, or above */
	struct hlist_node by_guid;
	struct pmactr_poller poller;
	ktime_t added_at;
	struct completion sized;	/* the first sweep knows its ports, or has ended */

	/* Under port->watch_lock. The selection changes only while the poller is stopped. */
	struct pmactr_selection selection;
	struct pmactr_identity node;
	enum pmactr_state state;
	bool logged_failing;		/* the log last said that the node is failing */
	struct pmactr_share *share;	/* the log's entries about the node as a whole */
	bool over_limit;
	unsigned int charge;		/* its share of PMACTR_MAX_WATCHED */
	struct xarray entries;		/* by remote port */
};

#endif
