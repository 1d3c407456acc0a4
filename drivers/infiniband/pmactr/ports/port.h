/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_PORT_H
#define PMACTR_PORTS_PORT_H

#include <linux/wait.h>

#include "mad/poller.h"
#include "pma/row.h"
#include "pma/transport.h"
#include "ports/device.h"
#include "ports/table.h"

/* A port of a local adapter. */
struct pmactr_port {
	struct pmactr_dev *dev;
	u32 num;
	enum pmactr_omission omitted;	/* under pmactr_devices_lock; if set, leave it alone */
	bool started;
	bool polled;
	struct pmactr_agent agent;
	struct pmactr_stats stats;
	struct pmactr_poller poller;

	struct mutex watch_lock;	/* guards the watches, and the records they share */
	struct xarray watches;		/* indexed by each watch's slot */
	struct pmactr_window windows[PMACTR_QUEUES];

	/* These belong to the poller. */
	struct pmactr_entry *entry;
	struct pmactr_transport transport;
	bool only_if_active;		/* while it is down, the driver may answer for another */
	ktime_t began_at;
	u64 swept_choice;		/* the value of "chosen" that the last sweep used */
	u64 shown_choice;		/* the value that the hooks were last told of */

	spinlock_t lock;		/* guards the fields below */
	struct pmactr_row row;		/* what readers see */
	struct pmactr_tally tallies[PMACTR_ALL_GROUPS];	/* the copies that the row points to */
	u64 caps;			/* the masks of its PMA, once they are known */
	unsigned int backoff_ms;	/* the longest pause of anything that makes it fail */
	u64 chosen;			/* the optional counters that are turned on */
	bool counted;			/* it has, or may turn out to have, a PMA */
	u64 peer_guid;			/* these two name the last peer that was found */
	u8 peer_port;
	bool recabled;			/* that has changed, and the poller does not know yet */
	bool sweeping;
	ktime_t swept_at;		/* KTIME_MAX while a refresh would be futile */
	unsigned int sweep_ms;		/* how long the last sweep took */
	unsigned int sweeps;		/* how many sweeps have ended */
	wait_queue_head_t swept;

	/* These belong to publish/reader.c. */
	unsigned int awaited;		/* the value of "sweeps" that they wait for */
	unsigned long deadline;		/* when they stop waiting, in jiffies */
	unsigned long read_next;	/* which port was read next; a hint that needs no lock */
};

static inline struct pmactr_port *pmactr_port(struct pmactr_dev *dev, u32 num)
{
	return &dev->ports[num - dev->first_port];
}

int pmactr_ports_alloc(struct pmactr_dev *dev);
struct pmactr_key pmactr_port_key(const struct pmactr_port *port);
int pmactr_port_start(struct pmactr_port *port);
void pmactr_port_stop(struct pmactr_port *port, unsigned long deadline);
void pmactr_port_log_removal(struct pmactr_port *port);
void pmactr_port_event(struct pmactr_port *port);
void pmactr_choose(struct pmactr_port *port, u64 counters, bool on);
u64 pmactr_chosen(struct pmactr_port *port);
void pmactr_port_set_peer(struct pmactr_port *port, const struct pmactr_entry *peer);

/* Return false if a port is left alone or has no PMA, and so is not worth showing. */
static inline bool pmactr_port_counted(const struct pmactr_port *port)
{
	return READ_ONCE(port->counted);
}

/* Return a port's row, which stays as it is until pmactr_port_unlock_row(). Do not sleep. */
static inline const struct pmactr_row *pmactr_port_lock_row(struct pmactr_port *port)
	__acquires(&port->lock)
{
	spin_lock(&port->lock);
	return &port->row;
}

static inline void pmactr_port_unlock_row(struct pmactr_port *port)
	__releases(&port->lock)
{
	spin_unlock(&port->lock);
}

#endif
