/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_CONGESTION_H
#define PMACTR_JUDGE_CONGESTION_H

#include "judge.h"

/* Why it is not known whether a port waits. */
enum gap {
	GAP_NONE,
	GAP_SATURATED,		/* its port_xmit_wait stands at the ceiling */
	GAP_UNREAD,		/* the module did not read it again within the interval */
	GAP_UNCOUNTED,		/* it is silent, or lacks a counter or a known rate */
	GAPS
};

struct reading {
	double read_at;		/* by the module, in seconds */
	__u64 start_time_ms;
	__u64 octets;
	__u64 ticks;
};

/* A port with a link, as the sender on it. */
struct sender {
	struct plug plug;	/* first, for compare_plugs() */
	const struct end *end;
	struct reading first;

	enum gap gap;
	bool saturated;
	double capacity;	/* these three are per second, and the first two in octets */
	double octets;
	double ticks;
	bool waits;		/* far more than a busy port does */
	bool may_wait;		/* enough to pass on the waiting of others */
	const struct sender *next_input;	/* of those that wait for the same switch */
};

struct senders {
	struct sender *at;
	size_t count;
};

static inline double link_use(const struct sender *sender)
{
	return sender->octets / sender->capacity;
}

/* Packets' framing and flow control are not counted as data, so no link reaches 100%. */
static inline bool is_full(const struct sender *sender)
{
	return link_use(sender) >= 0.85;
}

/* Of two roots with as many links behind them, the earlier kind is the likelier. */
enum root_kind {
	ROOT_SLOW_RECEIVER,
	ROOT_DEGRADED_LINK,
	ROOT_FULL_LINK,
	ROOT_UNKNOWN,
};

struct root {
	enum root_kind kind;
	const struct sender *sender;
	size_t behind;		/* how many other links wait on the way to it */
};

struct congestion {
	struct survey survey;
	struct senders senders;	/* in the order of their plugs */
	struct {
		struct root *at;
		size_t count;
	} roots;		/* the likeliest first */

	/* Of the selected ports. */
	size_t nr_by_gap[GAPS];
	size_t nr_waiting;
};

/* traffic.c, waiting.c and roots.c, in the order of their use */
char *measure_traffic(struct congestion *congestion, unsigned int interval_ms);
void judge_waiting(struct congestion *congestion);
void find_roots(struct congestion *congestion);

#endif
