/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_WATCHES_PARKING_H
#define PMACTR_WATCHES_PARKING_H

#include "watches/watch.h"

/**
 * struct pmactr_parked - a watch that waits for its local port to start
 * @key: that port
 * @selection: what it asks for
 * @node: who last answered for it
 * @port_guid: the GUID of the port that did, by which the subnet administrator knows an adapter
 * @bound: it had the entries of that node
 * @logged_failing: the log last said that the node is failing
 */
struct pmactr_parked {
	struct pmactr_key key;
	struct pmactr_selection selection;
	struct pmactr_identity node;
	u64 port_guid;
	bool bound;
	bool logged_failing;
};

typedef int pmactr_parked_fn(const struct pmactr_parked *parked, void *data);

int pmactr_park(const struct pmactr_parked *parked);
int pmactr_unpark(const struct pmactr_key *key, pmactr_parked_fn *fn, void *data);
int pmactr_parked_walk(u64 *pos, pmactr_parked_fn *fn, void *data);
void pmactr_parked_flush(void);

#endif
