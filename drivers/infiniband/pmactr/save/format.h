/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SAVE_FORMAT_H
#define PMACTR_SAVE_FORMAT_H

#include <net/netlink.h>

#include "pma/tally.h"

/* The parts that an item is made of, each with the structure that it stands for. */
enum pmactr_part {
	PMACTR_PART_ENTRY = 1,	/* struct pmactr_entry */
	PMACTR_PART_WATCH,	/* struct pmactr_parked */
	PMACTR_PART_EVENT,	/* struct pmactr_event */
	PMACTR_PART_KEY,	/* struct pmactr_key */
	PMACTR_PART_NODE,	/* struct pmactr_identity */
	PMACTR_PART_LINK,	/* struct pmactr_link */
	PMACTR_PART_COUNTER,	/* struct pmactr_saved_counter */
	PMACTR_PART_TALLY = 32,	/* struct pmactr_tally; the number of its group is added */
};

/**
 * struct pmactr_saved_counter - all that a tally knows of one counter that has been read
 * @name: which counter it is
 * @attribute: the ID of the attribute that it is read from, or 0 if it no longer is
 * @count: its count
 * @provisional: it is in that set of the tally
 * @rebase: it is in that set
 * @cleared: it is in that set
 * @lower_bound: it is in that set
 */
struct pmactr_saved_counter {
	char name[64];
	u16 attribute;
	struct pmactr_count count;
	bool provisional;
	bool rebase;
	bool cleared;
	bool lower_bound;
};

int pmactr_put_part(struct sk_buff *skb, enum pmactr_part part, const void *from);
int pmactr_get_part(const struct nlattr *part, void *to);
bool pmactr_is_attributes(const struct nlattr *nest);

#endif
