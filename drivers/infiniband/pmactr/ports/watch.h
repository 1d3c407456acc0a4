/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_WATCH_H
#define PMACTR_PORTS_WATCH_H

#include "ports/port.h"

#define PMACTR_PORT_SET_BITS	(8 * PMACTR_PORT_SET_SIZE)

/* In place of a LID: the node at the other end of the cable. */
#define PMACTR_PEER		0
/* In place of a remote port: not known yet. */
#define PMACTR_NO_PORT		(PMACTR_MAX_PORT + 1)

/**
 * struct pmactr_selection - what a user asked of one node
 * @lid: the node, or PMACTR_PEER
 * @all: the ports that NodeInfo names; all of a switch found by LID, else the one reached
 * @clear_all: those may be cleared
 * @ports: ports asked for by number
 * @clear: those of @ports that may be cleared
 */
struct pmactr_selection {
	u16 lid;
	bool all;
	bool clear_all;
	DECLARE_BITMAP(ports, PMACTR_PORT_SET_BITS);
	DECLARE_BITMAP(clear, PMACTR_PORT_SET_BITS);
};

/**
 * struct pmactr_identity - who answers for a watch
 * @guid: the node's GUID, or 0 if SMPs have never been answered
 * @lid: its LID
 * @first_port: the first port that "all" stands for
 * @nr_ports: how many
 * @description: its NodeDescription, not terminated if full
 */
struct pmactr_identity {
	u64 guid;
	u16 lid;
	u8 first_port;
	u8 nr_ports;
	char description[IB_DEVICE_NODE_DESC_MAX];
};

struct pmactr_sweep;

/* One entry of a local port's watch list. */
struct pmactr_watch {
	struct pmactr_port *port;
	struct pmactr_poller poller;
	ktime_t added_at;
	struct completion sized;	/* the first sweep knows its ports, or has ended */

	/* Under port->watch_lock. The selection changes only while the poller is stopped. */
	struct pmactr_selection selection;
	struct pmactr_identity node;
	enum pmactr_state state;
	bool over_limit;
	unsigned int charge;		/* its share of PMACTR_MAX_WATCHED */
	struct xarray records;		/* by remote port */

	/* These belong to the poller. */
	struct pmactr_pma pma;
	struct pmactr_identity found;
	struct pmactr_sweep *sweep;
	u8 step;
	ktime_t described_at;		/* or, with no GUID, last asked for one */
};

/**
 * struct pmactr_row - a watched port at one moment
 * @snapshot: its totals and state
 * @node: its node
 * @peer: it was found through PMACTR_PEER
 * @remote_port: its number, or PMACTR_NO_PORT
 */
struct pmactr_row {
	struct pmactr_snapshot snapshot;
	struct pmactr_identity node;
	bool peer;
	u8 remote_port;
};

/* watch.c */
int pmactr_watch_add(struct pmactr_port *port, const struct pmactr_selection *more);
int pmactr_watch_del(struct pmactr_port *port, const struct pmactr_selection *fewer);
void pmactr_watch_flush(struct pmactr_port *port);
bool pmactr_watch_next(struct pmactr_port *port, u32 *pos, struct pmactr_selection *selection,
		       enum pmactr_state *state);

/* roster.c */
int pmactr_roster_resize(struct pmactr_watch *watch, const struct pmactr_selection *selection);
int pmactr_roster_bind(struct pmactr_watch *watch, const struct pmactr_identity *node);
void pmactr_roster_release(struct pmactr_watch *watch, bool keep);
bool pmactr_roster_next(struct pmactr_port *port, u32 *pos, struct pmactr_row *row);

/* remote.c */
extern const struct pmactr_sweep_ops pmactr_remote_ops;

#endif
