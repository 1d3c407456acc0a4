// SPDX-License-Identifier: GPL-2.0
/* What readers see of a port. No locks, I/O or clock. */
#include "pma/row.h"

/*
 * Fill @row from a port's record, and show the given @groups. The row must be all zeros but for
 * the fields that name a remote port.
 */
void pmactr_row_fill(struct pmactr_row *row, const struct pmactr_record *record,
		     enum pmactr_state node_state, unsigned long groups)
{
	unsigned int group;

	row->state = node_state == PMACTR_STATE_OK ? record->state : node_state;
	row->oldest = pmactr_tally_oldest(&record->standard);
	row->groups = groups;
	for_each_set_bit(group, &groups, PMACTR_ALL_GROUPS) {
		row->group_state[group] = record->group_state[group];
		row->tally[group] = record->tally[group];
	}

	/* A remote link that cannot be read now may have changed, so it is not shown. */
	if (!row->node || (node_state == PMACTR_STATE_OK && row->node->guid &&
			   !record->backoff[PMACTR_JOB_LINK].err))
		row->link = record->standard.link;
}

/* Return the counters to publish, in the common numbering. */
u64 pmactr_row_present(const struct pmactr_row *row)
{
	unsigned int group;
	u64 present = 0;

	for (group = 0; group < PMACTR_ALL_GROUPS; group++)
		if (row->tally[group])
			present |= (u64)pmactr_tally_present(row->tally[group]) <<
				   pmactr_groups[group].first;
	return present;
}

/* Return the total of a counter, which is given in the common numbering. */
u64 pmactr_row_total(const struct pmactr_row *row, unsigned int id)
{
	unsigned int group = PMACTR_ALL_GROUPS - 1;

	while (id < pmactr_groups[group].first)
		group--;
	return row->tally[group] ? row->tally[group]->count[id - pmactr_groups[group].first].total :
				   0;
}

/* Return the word for a state, or NULL for a number past the last state. */
const char *pmactr_state_name(enum pmactr_state state)
{
	static const char * const names[] = {
		[PMACTR_STATE_PROBING] = "probing",
		[PMACTR_STATE_OK] = "ok",
		[PMACTR_STATE_LINK_DOWN] = "link_down",
		[PMACTR_STATE_FAILING] = "failing",
	};

	return state < ARRAY_SIZE(names) ? names[state] : NULL;
}
