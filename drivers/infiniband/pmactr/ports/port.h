/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_PORT_H
#define PMACTR_PORTS_PORT_H

#include <linux/wait.h>

#include "mad/poller.h"
#include "pma/optional.h"
#include "ports/record.h"
#include "ports/scope.h"

/**
 * struct pmactr_snapshot - a port at one moment
 * @tally: its totals
 * @state: how it is doing
 * @age_ms: of its oldest total, or since it was found
 * @direct: which transport is in use
 * @caps: its PMA's masks, once known
 * @backoff_ms: the longest pause between tries of anything that is failing
 */
struct pmactr_snapshot {
	struct pmactr_tally tally;
	enum pmactr_state state;
	u64 age_ms;
	bool direct;
	u64 caps;
	unsigned int backoff_ms;
};

/* A port of a local adapter. */
struct pmactr_port {
	struct pmactr_dev *dev;
	u32 num;
	enum pmactr_omission omitted;	/* under pmactr_devices_lock; if set, keep off the agent */
	bool started;
	bool polled;
	struct pmactr_agent agent;
	struct pmactr_stats stats;
	struct pmactr_poller poller;

	struct mutex watch_lock;	/* guards the watches, and the records they share */
	struct xarray watches;		/* by LID */
	struct pmactr_window windows[PMACTR_SPEEDS];

	/* These belong to the poller. */
	struct pmactr_record *record;
	bool direct;			/* the transport, whatever stands in for it */
	bool may_stand_in;		/* the driver, while the agent has no link */
	bool only_if_active;		/* else the driver may answer for another port */
	bool may_fall_back;		/* from agent to direct, until the first reading */
	ktime_t began_at;
	u64 swept_choice;		/* the value of chosen for the last sweep */
	u64 shown_choice;		/* and for the hooks */

	spinlock_t lock;		/* guards the fields below */
	struct pmactr_snapshot published;
	struct pmactr_history history;	/* goes with that */
	struct pmactr_views views;
	u64 chosen;			/* the optional counters that are turned on */
	struct pmactr_rates enabled;	/* by its own end, as a watch of its peer has found */
	struct pmactr_rates far_enabled;
	bool counted;			/* it has, or may turn out to have, a PMA */
	bool sweeping;
	ktime_t swept_at;		/* KTIME_MAX while a refresh would be futile */
	unsigned int sweep_ms;		/* how long the last one took */
	unsigned int sweeps;		/* that have ended */
	wait_queue_head_t swept;

	/* The port only keeps these for its readers. */
	unsigned int awaited;		/* the value of sweeps that they wait for */
	unsigned long deadline;		/* jiffies */
	unsigned long read_next;	/* a hint, which needs no lock */
};

static inline struct pmactr_port *pmactr_port(struct pmactr_dev *dev, u32 num)
{
	return &dev->ports[num - dev->first_port];
}

int pmactr_ports_alloc(struct pmactr_dev *dev);
struct pmactr_key pmactr_port_key(const struct pmactr_port *port);
int pmactr_port_start(struct pmactr_port *port);
void pmactr_port_stop(struct pmactr_port *port, unsigned long deadline);
void pmactr_port_event(struct pmactr_port *port);

/* snapshot.c */
bool pmactr_port_counted(struct pmactr_port *port);
void pmactr_port_peek(struct pmactr_port *port, struct pmactr_snapshot *snapshot);
void pmactr_port_recall(struct pmactr_port *port, struct pmactr_snapshot *snapshot,
			struct pmactr_history *history);
void pmactr_port_set_peer(struct pmactr_port *port, const struct pmactr_link *peer);
const char *pmactr_state_name(enum pmactr_state state);

#endif
