/* SPDX-License-Identifier: GPL-2.0 */
/* The state of one sweep, and the files that work on it. */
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

/* A row of the table in jobs.c. */
struct pmactr_job {
	const struct pmactr_job_ops *ops;	/* what it does */
	u8 group;	/* it runs while this is on, and writes to its held tally */
	u8 attr;	/* if it reads counters, which attribute of the group */
};

/**
 * struct pmactr_cursor - how far one sweep has come; each sweep starts with a fresh one
 * @node: the node that is being swept
 * @began_at: when the sweep began
 * @whole: it reads all ports. A short sweep reads only what cannot wait for a whole one.
 * @retry_at: picks the failed job that this sweep tries again: the one whose backoff ends then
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

/* sweep.c */
int pmactr_sweep_begin(struct pmactr_cursor *cursor, struct pmactr_node *node, ktime_t now);
int pmactr_sweep_step(struct pmactr_cursor *cursor, int err, const u8 *data, ktime_t now);
bool pmactr_sweep_is_clearing(const struct pmactr_cursor *cursor);
bool pmactr_sweep_is_proving(const struct pmactr_cursor *cursor);

/* schedule.c */
ktime_t pmactr_node_due(const struct pmactr_node *node);
void pmactr_node_event(struct pmactr_node *node, ktime_t now);
int pmactr_node_skip(struct pmactr_node *node, int err, ktime_t now);

/* Have the next sweep be a whole one, and begin at once unless the node is in backoff. */
static inline void pmactr_node_refresh(struct pmactr_node *node)
{
	node->schedule.whole_wanted = true;
}

/* Only sweep.c calls these four. */
void pmactr_schedule_begin(struct pmactr_cursor *cursor, ktime_t now);
void pmactr_schedule_found(struct pmactr_node *node);
void pmactr_schedule_succeeded(const struct pmactr_cursor *cursor, ktime_t now);
void pmactr_schedule_failed(struct pmactr_node *node, int err, ktime_t now);

/* jobs.c */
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

/* counting.c */
extern const struct pmactr_job_ops pmactr_standard_ops, pmactr_optional_ops;

/* gate.c */
/* What is known about reading an optional group of a port. */
struct pmactr_gate {
	enum pmactr_group_state state;	/* PMACTR_GROUP_STATE_OK, or why it cannot be read */
	bool must_ask;			/* the node has to be asked first */
	bool decided;			/* @caps is valid; if not, the group keeps its counters */
	u64 caps;			/* these choose the group's counters; with 0 it has none */
};

extern const struct pmactr_job_ops pmactr_gate_ops;

struct pmactr_gate pmactr_gate(const struct pmactr_node *node, const struct pmactr_record *record,
			       unsigned int group);
bool pmactr_gate_is_open(const struct pmactr_node *node, const struct pmactr_record *record,
			 unsigned int group);

/* portinfo.c */
extern const struct pmactr_job_ops pmactr_link_ops;

bool pmactr_link_in_doubt(const struct pmactr_node *node, const struct pmactr_tally *tally);
int pmactr_ask_sma(struct pmactr_cursor *cursor, u16 attr, u8 port);
int pmactr_ask_port_masks(struct pmactr_cursor *cursor);
void pmactr_take_port_masks(struct pmactr_node *node, const u8 *data);

#endif
