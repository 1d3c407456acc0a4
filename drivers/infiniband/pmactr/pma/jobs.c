// SPDX-License-Identifier: GPL-2.0
/* The one table of all that a sweep asks about a port. No locks, I/O or clock. */
#include "pma/cursor.h"

const struct pmactr_job pmactr_jobs[PMACTR_JOBS] = {
	[PMACTR_JOB_NARROW]	  = { &pmactr_standard_ops, PMACTR_STANDARD, PMACTR_NARROW },
	[PMACTR_JOB_WIDE]	  = { &pmactr_standard_ops, PMACTR_STANDARD, PMACTR_WIDE },
	[PMACTR_JOB_LINK]	  = { &pmactr_link_ops,	    PMACTR_STANDARD },
	[PMACTR_JOB_DETAILS_GATE] = { &pmactr_gate_ops,	    PMACTR_DETAILS },
	[PMACTR_JOB_RCV_DETAILS]  = { &pmactr_optional_ops, PMACTR_DETAILS, 0 },
	[PMACTR_JOB_XMIT_DETAILS] = { &pmactr_optional_ops, PMACTR_DETAILS, 1 },
	[PMACTR_JOB_FEC_GATE]	  = { &pmactr_gate_ops,	    PMACTR_FEC },
	[PMACTR_JOB_FEC_PLAIN]	  = { &pmactr_optional_ops, PMACTR_FEC, 0 },
	[PMACTR_JOB_FEC_RS]	  = { &pmactr_optional_ops, PMACTR_FEC, 1 },
};

/* The gate of the details has one answer for all ports, so it has one backoff too. */
struct pmactr_backoff *pmactr_job_backoff(struct pmactr_node *node, struct pmactr_record *record,
					  enum pmactr_job_id id)
{
	return id == PMACTR_JOB_DETAILS_GATE ? &node->masks.options_backoff : &record->backoff[id];
}

static enum pmactr_group_state pmactr_group_state(struct pmactr_node *node,
						  struct pmactr_record *record, unsigned int group)
{
	enum pmactr_group_state state = pmactr_gate(node, record, group).state;
	const struct pmactr_tally *tally = record->tally[group];
	enum pmactr_job_id id;
	int err;

	if (state != PMACTR_GROUP_STATE_OK && state != PMACTR_GROUP_STATE_PROBING)
		return state;

	for (id = 0; id < PMACTR_JOBS; id++) {
		if (pmactr_jobs[id].group != group)
			continue;
		err = pmactr_job_backoff(node, record, id)->err;
		if (err == -EPERM)
			return PMACTR_GROUP_STATE_NO_SMPS;
		if (err == -EREMOTEIO && id == PMACTR_JOB_DETAILS_GATE)
			return PMACTR_GROUP_STATE_UNSUPPORTED;
		if (err)
			return PMACTR_GROUP_STATE_FAILING;
	}
	return tally && pmactr_tally_present(tally) ? state : PMACTR_GROUP_STATE_PROBING;
}

/* Note in a port's record whether each optional group is being read, or why not. */
void pmactr_judge_groups(struct pmactr_node *node, struct pmactr_record *record)
{
	unsigned long optional = node->groups & ~BIT(PMACTR_STANDARD);
	unsigned int group;

	for_each_set_bit(group, &optional, PMACTR_ALL_GROUPS)
		record->group_state[group] = pmactr_group_state(node, record, group);
}
