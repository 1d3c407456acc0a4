// SPDX-License-Identifier: GPL-2.0
/*
 * One sweep of a node: a loop over its ports and their jobs, inside the proof of who the
 * node is. No locks, I/O or clock. The picture in internals.rst shows the steps.
 *
 * A job that wants to clear a counter is run again straight after another proof. So a Set
 * goes only to a node that has just said who it is, and what the Set wipes has been
 * credited by then. A local port, or a node that is counted by its LID alone, gives no proof.
 */
#include "pma/cursor.h"

enum {
	STEP_LOCATE,	/* PathRecord: which LID does this GUID have? */
	STEP_PING,	/* ClassPortInfo: is anyone there? A dead node then costs no SMP. */
	STEP_IDENTIFY,	/* NodeInfo and more: who is it? */
	STEP_PROBE,	/* ClassPortInfo: which counters does it have? */
	STEP_JOB,
	STEP_RECHECK,	/* after a job timed out: does the node still answer at all? */
	STEP_PROVE,	/* NodeInfo before a Set: is it still the same node? */
	STEP_VERIFY,	/* NodeInfo at the end: is it still the same node? */
};

static void pmactr_settle_port(struct pmactr_node *node, u8 num, struct pmactr_record *record,
			       bool credit, ktime_t began_at)
{
	struct pmactr_news news;
	unsigned int group;

	if (node->schedule.away || record->state != PMACTR_STATE_OK)
		record->away_at = began_at;

	for (group = 0; credit && group < PMACTR_ALL_GROUPS; group++)
		if (pmactr_record_news(record, group, &news))
			node->ops->report(node, num, record->tally[group], record->held[group],
					  &news);
	pmactr_record_settle(record, credit);
}

/* Credit or drop the readings of this sweep. */
static void pmactr_settle(struct pmactr_cursor *cursor, bool credit)
{
	struct pmactr_node *node = cursor->node;
	struct pmactr_record *record;
	unsigned long num;

	for (num = 0; (record = node->ops->next(node, &num)); num++)
		if (record->reader == cursor)
			pmactr_settle_port(node, num, record, credit, cursor->began_at);
	cursor->unproven = false;
}

/* Credit or drop what earlier sweeps left, now that it is known who has the LID. */
static void pmactr_settle_leftovers(struct pmactr_node *node, bool same_node)
{
	struct pmactr_record *record;
	unsigned long num;

	for (num = 0; (record = node->ops->next(node, &num)); num++)
		if (pmactr_record_is_held(record) && !record->reader &&
		    record->held_at <= node->finder.asked_at)
			pmactr_settle_port(node, num, record,
					   same_node && record->held_lid == node->finder.found.lid,
					   node->finder.asked_at);
}

/*
 * Each step below returns PMACTR_MORE, or 0 or an errno with which the sweep is to end. This
 * ends it in those cases, and passes the result on.
 */
static int pmactr_conclude(struct pmactr_cursor *cursor, int err, ktime_t now)
{
	struct pmactr_node *node = cursor->node;
	struct pmactr_record *record;
	unsigned long num;

	if (err == PMACTR_MORE)
		return err;

	if (cursor->unproven) {
		for (num = 0; (record = node->ops->next(node, &num)); num++)
			if (record->reader == cursor)
				pmactr_record_leave(record, now);
		node->finder.sure = false;
	} else {
		pmactr_settle(cursor, true);
	}

	cursor->cycle.due = 0;
	cursor->cycle.cleared = 0;
	if (!err) {
		pmactr_schedule_succeeded(cursor, now);
	} else if (err != -ECANCELED) {
		cursor->err = err;
		pmactr_schedule_failed(node, err, now);
	}
	return err;
}

static int pmactr_ask(struct pmactr_cursor *cursor, u8 step, u8 mgmt_class, u8 port, u16 attr)
{
	cursor->step = step;
	cursor->query = (struct pmactr_query){ mgmt_class, port, attr };
	return PMACTR_MORE;
}

/* ClassPortInfo is about no port. The query names the first one only for the logs. */
static int pmactr_ask_class(struct pmactr_cursor *cursor, u8 step)
{
	unsigned long num = 0;
	u8 port = cursor->node->ops->next(cursor->node, &num) ? num : 0;

	return pmactr_ask(cursor, step, IB_MGMT_CLASS_PERF_MGMT, port, PMACTR_ATTR_CLASS_PORT_INFO);
}

