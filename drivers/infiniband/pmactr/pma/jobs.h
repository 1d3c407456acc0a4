/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_JOBS_H
#define PMACTR_PMA_JOBS_H

#include "pma/cursor.h"

extern const struct pmactr_job pmactr_jobs[PMACTR_JOBS];

struct pmactr_backoff *pmactr_job_backoff(struct pmactr_node *node, struct pmactr_record *record,
					  enum pmactr_job_id id);
void pmactr_judge_groups(struct pmactr_node *node, struct pmactr_record *record);

static inline bool pmactr_job_is_on(const struct pmactr_node *node, enum pmactr_job_id id)
{
	return node->groups & BIT(pmactr_jobs[id].group);
}

/* Only the standard counters decide whether a port is "failing". */
static inline bool pmactr_job_is_essential(enum pmactr_job_id id)
{
	return pmactr_jobs[id].ops == pmactr_jobs[PMACTR_JOB_NARROW].ops;
}

#endif
