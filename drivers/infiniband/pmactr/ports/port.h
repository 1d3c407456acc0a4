/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_PORT_H
#define PMACTR_PORTS_PORT_H

#include <linux/wait.h>

#include "mad/poller.h"
#include "ports/record.h"

struct pmactr_dev;

/**
 * struct pmactr_snapshot - a port at one moment
 * @tally: its totals
 * @state: how it is doing
 * @age_ms: time since its last good reading, or since it was found
 * @direct: which transport is in use
 * @caps: its PMA's masks, once known
 */
struct pmactr_snapshot {
	struct pmactr_tally tally;
	enum pmactr_state state;
	u64 age_ms;
	bool direct;
	u64 caps;
};

/* A port of a local adapter. */
struct pmactr_port {
	struct pmactr_dev *dev;
	u32 num;
	bool polled;
	struct pmactr_agent agent;
	struct pmactr_journal journal;
	struct pmactr_poller poller;
	unsigned long read_next;	/* a hint, for readahead.c */

	struct mutex watch_lock;	/* guards the watches, and the records they share */
	struct xarray watches;		/* by LID */
	struct pmactr_lane lanes[PMACTR_LANES];

	/* These belong to the poller. */
	struct pmactr_record *record;	/* its tally is the working copy */
	struct pmactr_pma pma;
	struct pmactr_cycle cycle;
	bool may_fall_back;		/* from agent to direct, until the first reading */
	ktime_t began_at;
	bool has_status_files;
	unsigned long counter_files;

	spinlock_t lock;		/* guards the fields below */
	struct pmactr_snapshot published;
	bool counted;			/* it has, or may turn out to have, a PMA */
	bool sweeping;
	bool wanted;			/* readers wait for this sweep or the next */
	bool tardy;			/* the last sweep missed the deadline */
	unsigned long deadline;		/* jiffies */
	unsigned int sweeps;
	wait_queue_head_t readers;
};

void pmactr_port_init(struct pmactr_port *port, struct pmactr_dev *dev, u32 num);
struct pmactr_key pmactr_port_key(const struct pmactr_port *port);
int pmactr_port_start(struct pmactr_port *port);
void pmactr_port_stop(struct pmactr_port *port);
void pmactr_port_event(struct pmactr_port *port);

bool pmactr_port_counted(struct pmactr_port *port);
void pmactr_port_peek(struct pmactr_port *port, struct pmactr_snapshot *snapshot);
void pmactr_port_refresh(struct pmactr_port *port);
void pmactr_port_await(struct pmactr_port *port);
void pmactr_port_read(struct pmactr_port *port, struct pmactr_snapshot *snapshot);

/* readahead.c */
void pmactr_read_ahead(struct pmactr_port *port);

#endif
