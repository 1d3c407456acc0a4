// SPDX-License-Identifier: GPL-2.0
/* The watch list of a local port. A watch is changed by stopping and restarting its poller. */
#include <linux/hashtable.h>

#include "watches/watch.h"

#define SIZING_MS	50

/* Whoever adds, changes or drops a watch holds this. Pollers and readers never take it. */
static DEFINE_MUTEX(pmactr_change_lock);

/* Watches by GUID take the slots above the LIDs, and are found here, under that lock. */
#define GUID_SLOTS	XA_LIMIT(PMACTR_MAX_LID + 1, U32_MAX)
static DEFINE_HASHTABLE(pmactr_guid_watches, 10);

static struct pmactr_watch *pmactr_watch_find(struct pmactr_port *port,
					      const struct pmactr_selection *node)
{
	struct pmactr_watch *watch;

	if (node->way != PMACTR_BY_GUID)
		return xa_load(&port->watches, node->lid);

	hash_for_each_possible(pmactr_guid_watches, watch, by_guid, node->guid)
		if (watch->port == port && watch->selection.guid == node->guid)
			return watch;
	return NULL;
}

static void pmactr_watch_free(struct pmactr_watch *watch, bool keep_totals)
{
	struct pmactr_port *port = watch->port;

	mutex_lock(&port->watch_lock);
	xa_erase(&port->watches, watch->slot);
	pmactr_coverage_release(watch, keep_totals);
	mutex_unlock(&port->watch_lock);

	pmactr_log_disown(&watch->share);
	if (watch->selection.way == PMACTR_BY_CABLE)
		pmactr_port_set_peer(port, NULL);
	hash_del(&watch->by_guid);
	kfree(watch);
}

/* The slot is only reserved, so readers do not see the watch yet. */
static int pmactr_take_slot(struct pmactr_watch *watch)
{
	struct xarray *watches = &watch->port->watches;
	int err;

	watch->slot = watch->selection.lid;
	if (watch->selection.way != PMACTR_BY_GUID)
		return xa_reserve(watches, watch->slot, GFP_KERNEL);

	err = xa_alloc(watches, &watch->slot, NULL, GUID_SLOTS, GFP_KERNEL);
	if (!err)
		hash_add(pmactr_guid_watches, &watch->by_guid, watch->selection.guid);
	return err;
}

/* Return a new, stopped watch of that node, which has no ports yet. */
static struct pmactr_watch *pmactr_watch_alloc(struct pmactr_port *port,
					       const struct pmactr_selection *node)
{
	struct pmactr_watch *watch = kzalloc(sizeof(*watch), GFP_KERNEL);

	if (!watch)
		return NULL;

	watch->port = port;
	watch->added_at = ktime_get();
	watch->selection.way = node->way;
	watch->selection.guid = node->guid;
	watch->selection.lid = node->lid;
	watch->node.guid = node->guid;
	watch->node.lid = node->lid;
	init_completion(&watch->sized);
	xa_init(&watch->entries);
	pmactr_polling_init(watch);
	if (!pmactr_take_slot(watch))
		return watch;

	kfree(watch);
	return NULL;
}

static bool pmactr_is_empty(const struct pmactr_selection *selection)
{
	return !selection->all && bitmap_empty(selection->ports, PMACTR_PORT_SET_BITS);
}

/* Give a stopped watch a selection, if that fits. Then run it, or free it if it is empty. */
static int pmactr_select(struct pmactr_watch *watch, const struct pmactr_selection *selection)
{
	struct pmactr_port *port = watch->port;
	int err;

	mutex_lock(&port->watch_lock);
	err = pmactr_coverage_resize(watch, selection);
	if (!err)
		xa_store(&port->watches, watch->slot, watch, GFP_KERNEL);
	mutex_unlock(&port->watch_lock);

	if (pmactr_is_empty(&watch->selection))
		pmactr_watch_free(watch, false);
	else
		pmactr_polling_start(watch, watch->selection.lid);
	return err;
}

/*
 * Only the node can tell how many ports "all" stands for. Wait a moment for its answer, so that the
 * request itself can be refused if they are too many.
 */
static bool pmactr_exceeds_limit(struct pmactr_watch *watch)
{
	bool over_limit;

	wait_for_completion_timeout(&watch->sized, msecs_to_jiffies(SIZING_MS));
	mutex_lock(&watch->port->watch_lock);
	over_limit = watch->over_limit;
	mutex_unlock(&watch->port->watch_lock);
	return over_limit;
}

/* Give @watch the selection @new. If @watch is NULL, create a watch for it. */
static int pmactr_change(struct pmactr_port *port, struct pmactr_watch *watch,
			 const struct pmactr_selection *new)
{
	struct pmactr_selection old;
	int err;

	if (watch)
		pmactr_poller_stop(&watch->poller);
	else
		watch = pmactr_watch_alloc(port, new);
	if (!watch)
		return -ENOMEM;

	old = watch->selection;
	err = pmactr_select(watch, new);
	if (err || !new->all || new->way == PMACTR_BY_CABLE || !pmactr_exceeds_limit(watch))
		return err;

	pmactr_poller_stop(&watch->poller);
	pmactr_select(watch, &old);
	return -ENOSPC;
}

