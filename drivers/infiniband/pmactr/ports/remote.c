// SPDX-License-Identifier: GPL-2.0
/* Runs the sweeps of a watch on its records, under the lock that dumps take. */
#include <linux/random.h>

#include "ports/remote.h"
#include "ports/watched.h"

static struct pmactr_watch *to_watch(struct pmactr_sweep *sweep)
{
	return container_of(sweep, struct pmactr_watch, poller.sweep);
}

static int pmactr_remote_bind(struct pmactr_sweep *sweep, const struct pmactr_identity *node)
{
	int err = pmactr_watched_bind(to_watch(sweep), node);

	complete_all(&to_watch(sweep)->sized);
	return err;
}

static struct pmactr_totals *pmactr_remote_next(struct pmactr_sweep *sweep, unsigned long *num)
{
	struct pmactr_record *record;

	record = xa_find(&to_watch(sweep)->records, num, PMACTR_MAX_PORT, XA_PRESENT);
	return record ? &record->totals : NULL;
}

static bool pmactr_remote_may_clear(struct pmactr_sweep *sweep, u8 num)
{
	const struct pmactr_selection *selection = &to_watch(sweep)->selection;

	return test_bit(num, selection->ports) ? test_bit(num, selection->clear) :
						 selection->clear_all;
}

static const struct pmactr_sweep_ops pmactr_remote_sweep_ops = {
	.bind = pmactr_remote_bind,
	.next = pmactr_remote_next,
	.may_clear = pmactr_remote_may_clear,
};

static void pmactr_remote_finish(struct pmactr_watch *watch)
{
	watch->state = watch->poller.sweep.state;
	if (watch->state == PMACTR_STATE_OK)
		pmactr_watched_claim(watch);
	complete_all(&watch->sized);
}

static int pmactr_remote_begin(struct pmactr_poller *poller, bool event, ktime_t now)
{
	struct pmactr_sweep *sweep = &poller->sweep;
	struct pmactr_watch *watch = to_watch(sweep);
	int ret = pmactr_agent_lid(poller->agent);

	mutex_lock(&watch->port->watch_lock);
	if (event)
		pmactr_sweep_event(sweep);

	if (ret < 0)
		ret = pmactr_sweep_skip(sweep, ret, now);
	else
		ret = pmactr_sweep_due(sweep) <= now ? pmactr_sweep_begin(sweep, now) : -ECANCELED;
	if (ret != PMACTR_MORE)
		pmactr_remote_finish(watch);
	mutex_unlock(&watch->port->watch_lock);
	return ret;
}

static int pmactr_remote_step(struct pmactr_poller *poller, int err, const u8 *data, ktime_t now)
{
	struct pmactr_watch *watch = to_watch(&poller->sweep);
	int ret;

	mutex_lock(&watch->port->watch_lock);
	ret = pmactr_sweep_step(&poller->sweep, err, data, now);
	if (ret != PMACTR_MORE)
		pmactr_remote_finish(watch);
	mutex_unlock(&watch->port->watch_lock);
	return ret;
}

static const struct pmactr_poller_ops pmactr_remote_ops = {
	.begin = pmactr_remote_begin,
	.step = pmactr_remote_step,
};

/**
 * pmactr_remote_init() - give a watch its poller, stopped
 * @watch: one that knows its local port and its node
 */
void pmactr_remote_init(struct pmactr_watch *watch)
{
	struct pmactr_poller *poller = &watch->poller;
	struct pmactr_finder *finder = &poller->sweep.finder;

	finder->way = watch->selection.way;
	finder->exit_port = watch->port->num;
	finder->wanted = watch->selection.guid;

	poller->ops = &pmactr_remote_ops;
	poller->sweep.ops = &pmactr_remote_sweep_ops;
	poller->sweep.phase = get_random_u32();
	poller->agent = &watch->port->agent;
	poller->stats = &watch->port->stats;
	poller->windows = watch->port->windows;
	pmactr_poller_init(poller);
}

/**
 * pmactr_remote_start() - sweep as the selection now says, beginning at once
 * @watch: a stopped one
 */
void pmactr_remote_start(struct pmactr_watch *watch)
{
	const struct pmactr_selection *selection = &watch->selection;
	struct pmactr_poller *poller = &watch->poller;
	struct pmactr_finder *finder = &poller->sweep.finder;

	/* A hint is of no use while the node answers. */
	if (selection->lid && poller->sweep.state != PMACTR_STATE_OK)
		finder->node.lid = selection->lid;
	finder->may_be_anonymous = selection->way == PMACTR_BY_LID &&
				   !bitmap_empty(selection->ports, PMACTR_PORT_SET_BITS);
	poller->interval_ms = selection->interval_ms;
	poller->exchange.sl = selection->sl;
	poller->sweep.all_wanted = true;

	reinit_completion(&watch->sized);
	pmactr_poller_start(poller);
}
