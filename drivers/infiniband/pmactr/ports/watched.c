// SPDX-License-Identifier: GPL-2.0
/*
 * Which remote ports a watch stands for, and their records. All but
 * pmactr_watched_next() are called under the local port's watch_lock.
 *
 * Totals belong to a node's GUID, not to a watch. Watches that reach the same
 * node share its records, and one of them, the lister, shows each in a dump.
 */
#include "ports/watched.h"

static DEFINE_SPINLOCK(pmactr_watched_lock);
static unsigned int pmactr_watched;

static void pmactr_selected_ports(const struct pmactr_selection *selection,
				  const struct pmactr_identity *node, unsigned long *ports)
{
	bitmap_copy(ports, selection->ports, PMACTR_PORT_SET_BITS);
	if (selection->all)
		bitmap_set(ports, node->first_port, node->nr_ports);
}

static int pmactr_charge(struct pmactr_watch *watch, unsigned int charge)
{
	int err = -ENOSPC;

	spin_lock(&pmactr_watched_lock);
	if (pmactr_watched - watch->charge + charge <= PMACTR_MAX_WATCHED) {
		pmactr_watched += charge - watch->charge;
		watch->charge = charge;
		err = 0;
	}
	spin_unlock(&pmactr_watched_lock);
	return err;
}

/* Let go of the records of all ports but @ports, which may be NULL. */
static void pmactr_prune(struct pmactr_watch *watch, const unsigned long *ports, bool keep)
{
	struct pmactr_record *record;
	unsigned long num;

	xa_for_each(&watch->records, num, record) {
		if (ports && test_bit(num, ports))
			continue;
		if (record->lister == watch)
			record->lister = NULL;
		xa_erase(&watch->records, num);
		pmactr_record_put(record, keep);
	}
}

/* Any other watch that reads them says so again after its next sweep. */
static void pmactr_withdraw_groups(struct pmactr_watch *watch)
{
	struct pmactr_record *record;
	unsigned long num;

	xa_for_each(&watch->records, num, record)
		record->groups &= ~watch->selection.groups;
}

/* A watch whose size is not known yet counts as one port. */
static int pmactr_fit(struct pmactr_watch *watch, const unsigned long *ports)
{
	return pmactr_charge(watch, bitmap_weight(ports, PMACTR_PORT_SET_BITS) ?: 1);
}

/**
 * pmactr_watched_resize() - change what a stopped watch asks for
 * @watch: the watch
 * @selection: the new selection; totals of ports that it leaves out are forgotten
 *
 * Return: 0, or -ENOSPC and nothing has changed.
 */
int pmactr_watched_resize(struct pmactr_watch *watch, const struct pmactr_selection *selection)
{
	DECLARE_BITMAP(ports, PMACTR_PORT_SET_BITS);
	int err;

	pmactr_selected_ports(selection, &watch->node, ports);
	err = pmactr_fit(watch, ports);
	if (err)
		return err;

	pmactr_withdraw_groups(watch);
	pmactr_prune(watch, ports, false);
	watch->selection = *selection;
	watch->over_limit = false;
	return 0;
}

static struct pmactr_record *pmactr_get_record(struct pmactr_watch *watch,
					       const struct pmactr_identity *node, u8 num)
{
	struct pmactr_key key = pmactr_port_key(watch->port);

	key.remote = true;
	key.remote_port = num;
	key.guid = node->guid;
	key.lid = key.guid ? 0 : node->lid;
	return pmactr_record_get(&key, watch->port);
}

static int pmactr_bind_port(struct pmactr_watch *watch, const struct pmactr_identity *node, u8 num)
{
	struct pmactr_record *record, *old = xa_load(&watch->records, num);
	int err;

	if (old && old->key.guid == node->guid)
		return 0;

	record = pmactr_get_record(watch, node, num);
	if (!record)
		return -ENOMEM;

	err = xa_err(xa_store(&watch->records, num, record, GFP_KERNEL));
	if (err) {
		pmactr_record_put(record, true);
		return err;
	}

	/* It was counted by LID and has now given its GUID, or the reverse. */
	if (old) {
		pmactr_totals_merge(&record->totals, &old->totals);
		pmactr_record_put(old, false);
	}
	return 0;
}

/**
 * pmactr_watched_bind() - give a watch the records of the node that answers now
 * @watch: the watch
 * @node: that node
 *
 * Return: 0, -ENOSPC or -ENOMEM.
 */