static void pmactr_extend(struct pmactr_selection *selection, const struct pmactr_selection *more)
{
	selection->lid = more->lid ?: selection->lid;
	selection->interval_ms = more->interval_ms ?: selection->interval_ms;
	selection->groups |= more->groups;
	if (more->sl >= 0)
		selection->sl = more->sl;
	if (more->all) {
		selection->all = true;
		selection->clear_all = more->clear_all;
	}
	bitmap_or(selection->ports, selection->ports, more->ports, PMACTR_PORT_SET_BITS);
	bitmap_andnot(selection->clear, selection->clear, more->ports, PMACTR_PORT_SET_BITS);
	bitmap_or(selection->clear, selection->clear, more->clear, PMACTR_PORT_SET_BITS);
}

/**
 * pmactr_watch_add() - watch more remote ports
 * @port: a local port that has an agent
 * @more: the ports to add; one that is already watched takes the new "clear" setting
 *
 * Return: 0, -ENOSPC or -ENOMEM.
 */
int pmactr_watch_add(struct pmactr_port *port, const struct pmactr_selection *more)
{
	struct pmactr_selection new = { .way = more->way, .guid = more->guid };
	struct pmactr_watch *watch;
	int err;

	mutex_lock(&pmactr_change_lock);
	watch = pmactr_watch_find(port, more);
	if (watch)
		new = watch->selection;
	pmactr_extend(&new, more);
	err = pmactr_change(port, watch, &new);
	mutex_unlock(&pmactr_change_lock);
	return err;
}

static bool pmactr_is_same(const struct pmactr_selection *a, const struct pmactr_selection *b)
{
	return a->lid == b->lid && a->interval_ms == b->interval_ms && a->sl == b->sl &&
	       a->groups == b->groups && a->all == b->all && a->clear_all == b->clear_all &&
	       bitmap_equal(a->ports, b->ports, PMACTR_PORT_SET_BITS) &&
	       bitmap_equal(a->clear, b->clear, PMACTR_PORT_SET_BITS);
}

/**
 * pmactr_watch_set() - watch just these ports of a node, in just this way
 * @port: a local port that has an agent
 * @selection: one that is not empty
 *
 * A watch that has this selection is left alone, but tries again at once if it is failing.
 *
 * Return: 0, -ENOSPC or -ENOMEM.
 */
int pmactr_watch_set(struct pmactr_port *port, const struct pmactr_selection *selection)
{
	struct pmactr_watch *watch;
	int err = 0;

	mutex_lock(&pmactr_change_lock);
	watch = pmactr_watch_find(port, selection);
	if (!watch || !pmactr_is_same(&watch->selection, selection))
		err = pmactr_change(port, watch, selection);
	else if (READ_ONCE(watch->state) == PMACTR_STATE_FAILING)
		pmactr_worker_signal(&watch->poller.worker, PMACTR_SIGNAL_EVENT);
	mutex_unlock(&pmactr_change_lock);
	return err;
}

/* Return false, and leave @selection as it was, unless all of @ports are watched. */
static bool pmactr_subtract(struct pmactr_selection *selection, const struct pmactr_identity *node,
			    const unsigned long *ports)
{
	struct pmactr_selection new = *selection;
	unsigned int num;

	/* Turn "all" into a list of numbers, so that single ports can be taken out. */
	if (new.all && node->nr_ports) {
		for (num = node->first_port; num < node->first_port + node->nr_ports; num++)
			if (!__test_and_set_bit(num, new.ports))
				__assign_bit(num, new.clear, new.clear_all);
		new.all = false;
		new.clear_all = false;
	}
	if (!bitmap_subset(ports, new.ports, PMACTR_PORT_SET_BITS))
		return false;

	bitmap_andnot(new.ports, new.ports, ports, PMACTR_PORT_SET_BITS);
	bitmap_andnot(new.clear, new.clear, ports, PMACTR_PORT_SET_BITS);
	*selection = new;
	return true;
}

/**
 * pmactr_watch_del() - stop watching remote ports
 * @port: the local port
 * @fewer: the ports to stop watching
 * @keep: if that is the whole watch, do not forget its totals
 *
 * Return: 0, or -ENOENT if any of them is not watched.
 */