/* Ask whoever has the node's LID for its GUID. */
static int pmactr_ask_guid(struct pmactr_cursor *cursor, u8 step)
{
	return pmactr_ask(cursor, step, IB_MGMT_CLASS_SUBN_LID_ROUTED, 0, PMACTR_ATTR_NODE_INFO);
}

static struct pmactr_backoff *pmactr_backoff_of(const struct pmactr_cursor *cursor)
{
	return pmactr_job_backoff(cursor->node, cursor->record, cursor->id);
}

/* Tell whether to run the job that the cursor has come to. */
static bool pmactr_job_is_due(struct pmactr_cursor *cursor, ktime_t now)
{
	struct pmactr_backoff *backoff = pmactr_backoff_of(cursor);

	/* A retry can cost a timeout, so a sweep makes only the one that was chosen for it. */
	if (backoff->failures && (backoff->retry_at != cursor->retry_at || cursor->timed_out))
		return false;

	if (!cursor->job->ops->due(cursor, now)) {
		pmactr_backoff_forget(&cursor->record->backoff[cursor->id]);
		return false;
	}

	/* To save timeouts, one timeout of a job counts as its failure on all later ports. */
	if (cursor->timed_out & BIT(cursor->id) && !pmactr_job_is_essential(cursor->id)) {
		pmactr_backoff_fail(backoff, -ETIMEDOUT, now);
		return false;
	}
	return true;
}

/* Return PMACTR_MORE, 0 if the job needed no query, or -ENOMEM. */
static int pmactr_start_job(struct pmactr_cursor *cursor, ktime_t now)
{
	struct pmactr_record *record = cursor->record;
	struct pmactr_node *node = cursor->node;
	int ret;

	/* Readings that another sweep has left are settled together with ours. */
	if (pmactr_record_is_held(record) && !record->reader)
		cursor->unproven = pmactr_needs_proof(node);

	cursor->step = STEP_JOB;
	cursor->agreement.replies = 0;
	ret = pmactr_record_hold(record, cursor->job->group, cursor, node->finder.found.lid, now) ?:
	      cursor->job->ops->ask(cursor, now);
	if (!ret)
		pmactr_backoff_forget(pmactr_backoff_of(cursor));
	return ret;
}

static void pmactr_enter_port(struct pmactr_cursor *cursor, ktime_t now)
{
	struct pmactr_record *record = cursor->record;
	struct pmactr_node *node = cursor->node;

	pmactr_record_note_down(record, cursor->began_at);

	/* A local port is read even in a short sweep, since its readers wait for any sweep. */
	cursor->hot = (cursor->whole || record->hurry_at <= now || pmactr_is_local(node)) &&
		      node->ops->may_clear(node, cursor->num);

	/* The readings that follow set hurry_at again if a counter is still filling. */
	if (cursor->hot)
		record->hurry_at = KTIME_MAX;
}

/* Start the next job that is due, from job @id of the present port on. */
static int pmactr_next_job(struct pmactr_cursor *cursor, enum pmactr_job_id id, ktime_t now)
{
	struct pmactr_node *node = cursor->node;
	int ret;

	cursor->cycle.due = 0;
	cursor->cycle.cleared = 0;
	for (; (cursor->record = node->ops->next(node, &cursor->num)); cursor->num++, id = 0) {
		/* A port that another watch is reading needs no second reader. */
		if (cursor->record->reader && cursor->record->reader != cursor)
			continue;
		if (!id)
			pmactr_enter_port(cursor, now);

		for (cursor->id = id; cursor->id < PMACTR_JOBS; cursor->id++) {
			if (!pmactr_job_is_on(node, cursor->id))
				continue;
			cursor->job = &pmactr_jobs[cursor->id];
			ret = pmactr_job_is_due(cursor, now) ? pmactr_start_job(cursor, now) : 0;
			if (ret)
				return ret;
		}
	}
	return cursor->unproven ? pmactr_ask_guid(cursor, STEP_VERIFY) : 0;
}

