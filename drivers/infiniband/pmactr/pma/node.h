/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_NODE_H
#define PMACTR_PMA_NODE_H

#include "pma/cycle.h"
#include "pma/identity.h"
#include "pma/probe.h"
#include "pma/totals.h"

struct pmactr_sweep;

/**
 * struct pmactr_sweep_ops - where a sweep finds the totals of its node
 * @bind: from now on, @next is about this node. Returns 0 or an errno. Not
 *	  called for a local port.
 * @next: return the first port whose number is at least *@num, and store its
 *	  number there; or return NULL
 * @may_clear: whether the user lets that port be cleared
 * @report: a held tally of that port, in @totals, is about to be credited, and has news
 */
struct pmactr_sweep_ops {
	int (*bind)(struct pmactr_sweep *sweep, const struct pmactr_identity *node);
	struct pmactr_totals *(*next)(struct pmactr_sweep *sweep, unsigned long *num);
	bool (*may_clear)(struct pmactr_sweep *sweep, u8 num);
	void (*report)(struct pmactr_sweep *sweep, u8 num, struct pmactr_totals *totals,
		       const struct pmactr_news *news);
};

/* What one sweep reads. */
enum pmactr_scope {
	PMACTR_SWEEP_ALL,	/* every attribute that is healthy, of every port */
	PMACTR_SWEEP_HOT,	/* the same, of the ports where a counter is filling */
	PMACTR_SWEEP_RETRY,	/* those that have failed, up to the first timeout */
};

/**
 * struct pmactr_sum - what a switch says of all its ports together; see sum.c
 * @reading: the last one
 * @since: when it first had these values, or 0 if it is not to be relied on
 * @still: this sweep found it unchanged
 * @round: counts the sweeps that did
 * @failures: queries in a row that failed
 * @paused_until: it was caught out, and is not asked for before this time
 */
struct pmactr_sum {
	struct pmactr_reading reading;
	ktime_t since;
	bool still;
	unsigned int round;
	unsigned int failures;
	ktime_t paused_until;
};

/**
 * struct pmactr_links - the state of reading a remote node's links; see portinfo.c
 * @caps_known: @caps is a switch's
 * @caps: CapabilityMask in the low word, CapabilityMask2 in the high
 * @cable_stale: a port event has come since a peer's link was read
 * @failures: timeouts in a row
 * @sweeps: since a link was last read for no reason
 * @turn: the first port that may be next for that
 */
struct pmactr_links {
	bool caps_known;
	u64 caps;
	bool cable_stale;
	unsigned int failures;
	unsigned int sweeps;
	unsigned long turn;
};

/**
 * struct pmactr_gates - what a node has said of the optional groups; see gate.c
 * @replies: PortSamplesControl replies so far
 * @options_known: two have agreed
 * @options: the counters that can be polled, as OptionMask has them
 * @port_caps_known: the next is valid
 * @port_caps: as in struct pmactr_links
 * @backoff: by group, for all its ports
 * @state: by group, why that is
 */
struct pmactr_gates {
	u8 replies;
	bool options_known;
	u64 options;
	bool port_caps_known;
	u64 port_caps;
	struct pmactr_backoff backoff[PMACTR_GROUPS];
	enum pmactr_group_state state[PMACTR_GROUPS];
};

/* The sweeps of one node. Calls for it, and for nodes that share its totals, must not overlap. */
struct pmactr_sweep {
	/* Set by the caller. */
	const struct pmactr_sweep_ops *ops;
	struct pmactr_finder finder;
	struct pmactr_pma pma;
	unsigned int interval_ms;
	u16 phase;			/* where in the interval a remote node is swept */
	unsigned long groups;		/* the optional ones to read */
	bool may_clear;
	bool limited;			/* the local port lacks full membership */

	/* For the caller to read. */
	struct pmactr_query query;	/* to send after PMACTR_MORE */
	enum pmactr_scope scope;
	enum pmactr_state state;	/* of the node as a whole */
	bool failing;			/* the node is, or any of its ports */
	int err;			/* set by each failure; the caller may reset it */
	struct pmactr_backoff backoff;	/* of the node as a whole */

	/* When to sweep next. */
	bool all_wanted;
	ktime_t all_began_at;		/* the last sweep of all ports */
	ktime_t all_at;			/* when that ended */
	ktime_t hurry_at;
	ktime_t retry_at;
	unsigned long retry_from;	/* the port at which retries go on */
	unsigned int since_search;	/* sweeps of all ports */

	bool heard;			/* its PMA has replied since the last event */
	u64 bound_guid;			/* of the node whose totals the ops give */
	struct pmactr_sum sum;
	struct pmactr_links links;
	struct pmactr_gates gates;

	/* The sweep that is under way. */
	u8 step;
	bool unproven;			/* it holds readings that need the node's GUID */
	unsigned long num;
	struct pmactr_totals *totals;
	unsigned int group;
	struct pmactr_optional *optional;	/* that group of the port, or NULL */
	struct pmactr_plan plan;
	struct pmactr_cycle cycle;
};

/* The state to show for one of the node's ports. */
static inline enum pmactr_state pmactr_port_state(enum pmactr_state node,
						  const struct pmactr_totals *totals)
{
	return node == PMACTR_STATE_OK ? totals->state : node;
}

#endif
