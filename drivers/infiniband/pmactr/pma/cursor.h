/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_CURSOR_H
#define PMACTR_PMA_CURSOR_H

#include "pma/cycle.h"
#include "pma/node.h"

struct pmactr_cursor;

/**
 * struct pmactr_job_ops - how one kind of question about a port is dealt with
 * @due: tell whether there is anything to ask. That stays true while the job fails.
 * @ask: begin the job; its group has a held tally by then
 * @take: take the outcome of the cursor's query: 0 and the reply's attribute, or an errno
 *
 * @ask and @take return PMACTR_MORE to have the cursor's query sent, 0 when the job is
 * done, or an errno when it has failed.
 */
struct pmactr_job_ops {
	bool (*due)(const struct pmactr_cursor *cursor, ktime_t now);
	int (*ask)(struct pmactr_cursor *cursor, ktime_t now);
	int (*take)(struct pmactr_cursor *cursor, int err, const u8 *data, ktime_t now);
};

/**
 * struct pmactr_job - a row of the table in jobs.c
 * @ops: what it does
 * @group: it runs while this group is turned on, and writes to that group's held tally
 * @attr: for a job that reads counters, which attribute of the group it reads
 */
struct pmactr_job {
	const struct pmactr_job_ops *ops;
	u8 group;
	u8 attr;
};

/**
 * struct pmactr_cursor - how far one sweep has come; each sweep starts with a fresh one
 * @node: the node that is being swept
 * @began_at: when the sweep began
 * @whole: it reads all ports. A short sweep reads only what cannot wait for a whole one.
 * @retry_at: a failed job is tried in this sweep only if it is due at just this time
 * @query: what to send next
 * @step: what that query is for
 * @err: set whenever the node or its standard counters fail; the caller may reset it
 * @unproven: the sweep holds readings that wait for the node's GUID
 * @timed_out: the jobs that have timed out in this sweep, as bits
 * @aged_link: the sweep has read a link only because its last reading was old
 * @num: the number of the port that it has come to
 * @record: that port's record
 * @hot: a counter of that port is filling, and has to be read now
 * @id: the job that it has come to
 * @job: that job's row
 * @cycle: the state of a job that reads counters
 * @agreement: the state of reading a capability mask
 */
struct pmactr_cursor {
	struct pmactr_node *node;
	ktime_t began_at;
	bool whole;
	ktime_t retry_at;
	struct pmactr_query query;
	u8 step;
	int err;
	bool unproven;
	unsigned long timed_out;
	bool aged_link;

	unsigned long num;
	struct pmactr_record *record;
	bool hot;
	enum pmactr_job_id id;
	const struct pmactr_job *job;
	struct pmactr_cycle cycle;
	struct pmactr_agreement agreement;
};

/* Return the tally that the present job writes to. */
static inline struct pmactr_tally *pmactr_held(const struct pmactr_cursor *cursor)
{
	return cursor->record->held[cursor->job->group];
}

#endif
