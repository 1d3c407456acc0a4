/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_WATCH_H
#define PMACTR_RECORDS_WATCH_H

#include "port_id.h"

/* What is watched of one node: as one line says, or as several do together. */
struct watch {
	struct target target;	/* for a peer, the port or the whole of it may be missing */
	__u64 guid;
	unsigned int lid;	/* with neither, the peer */
	unsigned int interval_ms;
	int sl;			/* or NONE */
	unsigned int groups;	/* bits by enum pmactr_group_id */

	bool all;		/* the ports that the node names */
	bool clear_all;
	struct port_set ports;
	struct port_set clear_ports;

	unsigned int line;	/* in its file */
	bool wherever_possible;	/* it comes from "all" */
	enum pmactr_state state;
};

DEFINE_ARRAY_TYPE(watches, struct watch);

static inline bool is_peer(const struct watch *watch)
{
	return !watch->guid && !watch->lid;
}

int compare_watched_nodes(const void *first, const void *second);
void merge_watches(struct watches *watches);

#endif
