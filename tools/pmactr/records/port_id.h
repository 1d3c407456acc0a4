/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_PORT_ID_H
#define PMACTR_RECORDS_PORT_ID_H

#include <linux/types.h>
#include <rdma/pmactr_netlink.h>

#include "base/base.h"

#define DEVICE_SIZE		64
#define DESCRIPTION_SIZE	64

/* DEV[/PORT]; an empty device stands for all. */
struct target {
	char device[DEVICE_SIZE];
	int port;
};

struct port_set {
	__u8 bits[PMACTR_PORT_SET_SIZE];
};

static inline bool has_port(const struct port_set *set, unsigned int port)
{
	return set->bits[port / 8] >> port % 8 & 1;
}

static inline void add_port(struct port_set *set, unsigned int port)
{
	set->bits[port / 8] |= 1 << port % 8;
}

/* Which port it is: a local or remote one, or the sum of a node's. */
struct port_id {
	struct target local;

	bool remote;
	bool peer;
	unsigned int lid;
	__u64 guid;
	int remote_port;
	char description[DESCRIPTION_SIZE + 1];

	bool is_sum;
	struct port_set summed;
};

char *target_text(const struct target *target);
char *port_set_text(const struct port_set *set);
bool has_ports(const struct port_set *set);
int compare_nodes(const struct port_id *a, const struct port_id *b);
/* Takes any structure that starts with a port_id. */
int compare_ports(const void *first, const void *second);

/* node_names.c */
char *load_node_names(void);
const char *mapped_name(__u64 guid);
const char *node_name(const struct port_id *port);

#endif