static int pmactr_job_failed(struct pmactr_cursor *cursor, int err, ktime_t now)
{
	pmactr_backoff_fail(pmactr_backoff_of(cursor), err, now);
	if (pmactr_job_is_essential(cursor->id))
		cursor->err = err;
	if (err != -ETIMEDOUT)
		return pmactr_next_job(cursor, cursor->id + 1, now);

	cursor->timed_out |= BIT(cursor->id);
	if (pmactr_is_smp(&cursor->query) && pmactr_needs_proof(cursor->node))
		return pmactr_ask_guid(cursor, STEP_RECHECK);
	return pmactr_ask_class(cursor, STEP_RECHECK);
}

/*
 * A job wants to clear a counter. Have the node proved or the clear announced, and then run the job
 * again. It reads the counters anew, so that few events can come between its reading and the Set.
 */
static int pmactr_prepare_clear(struct pmactr_cursor *cursor, ktime_t now)
{
	struct pmactr_node *node = cursor->node;

	if (!pmactr_is_local(node))
		return pmactr_ask_guid(cursor, STEP_PROVE);
	if (!node->ops->announce(node, cursor->cycle.due))
		return pmactr_next_job(cursor, cursor->id + 1, now);
	return pmactr_start_job(cursor, now);
}

static int pmactr_job_answered(struct pmactr_cursor *cursor, int err, const u8 *data, ktime_t now)
{
	int ret = cursor->job->ops->take(cursor, err, data, now);

	if (!err)
		cursor->unproven = pmactr_needs_proof(cursor->node);

	if (ret == PMACTR_MORE || ret == -ECANCELED)
		return ret;
	if (ret)
		return pmactr_job_failed(cursor, ret, now);

	pmactr_backoff_succeed(pmactr_backoff_of(cursor));
	if (cursor->cycle.due)
		return pmactr_prepare_clear(cursor, now);
	return pmactr_next_job(cursor, cursor->id + 1, now);
}

static int pmactr_rechecked(struct pmactr_cursor *cursor, int err, ktime_t now)
{
	if (pmactr_was_answered(err))
		return pmactr_next_job(cursor, cursor->id + 1, now);

	/* The whole node is silent, so the timeout says nothing about that job. */
	pmactr_backoff_reset(pmactr_backoff_of(cursor));
	return err;
}

static int pmactr_verified(struct pmactr_cursor *cursor, const u8 *data, ktime_t now)
{
	bool same_node = pmactr_verify(&cursor->node->finder, data);

	pmactr_settle(cursor, same_node);
	if (!same_node) {
		pmactr_forget_capabilities(cursor->node);
		return -ESTALE;
	}
	return cursor->step == STEP_PROVE ? pmactr_start_job(cursor, now) : 0;
}

/* Go on once it is known who the node is. */
static int pmactr_found(struct pmactr_cursor *cursor, ktime_t now)
{
	if (!cursor->node->pma.probed)
		return pmactr_ask_class(cursor, STEP_PROBE);

	pmactr_schedule_found(cursor->node);
	return pmactr_next_job(cursor, 0, now);
}

static int pmactr_probed(struct pmactr_cursor *cursor, const u8 *data, ktime_t now)
{
	int ret = pmactr_agree(&cursor->agreement, pmactr_wire_caps(data));

	if (ret)
		return ret;

	pmactr_probe_done(&cursor->node->pma, cursor->agreement.mask, cursor->node->ethernet);
	return pmactr_found(cursor, now);
}

/* Go on after a step of the search for the node, which has returned @ret. */
static int pmactr_identified(struct pmactr_cursor *cursor, int ret, ktime_t now)
{
	struct pmactr_node *node = cursor->node;
	struct pmactr_finder *finder = &node->finder;

	cursor->step = STEP_IDENTIFY;
	if (ret)
		return ret;

	if (finder->found.guid != node->bound_guid) {
		pmactr_settle_leftovers(node, false);
		pmactr_forget_capabilities(node);
		node->schedule.away = true;
	}

	ret = node->ops->bind(node, &finder->found);
	if (ret)
		return ret;

	node->bound_guid = finder->found.guid;
	finder->sure = true;
	pmactr_settle_leftovers(node, true);
	return pmactr_found(cursor, now);
}

static int pmactr_identify(struct pmactr_cursor *cursor, ktime_t now)
{
	struct pmactr_finder *finder = &cursor->node->finder;

	if (pmactr_is_local(cursor->node) || finder->sure)
		return pmactr_found(cursor, now);
	return pmactr_identified(cursor, pmactr_identify_start(finder, &cursor->query, now), now);
}

