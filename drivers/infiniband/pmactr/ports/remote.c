// SPDX-License-Identifier: GPL-2.0
/* Runs the sweeps of a watch on its records, under the lock that dumps take. */
#include <linux/random.h>

#include "ports/news.h"
#include "ports/remote.h"
#include "ports/watched.h"

static struct pmactr_watch *to_watch(struct pmactr_sweep *sweep)
{
	return container_of(sweep, struct pmactr_watch, poller.sweep);
}

static void pmactr_watch_event(struct pmactr_watch *watch, u8 num, struct pmactr_event *event)
{
	pmactr_event_init(event, watch->port->dev, watch->port->num);
	event->subject.remote = true;
	event->subject.peer = watch->selection.way == PMACTR_BY_CABLE;
	event->subject.remote_port = num;
	event->subject.node = watch->node;
}

/* An event of the node as a whole names a port only if that is the only one watched. */
static u8 pmactr_only_port(struct pmactr_watch *watch)
{
	unsigned long first = 0, second;

	if (!xa_find(&watch->records, &first, PMACTR_MAX_PORT, XA_PRESENT))
		return PMACTR_NO_PORT;

	second = first;
	return xa_find_after(&watch->records, &second, PMACTR_MAX_PORT, XA_PRESENT) ?
	       PMACTR_NO_PORT : first;
}

static void pmactr_log_node(struct pmactr_watch *watch, u64 old_guid, u16 old_lid)
{
	const struct pmactr_identity *node = &watch->node;
	struct pmactr_port *port = watch->port;
	struct pmactr_event event;

	pmactr_watch_event(watch, pmactr_only_port(watch), &event);
	event.type = PMACTR_EVENT_NODE;
	event.old_guid = old_guid;
	event.old_lid = old_lid;
	pmactr_log_add(&watch->share, port->dev, &event);

	if (watch->selection.way == PMACTR_BY_LID && pmactr_may_log())
		ibdev_warn(port->dev->ibdev,
			   "pmactr: port %u: changed: lid %u is now 0x%016llx, not 0x%016llx\n",
			   port->num, node->lid, node->guid, old_guid);
	if (watch->selection.way == PMACTR_BY_GUID && pmactr_may_log())
		ibdev_info(port->dev->ibdev,
			   "pmactr: port %u: moved: 0x%016llx is now at lid %u, not %u\n",
			   port->num, node->guid, node->lid, old_lid);
}

static int pmactr_remote_bind(struct pmactr_sweep *sweep, const struct pmactr_identity *node)
{
	struct pmactr_watch *watch = to_watch(sweep);
	u64 old_guid = watch->node.nr_ports ? watch->node.guid : 0;
	u16 old_lid = watch->node.lid;
	int err = pmactr_watched_bind(watch, node);

	if (old_guid && watch->node.guid &&
	    (watch->node.guid != old_guid || watch->node.lid != old_lid))
		pmactr_log_node(watch, old_guid, old_lid);
	complete_all(&watch->sized);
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

static void pmactr_remote_report(struct pmactr_sweep *sweep, u8 num, struct pmactr_totals *totals,
				 const struct pmactr_news *news)
{
	struct pmactr_watch *watch = to_watch(sweep);
	struct pmactr_event event;

	pmactr_watch_event(watch, num, &event);
	pmactr_log_news(xa_load(&watch->records, num), totals, watch->port->dev, &event, news);
}

static const struct pmactr_sweep_ops pmactr_remote_sweep_ops = {
	.bind = pmactr_remote_bind,
	.next = pmactr_remote_next,
	.may_clear = pmactr_remote_may_clear,
	.report = pmactr_remote_report,
};

static void pmactr_log_state(struct pmactr_watch *watch, struct pmactr_share **share, u8 num,
			     enum pmactr_event_type type)
{
	struct pmactr_event event;

	pmactr_watch_event(watch, num, &event);
	event.type = type;
	pmactr_log_add(share, watch->port->dev, &event);
}

static void pmactr_remote_finish(struct pmactr_watch *watch)
{
	struct pmactr_record *record;
	enum pmactr_event_type type;
	unsigned long num;

	watch->state = watch->poller.sweep.state;
	if (pmactr_state_is_news(&watch->logged_failing, watch->state, &type))
		pmactr_log_state(watch, &watch->share, pmactr_only_port(watch), type);
	complete_all(&watch->sized);
	if (watch->state != PMACTR_STATE_OK)
		return;

	xa_for_each(&watch->records, num, record) {
		/* A port that watches share is shown under one that works, and best as a peer. */
		if (!record->lister || record->lister->state != PMACTR_STATE_OK ||
		    watch->selection.way == PMACTR_BY_CABLE)
			record->lister = watch;
		record->groups |= watch->selection.groups;
		if (pmactr_state_is_news(&record->logged_failing, record->totals.state, &type))
			pmactr_log_state(watch, &record->share, num, type);
		if (watch->selection.way == PMACTR_BY_CABLE)
			pmactr_port_set_peer(watch->port, &record->totals.tally.link);
	}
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
	poller->sweep.groups = selection->groups;
	poller->sweep.all_wanted = true;

	reinit_completion(&watch->sized);
	pmactr_poller_start(poller);
}
