/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_IDENTITY_H
#define PMACTR_PMA_IDENTITY_H

#include "pma/backoff.h"
#include "pma/wire.h"

/* This stands in place of a remote port that is not known yet, or for the node as a whole. */
#define PMACTR_NO_PORT		(PMACTR_MAX_PORT + 1)

/* Who answers for a watch. */
struct pmactr_identity {
	u64 guid;	/* the node's GUID, or 0 if SMPs have never been answered */
	u16 lid;	/* its LID */
	u8 first_port;	/* the first port that "all" stands for */
	u8 nr_ports;	/* how many ports "all" stands for */
	char description[IB_DEVICE_NODE_DESC_MAX];	/* not terminated if full */
};

enum pmactr_way {
	PMACTR_LOCAL,		/* the adapter itself, which needs no proof */
	PMACTR_BY_CABLE,	/* whoever is at the other end of a local port's cable */
	PMACTR_BY_LID,		/* whoever has a LID */
	PMACTR_BY_GUID,		/* one node, at whichever LID it has */
};

/**
 * struct pmactr_finder - how a node is looked for, and who was found
 * @way: how the node is named
 * @exit_port: the number of the local port
 * @may_be_anonymous: the user named its ports, so it can be counted without NodeInfo
 * @wanted: for PMACTR_BY_GUID, the GUID of the node or of its port
 * @port_guid: the GUID of the port that was last found
 * @is_switch: that port is a switch's, and not an adapter's or a router's
 * @found: who was found. The LID is 0 while it is unknown.
 * @sure: nothing has happened since the last search that calls for a new one
 * @asked_at: when the last search began
 * @described_at: when the description was read, or 0 to read it in the next search
 * @smps: the backoff of the search, which fails if a live node does not answer SMPs
 */
struct pmactr_finder {
	enum pmactr_way way;
	u8 exit_port;
	bool may_be_anonymous;
	u64 wanted;
	u64 port_guid;
	bool is_switch;
	struct pmactr_identity found;
	bool sure;
	ktime_t asked_at;
	ktime_t described_at;
	struct pmactr_backoff smps;
};

bool pmactr_is_anonymous(const struct pmactr_finder *finder);
bool pmactr_take_lid(struct pmactr_finder *finder, u16 lid);
int pmactr_identify_start(struct pmactr_finder *finder, struct pmactr_query *query, ktime_t now);
int pmactr_identify_step(struct pmactr_finder *finder, struct pmactr_query *query, int err,
			 const u8 *data, ktime_t now);
bool pmactr_verify(struct pmactr_finder *finder, const u8 *data);

#endif