int pmactr_watched_bind(struct pmactr_watch *watch, const struct pmactr_identity *node)
{
	DECLARE_BITMAP(ports, PMACTR_PORT_SET_BITS);
	unsigned int num;
	bool same_node;
	int err;

	pmactr_selected_ports(&watch->selection, node, ports);
	err = pmactr_fit(watch, ports);
	watch->over_limit = err;
	if (err)
		return err;

	same_node = !watch->node.guid || !node->guid || node->guid == watch->node.guid;
	pmactr_prune(watch, same_node ? ports : NULL, true);
	watch->node = *node;
	for_each_set_bit(num, ports, PMACTR_NO_PORT)
		err = err ?: pmactr_bind_port(watch, node, num);
	return err;
}

/**
 * pmactr_watched_release() - give up all that a stopped watch holds
 * @watch: the watch
 * @keep: remember its totals, for a watch that is added again
 */
void pmactr_watched_release(struct pmactr_watch *watch, bool keep)
{
	pmactr_withdraw_groups(watch);
	pmactr_prune(watch, NULL, keep);
	pmactr_charge(watch, 0);
}

/* Return false if another watch shows this port. */
static bool pmactr_fill_row(struct pmactr_watch *watch, u8 num, struct pmactr_row *row)
{
	struct pmactr_record *record = xa_load(&watch->records, num);
	struct pmactr_snapshot *snapshot = &row->snapshot;

	if (record && record->lister && record->lister != watch)
		return false;

	row->node = watch->node;
	row->peer = watch->selection.way == PMACTR_BY_CABLE;
	row->remote_port = num;
	snapshot->direct = false;
	if (record) {
		record->lister = watch;
		snapshot->tally = record->totals.tally;
		row->history = record->totals.history;
		snapshot->state = pmactr_port_state(watch->state, &record->totals);
	} else {
		pmactr_tally_init(&snapshot->tally, &pmactr_standard_group, watch->added_at);
		row->history.start_time_ms = 0;
		snapshot->state = watch->state;
	}

	pmactr_views_take(&row->views, record ? &record->totals : NULL,
			  watch->selection.groups | (record ? record->groups : 0));

	/* What cannot be read now may have changed. */
	if (watch->state != PMACTR_STATE_OK || !watch->node.guid)
		snapshot->tally.link = (struct pmactr_link){};
	snapshot->age_ms = pmactr_tally_age_ms(&snapshot->tally, ktime_get());
	return true;
}

/* Return false if the reader wants nothing of this watch. */
static bool pmactr_wanted_ports(const struct pmactr_watch *watch,
				const struct pmactr_filter *filter, unsigned long *ports)
{
	if ((filter->peer && watch->selection.way != PMACTR_BY_CABLE) ||
	    (filter->lid && filter->lid != watch->node.lid) ||
	    (filter->guid && filter->guid != watch->node.guid))
		return false;

	pmactr_selected_ports(&watch->selection, &watch->node, ports);
	if (filter->nodes)
		bitmap_zero(ports, PMACTR_PORT_SET_BITS);
	if (bitmap_empty(ports, PMACTR_PORT_SET_BITS))
		__set_bit(PMACTR_NO_PORT, ports);
	else if (!bitmap_empty(filter->ports, PMACTR_PORT_SET_BITS))
		bitmap_and(ports, ports, filter->ports, PMACTR_PORT_SET_BITS);
	return true;
}

/**
 * pmactr_watched_next() - step through the remote ports behind a local one
 * @port: the local port
 * @filter: which of them
 * @pos: where to look from, at first 0; set to the position of the row
 * @row: receives it
 *
 * Return: false if there are no more.
 */
bool pmactr_watched_next(struct pmactr_port *port, const struct pmactr_filter *filter, u32 *pos,
			 struct pmactr_row *row)
{
	DECLARE_BITMAP(ports, PMACTR_PORT_SET_BITS);
	unsigned long slot, first_slot = *pos / PMACTR_PORT_SET_BITS;
	struct pmactr_watch *watch;
	bool found = false;

	mutex_lock(&port->watch_lock);
	xa_for_each_start(&port->watches, slot, watch, first_slot) {
		unsigned int num = slot == first_slot ? *pos % PMACTR_PORT_SET_BITS : 0;

		if (!pmactr_wanted_ports(watch, filter, ports))
			continue;

		for_each_set_bit_from(num, ports, PMACTR_PORT_SET_BITS) {
			found = pmactr_fill_row(watch, num, row);
			if (found) {
				*pos = slot * PMACTR_PORT_SET_BITS + num;
				goto out;
			}
		}
	}
out:
	mutex_unlock(&port->watch_lock);
	return found;
}
