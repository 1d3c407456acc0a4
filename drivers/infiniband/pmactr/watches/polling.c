// SPDX-License-Identifier: GPL-2.0
/* Runs the sweeps of a watch, under the lock that its readers take, and logs what they find. */
#include <linux/random.h>

#include "ports/log.h"
#include "watches/watch.h"

static struct pmactr_watch *to_watch(struct pmactr_node *node)
{
	return container_of(node, struct pmactr_watch, poller.node);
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

	if (!xa_find(&watch->entries, &first, PMACTR_MAX_PORT, XA_PRESENT))
		return PMACTR_NO_PORT;

	second = first;
	return xa_find_after(&watch->entries, &second, PMACTR_MAX_PORT, XA_PRESENT) ?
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

static int pmactr_remote_bind(struct pmactr_node *node, const struct pmactr_identity *found)
{
	struct pmactr_watch *watch = to_watch(node);
	u64 old_guid = watch->node.nr_ports ? watch->node.guid : 0;
	u16 old_lid = watch->node.lid;
	int err = pmactr_coverage_bind(watch, found);

	if (old_guid && watch->node.guid &&
	    (watch->node.guid != old_guid || watch->node.lid != old_lid))
		pmactr_log_node(watch, old_guid, old_lid);
	complete_all(&watch->sized);
	return err;
}

static struct pmactr_record *pmactr_remote_next(struct pmactr_node *node, unsigned long *num)
{
	struct pmactr_entry *entry;

	entry = xa_find(&to_watch(node)->entries, num, PMACTR_MAX_PORT, XA_PRESENT);
	return entry ? &entry->record : NULL;
}

static bool pmactr_remote_may_clear(struct pmactr_node *node, u8 num)
{
	const struct pmactr_selection *selection = &to_watch(node)->selection;

	return test_bit(num, selection->ports) ? test_bit(num, selection->clear) :
						 selection->clear_all;
}

static void pmactr_remote_report(struct pmactr_node *node, u8 num, const struct pmactr_tally *old,
				 struct pmactr_tally *new, const struct pmactr_news *news)
{
	struct pmactr_watch *watch = to_watch(node);
	struct pmactr_entry *entry = xa_load(&watch->entries, num);
	struct pmactr_event event;

	pmactr_watch_event(watch, num, &event);
	pmactr_log_news(&entry->share, watch->port->dev, &event, old, new, news);
}

static const struct pmactr_node_ops pmactr_remote_node_ops = {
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
	struct pmactr_entry *entry;
	enum pmactr_event_type type;
	unsigned long num;

	WRITE_ONCE(watch->state, watch->poller.node.state);
	if (pmactr_state_is_news(&watch->logged_failing, watch->state, &type))
		pmactr_log_state(watch, &watch->share, pmactr_only_port(watch), type);
	complete_all(&watch->sized);
	if (watch->state != PMACTR_STATE_OK)
		return;

	xa_for_each(&watch->entries, num, entry) {
		/* A shared port is shown by a watch that works, and by a peer watch if possible. */
		if (!entry->lister || entry->lister->state != PMACTR_STATE_OK ||
		    watch->selection.way == PMACTR_BY_CABLE)
			entry->lister = watch;
		entry->groups |= watch->selection.groups;
		if (pmactr_state_is_news(&entry->logged_failing, entry->record.state, &type))
			pmactr_log_state(watch, &entry->share, num, type);
		if (watch->selection.way == PMACTR_BY_CABLE)
			pmactr_port_set_peer(watch->port, entry);
	}
}

static int pmactr_remote_begin(struct pmactr_poller *poller, bool event, ktime_t now)
{
	struct pmactr_node *node = &poller->node;
	struct pmactr_watch *watch = to_watch(node);
	int ret = pmactr_agent_lid(poller->agent);

	mutex_lock(&watch->port->watch_lock);
	if (event)
		pmactr_node_event(node, now);

	if (ret < 0)
		ret = pmactr_node_skip(node, ret, now);
	else if (pmactr_node_due(node) <= now)
		ret = pmactr_sweep_begin(&poller->cursor, node, now);
	else
		ret = -ECANCELED;
	if (ret != PMACTR_MORE)
		pmactr_remote_finish(watch);
	mutex_unlock(&watch->port->watch_lock);
	return ret;
}

static int pmactr_remote_step(struct pmactr_poller *poller, int err, const u8 *data, ktime_t now)
{
	struct pmactr_watch *watch = to_watch(&poller->node);
	int ret;

	mutex_lock(&watch->port->watch_lock);
	ret = pmactr_sweep_step(&poller->cursor, err, data, now);
	if (ret != PMACTR_MORE)
		pmactr_remote_finish(watch);
	mutex_unlock(&watch->port->watch_lock);
	return ret;
}

static const struct pmactr_poller_ops pmactr_remote_ops = {
	.begin = pmactr_remote_begin,
	.step = pmactr_remote_step,
};

/* Give a watch its poller, stopped. The watch's local port and node must be set. */
void pmactr_polling_init(struct pmactr_watch *watch)
{
	struct pmactr_poller *poller = &watch->poller;
	struct pmactr_finder *finder = &poller->node.finder;

	finder->way = watch->selection.way;
	finder->exit_port = watch->port->num;
	finder->wanted = watch->selection.guid;

	poller->ops = &pmactr_remote_ops;
	poller->node.ops = &pmactr_remote_node_ops;
	poller->node.phase = get_random_u32();
	poller->agent = &watch->port->agent;
	poller->stats = &watch->port->stats;
	poller->windows = watch->port->windows;
	pmactr_poller_init(poller);
}

/*
 * Start the poller of a stopped watch, with its present selection. It sweeps at once, and looks
 * for the node at @lid unless that is 0.
 */
void pmactr_polling_start(struct pmactr_watch *watch, u16 lid)
{
	const struct pmactr_selection *selection = &watch->selection;
	struct pmactr_poller *poller = &watch->poller;
	struct pmactr_finder *finder = &poller->node.finder;

	/* For a GUID, the LID is only a hint. Keep the LID at which the node already answers. */
	if (lid && poller->node.state != PMACTR_STATE_OK)
		finder->found.lid = lid;
	finder->may_be_anonymous = selection->way == PMACTR_BY_LID &&
				   !bitmap_empty(selection->ports, PMACTR_PORT_SET_BITS);
	poller->interval_ms = selection->interval_ms;
	poller->exchange.sl = selection->sl;
	poller->node.groups = BIT(PMACTR_STANDARD) | selection->groups;
	pmactr_node_refresh(&poller->node);

	reinit_completion(&watch->sized);
	pmactr_worker_start(&poller->worker);
}
