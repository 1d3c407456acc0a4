/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_FABRIC_H
#define PMACTR_RECORDS_FABRIC_H

#include "cable.h"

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
