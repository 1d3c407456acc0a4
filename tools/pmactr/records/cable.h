/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_CABLE_H
#define PMACTR_RECORDS_CABLE_H

#include "port_id.h"

/* These numbers are stored. */
enum node_kind {
	NODE_UNKNOWN,
	NODE_SWITCH,
	NODE_ADAPTER,
};

/* A cable as seen from one of its ends. Each is listed from both. */
struct cable {
	struct plug near;
	struct plug far;
	bool missing;			/* the last discovery found no cable at the near end */
	bool is_shared;			/* see find_shared_cables() */
	unsigned int far_lanes;		/* the most that the far end enabled then, or 0 */
	unsigned int far_lane_mbps;
	char far_description[DESCRIPTION_SIZE + 1];
	enum node_kind near_kind;
	enum node_kind far_kind;
	struct moment found;		/* when it was last seen, or zeros */
};

DEFINE_ARRAY_TYPE(cables, struct cable);

/* What one watch can cover: a switch, or one port of an adapter. */
struct node {
	__u64 guid;		/* of the node; first, for compare_guids() */
	bool is_switch;
	unsigned int lid;
	__u64 port_guid;	/* of an adapter's port */
	__u64 far_guid;		/* of the node that this port is cabled to */
	char description[DESCRIPTION_SIZE + 1];
};

/* What one discovery found, each in the order of the GUIDs. */
struct fabric {
	DECLARE_ARRAY(nodes, struct node);
	struct cables cables;
};

/* The far end of a cable, as it would be watched through a local port. */
static inline struct port_id far_end_of(const struct cable *cable, const struct target *local)
{
	struct port_id id = {
		*local, true, .guid = cable->far.guid, .remote_port = cable->far.port
	};

	memcpy(id.description, cable->far_description, sizeof(id.description));
	return id;
}

#endif
