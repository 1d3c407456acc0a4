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

/* list.c */
int pmactr_watch_add(struct pmactr_port *port, const struct pmactr_selection *more);
int pmactr_watch_set(struct pmactr_port *port, const struct pmactr_selection *selection);
int pmactr_watch_del(struct pmactr_port *port, const struct pmactr_selection *fewer, bool keep);
void pmactr_watch_flush(struct pmactr_port *port, unsigned long deadline);
void pmactr_watch_park(struct pmactr_port *port, unsigned long deadline);
void pmactr_watch_unpark(struct pmactr_port *port);
bool pmactr_watch_next(struct pmactr_port *port, u32 *pos, struct pmactr_selection *selection,
		       enum pmactr_state *state);

/* polling.c */
void pmactr_polling_init(struct pmactr_watch *watch);
void pmactr_polling_start(struct pmactr_watch *watch, u16 lid);

/* rows.c */
/* Which watched ports a reader wants; all zeros for all. */
struct pmactr_filter {
	bool peer;	/* only those found through the cable */
	bool nodes;	/* no ports, but a row for each node */
	u32 lid;	/* only those of the node that has this LID */
	u64 guid;	/* only those of this node */
	DECLARE_BITMAP(ports, PMACTR_PORT_SET_BITS);	/* only these, unless it is empty */
};

/* It runs under the port's watch_lock, and returns 0 to be given the next row. */
typedef int pmactr_row_fn(struct pmactr_port *port, const struct pmactr_row *row, void *data);

int pmactr_watched_rows(struct pmactr_port *port, const struct pmactr_filter *filter, u32 *pos,
			pmactr_row_fn *fn, void *data);

/* coverage.c */
void pmactr_covered_ports(const struct pmactr_selection *selection,
			  const struct pmactr_identity *node, unsigned long *ports);
int pmactr_coverage_resize(struct pmactr_watch *watch, const struct pmactr_selection *selection);
int pmactr_coverage_bind(struct pmactr_watch *watch, const struct pmactr_identity *node);
void pmactr_coverage_release(struct pmactr_watch *watch, bool keep);

/* parking.c */
/**
 * struct pmactr_parked - a watch that waits for its local port to start
 * @key: that port
 * @selection: what it asks for
 * @node: who last answered for it
 * @port_guid: the GUID of the port that did, by which the subnet administrator knows an adapter
 * @bound: it had the entries of that node
 * @logged_failing: the log last said that the node is failing
 */
struct pmactr_parked {
	struct pmactr_key key;
	struct pmactr_selection selection;
	struct pmactr_identity node;
	u64 port_guid;
	bool bound;
	bool logged_failing;
};

typedef int pmactr_parked_fn(const struct pmactr_parked *parked, void *data);

int pmactr_park(const struct pmactr_parked *parked);
int pmactr_unpark(const struct pmactr_key *key, pmactr_parked_fn *fn, void *data);
int pmactr_parked_walk(u64 *pos, pmactr_parked_fn *fn, void *data);
void pmactr_parked_flush(void);

#endif
