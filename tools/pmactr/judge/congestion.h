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
	__u64 losses;		/* of the link */
};

/* A port with a link, as the sender on it. */
struct sender {
	struct plug plug;	/* first, for compare_plugs() */
	const struct end *end;
	struct reading reading;

	enum gap gap;
	bool saturated;
	double capacity;	/* these three are per second, and the first two in octets */
	double octets;
	double ticks;
	bool waits;		/* far more than a busy port does */
	bool may_wait;		/* enough to pass on the waiting of others */
	const struct sender *next_input;	/* of those that wait for the same switch */
};

DEFINE_ARRAY_TYPE(senders, struct sender);

static inline double link_use(const struct sender *sender)
{
	return sender->octets / sender->capacity;
}

/* Packets' framing and flow control are not counted as data, so no link reaches 100%. */
static inline bool is_full(const struct sender *sender)
{
	return link_use(sender) >= 0.85;
}

struct root {
	enum episode_kind kind;
	const struct sender *sender;
	size_t behind;		/* how many other links wait on the way to it */
	char *ports;		/* see find_roots(), or NULL */
};

struct congestion {
	struct survey survey;
	struct senders senders;	/* in the order of their plugs */
	DECLARE_ARRAY(roots, struct root);	/* the likeliest first */

	/* Of the selected ports. */
	size_t nr_by_gap[GAPS];
	size_t nr_waiting;
};

/* traffic.c, waiting.c and roots.c, in the order of their use */
void note_sender(struct port *port, void *senders);
bool watches_fabric(const struct survey *survey);
char *survey_senders(struct congestion *congestion, const struct senders *earlier);
char *measure_traffic(struct congestion *congestion, unsigned int interval_ms);
void free_congestion(struct congestion *congestion);
void judge_waiting(struct congestion *congestion);
void find_roots(struct congestion *congestion, size_t nr_with_ports);

/* past_roots.c: all that one port was a root of in a period. */
struct past_root {
	struct port_id port;
	struct port_id far;	/* its GUID is 0 if it is not known */
	struct finding sum;
	struct names hosts[2];	/* those that waited, and those that may have */
};

struct past_roots {
	struct past_root *at;	/* the worst first */
	size_t count;
	struct gaps gaps;
	struct finding in_part;	/* the times in which some ports could not be measured */
	char *no_hosts[2];	/* those of which nothing is known, and only the switch's end */
};

char *find_past_roots(struct selection *selection, struct period *period, struct past_roots *roots);
void free_past_roots(struct past_roots *roots);

#endif
