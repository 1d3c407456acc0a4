/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_IDENTITY_H
#define PMACTR_PMA_IDENTITY_H

#include <linux/ktime.h>

#include "pma/wire.h"

/**
 * struct pmactr_identity - who answers for a watch
 * @guid: the node's GUID, or 0 if SMPs have never been answered
 * @lid: its LID
 * @first_port: the first port that "all" stands for
 * @nr_ports: how many
 * @description: its NodeDescription, not terminated if full
 */
struct pmactr_identity {
	u64 guid;
	u16 lid;
	u8 first_port;
	u8 nr_ports;
	char description[IB_DEVICE_NODE_DESC_MAX];
};

enum pmactr_way {
	PMACTR_LOCAL,		/* the adapter itself, which needs no proof */
	PMACTR_BY_CABLE,	/* whoever is at the other end of a local port's cable */
	PMACTR_BY_LID,		/* whoever has a LID */
	PMACTR_BY_GUID,		/* one node, at whichever LID it has */
};

/**
 * struct pmactr_finder - how a node is found, and who was
 * @way: how
 * @exit_port: the local port
 * @may_be_anonymous: the ports are known without NodeInfo
 * @wanted: for PMACTR_BY_GUID, the GUID of the node or of its port
 * @port_guid: of the port that was last found
 * @is_switch: else that is an adapter or a router
 * @node: who was found. Its LID is given, but for PMACTR_BY_CABLE; 0 if unknown.
 * @sure: nothing has happened since that calls for a new search
 * @asked_at: when the last search for it began
 * @described_at: when its description was read, or 0 to read it next time
 * @ignored: SMPs in a row that a live node did not answer properly
 */
struct pmactr_finder {
	enum pmactr_way way;
	u8 exit_port;
	bool may_be_anonymous;
	u64 wanted;
	u64 port_guid;
	bool is_switch;
	struct pmactr_identity node;
	bool sure;
	ktime_t asked_at;
	ktime_t described_at;
	unsigned int ignored;
};

bool pmactr_finder_gave_up(const struct pmactr_finder *finder);
int pmactr_identify_start(struct pmactr_finder *finder, struct pmactr_query *query, ktime_t now);
int pmactr_identify_step(struct pmactr_finder *finder, struct pmactr_query *query, int err,
			 const u8 *data, ktime_t now);
int pmactr_verify_start(struct pmactr_query *query);
bool pmactr_verify(struct pmactr_finder *finder, const u8 *data);

#endif
