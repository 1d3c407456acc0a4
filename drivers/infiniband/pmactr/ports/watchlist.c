// SPDX-License-Identifier: GPL-2.0
/* The watch list of a local port. A watch is changed by stopping and restarting its poller. */
#include "ports/remote.h"
#include "ports/watched.h"
#include "ports/watchlist.h"

#define SIZING_MS	50

/* Serializes changes. Pollers and dumps never take it. */
static DEFINE_MUTEX(pmactr_change_lock);

static void pmactr_watch_free(struct pmactr_watch *watch, bool keep_totals)
{
	struct pmactr_port *port = watch->port;

	mutex_lock(&port->watch_lock);
	xa_erase(&port->watches, watch->selection.lid);
	pmactr_watched_release(watch, keep_totals);
	mutex_unlock(&port->watch_lock);
	kfree(watch);
}

static struct pmactr_watch *pmactr_watch_alloc(struct pmactr_port *port, u16 lid)
{
	struct pmactr_watch *watch = kzalloc(sizeof(*watch), GFP_KERNEL);

	if (!watch)
		return NULL;

	watch->port = port;
	watch->added_at = ktime_get();
	watch->selection.lid = lid;
	watch->node.lid = lid;
	init_completion(&watch->sized);
	xa_init(&watch->records);
	pmactr_remote_init(watch);

	if (xa_reserve(&port->watches, lid, GFP_KERNEL)) {
		kfree(watch);
		return NULL;
	}
	return watch;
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
	err = pmactr_watched_resize(watch, selection);
	if (!err)
		xa_store(&port->watches, selection->lid, watch, GFP_KERNEL);
	mutex_unlock(&port->watch_lock);

	if (pmactr_is_empty(&watch->selection)) {
		pmactr_watch_free(watch, false);
	} else {
		reinit_completion(&watch->sized);
		pmactr_poller_start(&watch->poller);
	}
	return err;
}

/* Only NodeInfo tells how many ports "all" is. If the node is prompt, refuse an excess now. */
static bool pmactr_exceeds_limit(struct pmactr_watch *watch)
{
	bool over_limit;

	wait_for_completion_timeout(&watch->sized, msecs_to_jiffies(SIZING_MS));
	mutex_lock(&watch->port->watch_lock);
	over_limit = watch->over_limit;
	mutex_unlock(&watch->port->watch_lock);
	return over_limit;
}

static int pmactr_extend(struct pmactr_watch *watch, const struct pmactr_selection *more)
{
	struct pmactr_selection old = watch->selection, new = old;
	int err;

	if (more->all) {
		new.all = true;
		new.clear_all = more->clear_all;
	}
	bitmap_or(new.ports, old.ports, more->ports, PMACTR_PORT_SET_BITS);
	bitmap_replace(new.clear, old.clear, more->clear, more->ports, PMACTR_PORT_SET_BITS);

	err = pmactr_select(watch, &new);
	if (err || !more->all || more->lid == PMACTR_PEER || !pmactr_exceeds_limit(watch))
		return err;

	pmactr_poller_stop(&watch->poller);
	pmactr_select(watch, &old);
	return -ENOSPC;
}

/**
 * pmactr_watch_add() - watch more remote ports
 * @port: a local port that has an agent
 * @more: which; a port that is already watched takes the new "clear" setting
 *
 * Return: 0, -ENOSPC or -ENOMEM.
 */
int pmactr_watch_add(struct pmactr_port *port, const struct pmactr_selection *more)
{
	struct pmactr_watch *watch;
	int err;

	mutex_lock(&pmactr_change_lock);
	watch = xa_load(&port->watches, more->lid);
	if (watch)
		pmactr_poller_stop(&watch->poller);
	else
		watch = pmactr_watch_alloc(port, more->lid);
	err = watch ? pmactr_extend(watch, more) : -ENOMEM;
	mutex_unlock(&pmactr_change_lock);
	return err;
}

/* Return false, and leave @selection as it was, unless all of @ports are watched. */
static bool pmactr_subtract(struct pmactr_selection *selection, const struct pmactr_identity *node,
			    const unsigned long *ports)
{
	struct pmactr_selection new = *selection;
	unsigned int num;

	/* What is left of "all" is a list of numbers. */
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
 * pmactr_watch_del() - stop watching remote ports, and forget their totals
 * @port: the local port
 * @fewer: which
 *
 * Return: 0, or -ENOENT if any of them is not watched.
 */
int pmactr_watch_del(struct pmactr_port *port, const struct pmactr_selection *fewer)
{
	struct pmactr_selection rest = { .lid = fewer->lid };
	struct pmactr_watch *watch;
	bool found = false;

	mutex_lock(&pmactr_change_lock);
	watch = xa_load(&port->watches, fewer->lid);
	if (watch) {
		pmactr_poller_stop(&watch->poller);
		if (!fewer->all)
			rest = watch->selection;
		found = fewer->all || pmactr_subtract(&rest, &watch->node, fewer->ports);
		pmactr_select(watch, &rest);
	}
	mutex_unlock(&pmactr_change_lock);
	return found ? 0 : -ENOENT;
}

/**
 * pmactr_watch_flush() - drop all watches, but remember their totals
 * @port: a port that netlink can no longer reach
 * @deadline: as for pmactr_worker_stop()
 */
void pmactr_watch_flush(struct pmactr_port *port, unsigned long deadline)
{
	struct pmactr_watch *watch;
	unsigned long lid;

	xa_for_each(&port->watches, lid, watch) {
		pmactr_worker_stop(&watch->poller.worker, deadline);
		pmactr_watch_free(watch, true);
	}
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
	unsigned long lid = *pos;

	mutex_lock(&port->watch_lock);
	watch = xa_find(&port->watches, &lid, PMACTR_MAX_LID, XA_PRESENT);
	if (watch) {
		*pos = lid;
		*selection = watch->selection;
		*state = watch->state;
	}
	mutex_unlock(&port->watch_lock);
	return watch;
}