static int pmactr_ping(struct pmactr_cursor *cursor, ktime_t now)
{
	const struct pmactr_node *node = cursor->node;
	bool needed;

	/* A probe serves as a ping too, and a peer has no LID to ping until it is found. */
	if (pmactr_is_local(node))
		needed = node->schedule.backoff.failures && node->pma.probed;
	else
		needed = node->finder.way != PMACTR_BY_CABLE && !node->finder.sure;
	return needed ? pmactr_ask_class(cursor, STEP_PING) : pmactr_identify(cursor, now);
}

/* Without an answer from the subnet administrator, the last known LID is tried. */
static int pmactr_located(struct pmactr_cursor *cursor, int err, const u8 *data, ktime_t now)
{
	struct pmactr_finder *finder = &cursor->node->finder;

	if (!err && !pmactr_take_lid(finder, pmactr_wire_path_lid(data)))
		err = -EBADMSG;
	return finder->found.lid ? pmactr_ping(cursor, now) : err;
}

/* Begin the sweep that is due, with a fresh @cursor. Return as pmactr_sweep_step() does. */
int pmactr_sweep_begin(struct pmactr_cursor *cursor, struct pmactr_node *node, ktime_t now)
{
	*cursor = (struct pmactr_cursor){ .node = node, .began_at = now };
	pmactr_schedule_begin(cursor, now);

	/* One lost packet is no reason for every host to turn to the subnet administrator. */
	if (node->finder.way == PMACTR_BY_GUID &&
	    (!node->finder.found.lid || node->schedule.backoff.failures > 1)) {
		pmactr_ask(cursor, STEP_LOCATE, IB_MGMT_CLASS_SUBN_ADM, 0, PMACTR_ATTR_PATH_RECORD);
		cursor->query.guid = node->finder.port_guid ?: node->finder.wanted;
		return PMACTR_MORE;
	}
	return pmactr_conclude(cursor, pmactr_ping(cursor, now), now);
}

static int pmactr_step(struct pmactr_cursor *cursor, int err, const u8 *data, ktime_t now)
{
	if (cursor->step == STEP_JOB)
		return pmactr_job_answered(cursor, err, data, now);
	if (err == -ECANCELED)
		return err;

	switch (cursor->step) {
	case STEP_LOCATE:
		return pmactr_located(cursor, err, data, now);
	case STEP_PING:
		return pmactr_was_answered(err) ? pmactr_identify(cursor, now) : err;
	case STEP_IDENTIFY:
		err = pmactr_identify_step(&cursor->node->finder, &cursor->query, err, data, now);
		return pmactr_identified(cursor, err, now);
	case STEP_PROBE:
		return err ?: pmactr_probed(cursor, data, now);
	case STEP_RECHECK:
		return pmactr_rechecked(cursor, err, now);
	default:
		return err ?: pmactr_verified(cursor, data, now);
	}
}

/**
 * pmactr_sweep_step() - take the outcome of @cursor->query
 * @cursor: the sweep
 * @err: 0 if there is a reply; -ECANCELED ends the sweep at any point
 * @data: the reply's attribute
 * @now: the time
 *
 * Return: PMACTR_MORE to have @cursor->query sent. Otherwise the sweep has ended,
 * with 0 or with the errno of the node as a whole.
 */
int pmactr_sweep_step(struct pmactr_cursor *cursor, int err, const u8 *data, ktime_t now)
{
	return pmactr_conclude(cursor, pmactr_step(cursor, err, data, now), now);
}

/**
 * pmactr_sweep_is_clearing() - tell whether the next query is part of a clear
 * @cursor: the sweep
 *
 * Return: true if delay or cancellation would make a total a lower bound, or
 * let the node's proof grow stale.
 */
bool pmactr_sweep_is_clearing(const struct pmactr_cursor *cursor)
{
	return cursor->step == STEP_JOB && (cursor->cycle.due || cursor->cycle.cleared);
}

/* Tell whether the next query is the NodeInfo that comes just before a clear. */
bool pmactr_sweep_is_proving(const struct pmactr_cursor *cursor)
{
	return cursor->step == STEP_PROVE;
}
