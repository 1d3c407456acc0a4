/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_PORT_H
#define PMACTR_RECORDS_PORT_H

#include "adapter.h"
#include "schema.h"

/* What a port's totals are, once a mark has been subtracted. */
enum since {
	SINCE_START,		/* none has been */
	SINCE_MARK,
	SINCE_RESTARTED,	/* there is no difference: the totals began anew */
	SINCE_UNMARKED,		/* nor here: the port was not counted then */
};

/* An optional group of a port's counters. */
struct group {
	bool on;
	enum pmactr_group_state state;
	int fec_mode;		/* or NONE */
	__u64 start_time_ms;	/* these three if it has any counters */
	__u64 age_ms;
	__u64 counters;
};

/* A port's totals and facts. Counters are indexed as counters[]. */
struct port {
	struct port_id id;
	enum pmactr_state state;
	__u64 age_ms;
	unsigned int data_octets;
	bool direct;
	bool infiniband;
	bool no_smps;		/* a local port that cannot ask who is at its far end */
	__u64 start_time_ms;	/* or 0 */
	struct link link;
	struct group groups[PMACTR_GROUPS];
	enum since since;

	/* Only from port_figures(). The netdevs and the samples belong to the survey. */
	bool uncounted;		/* the module does not report it */
	bool lacks_errors;
	bool samples_restarted;
	struct gains gains;
	struct netdevs netdevs;
	struct samples samples;

	__u64 present;
	__u64 lower_bound;
	__u64 saturated;
	__u64 risen;
	__u64 totals[MAX_COUNTERS];
	__u64 initial[MAX_COUNTERS];
	__u64 rise_age_ms[MAX_COUNTERS];	/* of those that have risen */
	__u8 widths[MAX_COUNTERS];
};

DEFINE_ARRAY_TYPE(ports, struct port);

static inline bool is_stale(const struct port *port)
{
	return port->state != PMACTR_STATE_OK;
}

void sum_ports(struct ports *ports);

#endif
