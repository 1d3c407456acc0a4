/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_PORT_H
#define PMACTR_RECORDS_PORT_H

#include <stddef.h>

#include "link.h"
#include "port_set.h"
#include "schema.h"
#include "target.h"

#define DESCRIPTION_SIZE	64

/* A local or remote port, or the sum of a node's. Counters are indexed as counters[]. */
struct port {
	struct target local;
	enum pmactr_state state;
	__u64 age_ms;
	unsigned int data_octets;
	bool direct;
	bool infiniband;
	__u64 start_time_ms;	/* or 0 */
	struct link link;

	bool remote;
	bool peer;
	unsigned int lid;
	__u64 guid;
	int remote_port;
	char description[DESCRIPTION_SIZE + 1];

	bool is_sum;
	struct port_set summed;

	__u32 present;
	__u32 lower_bound;
	__u32 saturated;
	__u32 risen;
	__u64 totals[MAX_COUNTERS];
	__u64 initial[MAX_COUNTERS];
	__u64 rise_age_ms[MAX_COUNTERS];	/* of those that have risen */
	__u8 widths[MAX_COUNTERS];
};

struct ports {
	struct port *at;
	size_t count;
};

bool is_stale(const struct port *port);
int compare_nodes(const struct port *a, const struct port *b);
int compare_ports(const void *first, const void *second);

#endif
