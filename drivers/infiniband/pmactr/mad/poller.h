/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_POLLER_H
#define PMACTR_MAD_POLLER_H

#include <linux/completion.h>
#include <linux/workqueue.h>
#include <uapi/rdma/pmactr_netlink.h>

#include "mad/agent.h"
#include "mad/stats.h"
#include "mad/window.h"
#include "pma/cycle.h"

struct pmactr_poller;

/**
 * struct pmactr_sweep_ops - what a poller asks, and what is done with replies
 * @begin: start a sweep
 * @step: take the outcome of the last query, after any retries. -ECANCELED
 *        must end the sweep.
 *
 * Both return PMACTR_MORE after pmactr_poller_ask(), or else end the sweep:
 * with 0, -ENETDOWN (wait for the link), -EOPNOTSUPP (there is no PMA, give
 * up), -ECANCELED, or an errno that makes the node "failing".
 */
struct pmactr_sweep_ops {
	int (*begin)(struct pmactr_poller *poller);
	int (*step)(struct pmactr_poller *poller, int err);
};

enum pmactr_phase {
	PMACTR_IDLE,		/* between sweeps */
	PMACTR_READY,		/* a query waits to be sent */
	PMACTR_POSTED,		/* the MAD layer has it */
	PMACTR_RETIRED,		/* no more sweeps */
};

/* Sweeps one node, a request at a time. Unless noted, only its work item touches a field. */
struct pmactr_poller {
	/* Constant while it runs. */
	const struct pmactr_sweep_ops *ops;
	struct pmactr_agent *agent;
	struct pmactr_journal *journal;
	struct pmactr_lane *lanes;	/* for a remote node: its local port's */

	/* Set by the ops. */
	bool direct;			/* use process_mad() */
	bool partial;			/* this sweep failed only in part: no backoff */
	bool must_finish;		/* a stop gives this sweep time to end */
	u16 lid;			/* of the node */
	unsigned int poll_ms;		/* sweep again this soon, if below the interval */

	/* For the ops to read. */
	bool event;			/* a port event caused this sweep */
	bool lost;			/* an attempt at this query brought nothing */
	bool answered;			/* the node has sent a well-formed reply */
	struct pmactr_request request;

	enum pmactr_phase phase;
	bool failing;
	bool may_retry;
	enum pmactr_lane_id lane;	/* for the next request */
	struct pmactr_ticket ticket;
	u8 retries;
	u8 redirects;
	unsigned int backoff_ms;
	unsigned long idle_since;	/* jiffies */
	unsigned long not_before;	/* jiffies */
	struct pmactr_address redirect;	/* if its LID is not 0 */
	u16 redirected_lid;
	struct pmactr_attempt failure;	/* the last one given up on in this sweep */

	spinlock_t lock;		/* guards signals, and orders queueing with stopping */
	unsigned int signals;
	struct delayed_work work;
	struct completion stopped;
	struct list_head node;		/* under pmactr_pollers_lock */
};

/* The state of a node after a sweep that ended with @err. */
static inline enum pmactr_state pmactr_state_after(enum pmactr_state state, int err)
{
	if (err == -ECANCELED || err == -EOPNOTSUPP)
		return state;
	if (err == -ENETDOWN)
		return PMACTR_STATE_LINK_DOWN;
	return err ? PMACTR_STATE_FAILING : PMACTR_STATE_OK;
}

int pmactr_poller_module_init(void);
void pmactr_poller_module_exit(void);
void pmactr_poller_init(struct pmactr_poller *poller);
void pmactr_poller_start(struct pmactr_poller *poller);
void pmactr_poller_stop(struct pmactr_poller *poller);
bool pmactr_poller_stopping(struct pmactr_poller *poller);
void pmactr_poller_refresh(struct pmactr_poller *poller);
void pmactr_poller_port_event(const struct pmactr_agent *agent);
void pmactr_poller_reschedule_all(void);
int pmactr_poller_ask(struct pmactr_poller *poller, const struct pmactr_query *query);
int pmactr_poller_start_cycle(struct pmactr_poller *poller, struct pmactr_cycle *cycle, u8 port);
int pmactr_poller_step_cycle(struct pmactr_poller *poller, struct pmactr_cycle *cycle, int err);

#endif
