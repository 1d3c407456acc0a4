// SPDX-License-Identifier: GPL-2.0
/* The order of ports. */
#include <string.h>

#include "port_id.h"

/* An adapter is one node; a remote one is its GUID or else its LID, behind one local port. */
int compare_nodes(const struct port_id *a, const struct port_id *b)
{
	int order = strverscmp(a->local.device, b->local.device) ?: a->remote - b->remote;

	if (order || !a->remote)
		return order;
	return a->local.port - b->local.port ?: compare_u64(a->guid, b->guid) ?:
	       a->guid ? 0 : compare_u64(a->lid, b->lid);
}

int compare_ports(const void *first, const void *second)
{
	const struct port_id *a = first, *b = second;

	return compare_nodes(a, b) ?: a->local.port - b->local.port ?:
	       a->remote_port - b->remote_port;
}
