/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_CABLE_H
#define PMACTR_RECORDS_CABLE_H

#include "port_id.h"

/* A cable as seen from one of its ends. Each is listed from both. */
struct cable {
	struct plug near;
	struct plug far;
	bool missing;			/* the last discovery found no cable at the near end */
	unsigned int far_lanes;		/* the most that the far end enabled then, or 0 */
	unsigned int far_lane_mbps;
	char far_description[DESCRIPTION_SIZE + 1];
};

struct cables {
	struct cable *at;
	size_t count;
};

struct node {
	__u64 guid;	/* first, for compare_guids() */
	bool is_switch;
	unsigned int lid;	/* of a switch */
	char description[DESCRIPTION_SIZE + 1];
};

/* What one discovery found, each in the order of the GUIDs. */
struct fabric {
	struct {
		struct node *at;
		size_t count;
	} nodes;
	struct cables cables;
};

#endif
