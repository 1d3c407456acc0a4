/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_PORT_ID_H
#define PMACTR_RECORDS_PORT_ID_H

#include "port_set.h"
#include "target.h"

#define DESCRIPTION_SIZE	64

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

int compare_nodes(const struct port_id *a, const struct port_id *b);
/* Takes any structure that starts with a port_id. */
int compare_ports(const void *first, const void *second);

#endif
