/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_POLLER_H
#define PMACTR_MAD_POLLER_H

#include "mad/exchange.h"
#include "mad/stats.h"
#include "mad/turn.h"
#include "pma/cursor.h"

struct pmactr_poller;

/**
 * struct pmactr_poller_ops - how the owner of a poller runs its sweep
 * @begin: call pmactr_node_event() if @event, then pmactr_sweep_begin() or
 *	   pmactr_node_skip()
 * @step: call pmactr_sweep_step()
 *
 * They add the owner's locking and publishing, and return as the sweep does.
 * -EOPNOTSUPP means that there is no PMA, and ends the polling.
 */
struct pmactr_poller_ops {
	int (*begin)(struct pmactr_poller *poller, bool event, ktime_t now);
	int (*step)(struct pmactr_poller *poller, int err, const u8 *data, ktime_t now);
};

enum pmactr_phase {
	PMACTR_IDLE,		/* between sweeps */
	PMACTR_READY,		/* a query waits to be sent */
	PMACTR_POSTED,		/* the MAD layer has it */
	PMACTR_RETIRED,		/* no more sweeps */
};

/* Sweeps one node, a request at a time. Only its work item touches it while it runs. */
struct pmactr_poller {
	/* Set by the owner. */
	const struct pmactr_poller_ops *ops;
	struct pmactr_agent *agent;
	struct pmactr_stats *stats;
	struct pmactr_window *windows;	/* the local port's, or NULL for a local node */
	unsigned int interval_ms;	/* overrides the module parameter, unless it is 0 */
	struct pmactr_node node;

	struct pmactr_cursor cursor;
	struct pmactr_worker worker;
	enum pmactr_phase phase;
	struct pmactr_exchange exchange;
	struct pmactr_turn turn;
	struct pmactr_attempt failure;	/* the attempt to name if the node starts failing */
	bool logged_failing;
};

void pmactr_poller_init(struct pmactr_poller *poller);

/* End any sweep, and wait until the ops have returned. */
static inline void pmactr_poller_stop(struct pmactr_poller *poller)
{
	pmactr_worker_stop(&poller->worker, pmactr_worker_deadline());
}

/* Ask for one more sweep, unless the node is in backoff. */
static inline void pmactr_poller_refresh(struct pmactr_poller *poller)
{
	pmactr_worker_signal(&poller->worker, PMACTR_SIGNAL_REFRESH);
}

#endif