int pmactr_watch_del(struct pmactr_port *port, const struct pmactr_selection *fewer, bool keep)
{
	struct pmactr_selection rest;
	struct pmactr_watch *watch;
	bool found;

	mutex_lock(&pmactr_change_lock);
	watch = pmactr_watch_find(port, fewer);
	found = watch;
	if (watch)
		pmactr_poller_stop(&watch->poller);

	if (watch && fewer->all) {
		pmactr_watch_free(watch, keep);
	} else if (watch) {
		rest = watch->selection;
		found = pmactr_subtract(&rest, &watch->node, fewer->ports);
		pmactr_select(watch, &rest);
	}
	mutex_unlock(&pmactr_change_lock);
	return found ? 0 : -ENOENT;
}

static void pmactr_park_watch(const struct pmactr_watch *watch)
{
	struct pmactr_parked parked = {
		.key = pmactr_port_key(watch->port),
		.selection = watch->selection,
		.node = watch->node,
		.port_guid = watch->poller.node.finder.port_guid,
		.bound = !xa_empty(&watch->entries),
		.logged_failing = watch->logged_failing,
	};

	/* A device that has no ID could not be told from another. */
	if (parked.key.adapter[0] && pmactr_park(&parked))
		ibdev_warn(watch->port->dev->ibdev, "pmactr: no room to keep a watch\n");
}

static void pmactr_drop_all(struct pmactr_port *port, unsigned long deadline, bool park)
{
	struct pmactr_watch *watch;
	unsigned long slot;

	mutex_lock(&pmactr_change_lock);
	xa_for_each(&port->watches, slot, watch)
		pmactr_worker_signal(&watch->poller.worker, PMACTR_SIGNAL_STOP);
	xa_for_each(&port->watches, slot, watch) {
		pmactr_worker_stop(&watch->poller.worker, deadline);
		if (park)
			pmactr_park_watch(watch);
		pmactr_watch_free(watch, park);
	}
	mutex_unlock(&pmactr_change_lock);
}

/* Drop all watches of a port, and their records. */
void pmactr_watch_flush(struct pmactr_port *port, unsigned long deadline)
{
	pmactr_drop_all(port, deadline, false);
}

/* Stop all watches of a port, and keep them and their records until the port starts again. */
void pmactr_watch_park(struct pmactr_port *port, unsigned long deadline)
{
	pmactr_drop_all(port, deadline, true);
}

/* Give a resumed watch the entries of its last node, so that totals show before a sweep. */
static void pmactr_rebind(struct pmactr_watch *watch, const struct pmactr_identity *node)
{
	struct pmactr_entry *entry;
	unsigned long num;

	if (pmactr_coverage_bind(watch, node))
		return;

	watch->poller.node.finder.found = *node;
	watch->poller.node.bound_guid = node->guid;
	if (watch->selection.way == PMACTR_BY_CABLE)
		xa_for_each(&watch->entries, num, entry)
			pmactr_port_set_peer(watch->port, entry);
}

static int pmactr_unpark_watch(const struct pmactr_parked *parked, void *data)
{
	struct pmactr_port *port = data;
	struct pmactr_watch *watch;
	int err;

	if (!port->agent.gsi || pmactr_watch_find(port, &parked->selection))
		return 0;

	watch = pmactr_watch_alloc(port, &parked->selection);
	if (!watch)
		return -ENOMEM;

	watch->logged_failing = parked->logged_failing;
	watch->poller.node.finder.port_guid = parked->port_guid;
	mutex_lock(&port->watch_lock);
	err = pmactr_coverage_resize(watch, &parked->selection);
	if (!err && parked->bound)
		pmactr_rebind(watch, &parked->node);
	if (!err)
		xa_store(&port->watches, watch->slot, watch, GFP_KERNEL);
	mutex_unlock(&port->watch_lock);

	if (err)
		pmactr_watch_free(watch, true);
	else
		pmactr_polling_start(watch, watch->node.lid);
	return err;
}

/* Give a port that has just started the watches that were waiting for it. */
void pmactr_watch_unpark(struct pmactr_port *port)
{
	struct pmactr_key key = pmactr_port_key(port);

	mutex_lock(&pmactr_change_lock);
	if (pmactr_unpark(&key, pmactr_unpark_watch, port))
		ibdev_warn(port->dev->ibdev, "pmactr: no room to resume a watch\n");
	mutex_unlock(&pmactr_change_lock);
}

/**
 * pmactr_watch_next() - step through the watch list
 * @port: the local port
 * @pos: where to look from, at first 0; set to the position of the watch
 * @selection: receives what it asks for
 * @state: receives how its node is doing
 *
 * Return: false if there are no more.
 */
bool pmactr_watch_next(struct pmactr_port *port, u32 *pos, struct pmactr_selection *selection,
		       enum pmactr_state *state)
{
	struct pmactr_watch *watch;
	unsigned long slot = *pos;

	mutex_lock(&port->watch_lock);
	watch = xa_find(&port->watches, &slot, ULONG_MAX, XA_PRESENT);
	if (watch) {
		*pos = slot;
		*selection = watch->selection;
		*state = watch->state;
	}
	mutex_unlock(&port->watch_lock);
	return watch;
}
