/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_NODE_H
#define PMACTR_PMA_NODE_H

#include "pma/identity.h"
#include "pma/probe.h"
#include "pma/record.h"

struct pmactr_node;

/**
 * struct pmactr_node_ops - how a sweep reaches the records of a node's ports
 * @bind: make @next give the records of this node from now on. It returns 0 or an errno,
 *	  and is not called for a local port.
 * @next: return the first port whose number is at least *@num, and store its number
 *	  there; or return NULL
 * @may_clear: tell whether the user lets that port be cleared
 * @announce: standard counters of a local port are about to be cleared for the first time, so
 *	      their files must be taken over. It adds them to the node's @announced and returns
 *	      true, or returns false to forbid the clear.
 * @report: a held tally of that port, which has news, is about to replace the old one
 */
struct pmactr_node_ops {
	int (*bind)(struct pmactr_node *node, const struct pmactr_identity *found);
	struct pmactr_record *(*next)(struct pmactr_node *node, unsigned long *num);
	bool (*may_clear)(struct pmactr_node *node, u8 num);
	bool (*announce)(struct pmactr_node *node, unsigned long counters);
	void (*report)(struct pmactr_node *node, u8 num, const struct pmactr_tally *old,
		       struct pmactr_tally *new, const struct pmactr_news *news);
};

/**
 * struct pmactr_masks - the capability masks of a node, apart from those of its PMA
 * @port_known: @port is valid
 * @port: PortInfo's CapabilityMask in the low word, and CapabilityMask2 in the high
 * @options_known: @options is valid
 * @options: the optional counters that can be polled, as bits of OptionMask
 * @options_backoff: the backoff of asking for those, which is done once for all ports
 */
struct pmactr_masks {
	bool port_known;
	u64 port;
	bool options_known;
	u64 options;
	struct pmactr_backoff options_backoff;
};

/* When a node is swept next. */
struct pmactr_schedule {
	struct pmactr_backoff backoff;	/* the backoff of the node as a whole */
	bool away;			/* it has not been reached yet, or not since a failure */
	bool failing;			/* the node is failing, or one of its ports is */
	bool whole_wanted;		/* a whole sweep is due at once */
	bool last_was_whole;		/* the last sweep was a whole one */
	ktime_t whole_began_at;		/* when the last whole sweep began */
	ktime_t whole_ended_at;		/* when it ended */
	ktime_t short_at;		/* when a short sweep is due, or KTIME_MAX */
	ktime_t retry_at;		/* the earliest retry of a failed job, or KTIME_MAX */
	ktime_t counters_retry_at;	/* the same for the jobs that read the standard counters */
	unsigned int since_search;	/* whole sweeps since its description was read */
	unsigned int nr_ports;		/* how many ports are being read */
};

/**
 * struct pmactr_node - an adapter or a switch, with all that lasts from one sweep to the next
 * @ops: how to reach its records. The owner sets this, the next five fields and @finder.way.
 * @interval_ms: how often all its ports are read
 * @phase: where in that interval a remote node is read, in 65,536ths
 * @groups: the groups of counters to read, which include the standard one
 * @may_clear: Sets are allowed at all
 * @ethernet: it is a local port whose link is Ethernet
 * @finder: who it is
 * @bound_guid: the GUID of the node whose records the ops give
 * @pma: what its PMA can do
 * @masks: what else it can do
 * @schedule: when it is swept
 * @state: whether it answers
 * @links_doubted_at: a link that was read before this time has to be read again
 * @announced: the standard counters of a local port whose first clear has been announced
 *
 * Calls for one node must not overlap, nor may those for nodes that share records.
 */
struct pmactr_node {
	const struct pmactr_node_ops *ops;
	unsigned int interval_ms;
	u16 phase;
	unsigned long groups;
	bool may_clear;
	bool ethernet;

	struct pmactr_finder finder;
	u64 bound_guid;
	struct pmactr_pma pma;
	struct pmactr_masks masks;
	struct pmactr_schedule schedule;
	enum pmactr_state state;
	ktime_t links_doubted_at;
	unsigned long announced;
};

static inline bool pmactr_is_local(const struct pmactr_node *node)
{
	return node->finder.way == PMACTR_LOCAL;
}

/* Only a remote node that has given its GUID can prove that it is still the same. */
static inline bool pmactr_needs_proof(const struct pmactr_node *node)
{
	return node->finder.found.guid;
}

/* Have the capabilities read again, since another node or other firmware may answer now. */
static inline void pmactr_forget_capabilities(struct pmactr_node *node)
{
	node->pma.probed = false;
	node->masks = (struct pmactr_masks){ .options_backoff = node->masks.options_backoff };
}

#endif
