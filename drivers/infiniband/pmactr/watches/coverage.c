// SPDX-License-Identifier: GPL-2.0
/*
 * Which remote ports a watch covers, and their entries in the table. All of this is
 * called under the local port's watch_lock.
 *
 * Totals belong to a node's GUID, not to a watch. Watches that reach the same node
 * share its entries, and one of them, the lister, shows each to readers.
 */
#include "watches/watch.h"

static DEFINE_SPINLOCK(pmactr_watched_lock);
static unsigned int pmactr_watched;

/* Set @ports to those that a selection stands for on this node. */
void pmactr_covered_ports(const struct pmactr_selection *selection,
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

static void pmactr_let_go(struct pmactr_watch *watch, struct pmactr_entry *entry, bool keep)
{
	if (entry->lister == watch)
		entry->lister = NULL;
	pmactr_entry_put(entry, keep);
}

/* Let go of the entries of all ports that are not in @ports, or of all if that is NULL. */
static void pmactr_prune(struct pmactr_watch *watch, const unsigned long *ports, bool keep)
{
	struct pmactr_entry *entry;
	unsigned long num;

	xa_for_each(&watch->entries, num, entry)
		if (!ports || !test_bit(num, ports))
			pmactr_let_go(watch, xa_erase(&watch->entries, num), keep);
}

/* Hide the watch's groups on its ports. Another watch that reads them shows them again. */
static void pmactr_withdraw_groups(struct pmactr_watch *watch)
{
	struct pmactr_entry *entry;
	unsigned long num;

	xa_for_each(&watch->entries, num, entry)
		entry->groups &= ~watch->selection.groups;
}

/* A watch whose size is not known yet counts as one port. */
static int pmactr_fit(struct pmactr_watch *watch, const unsigned long *ports)
{
	return pmactr_charge(watch, bitmap_weight(ports, PMACTR_PORT_SET_BITS) ?: 1);
}

/**
 * pmactr_coverage_resize() - change what a stopped watch asks for
 * @watch: the watch
 * @selection: the new selection; totals of ports that it leaves out are forgotten
 *
 * Return: 0, or -ENOSPC and nothing has changed.
 */
int pmactr_coverage_resize(struct pmactr_watch *watch, const struct pmactr_selection *selection)
{
	DECLARE_BITMAP(ports, PMACTR_PORT_SET_BITS);
	int err;

	pmactr_covered_ports(selection, &watch->node, ports);
	err = pmactr_fit(watch, ports);
	if (err)
		return err;

	pmactr_withdraw_groups(watch);
	pmactr_prune(watch, ports, false);
	watch->selection = *selection;
	watch->over_limit = false;
	return 0;
}

static struct pmactr_entry *pmactr_get_entry(struct pmactr_watch *watch,
					     const struct pmactr_identity *node, u8 num)
{
	struct pmactr_key key = pmactr_port_key(watch->port);

	pmactr_key_behind(&key, node, num);
	return pmactr_entry_get(&key, watch->port, watch->port->dev->index,
				watch->port->dev->guid);
}

static int pmactr_bind_port(struct pmactr_watch *watch, const struct pmactr_identity *node, u8 num)
{
	struct pmactr_entry *entry, *old = xa_load(&watch->entries, num);
	int err;

	if (old && old->key.guid == node->guid)
		return 0;

	entry = pmactr_get_entry(watch, node, num);
	if (!entry)
		return -ENOMEM;

	err = xa_err(xa_store(&watch->entries, num, entry, GFP_KERNEL));
	if (err) {
		pmactr_entry_put(entry, true);
		return err;
	}

	/* The node was counted by LID and has now given its GUID, or the reverse. */
	if (old) {
		pmactr_record_merge(&entry->record, &old->record);
		pmactr_let_go(watch, old, false);
	}
	return 0;
}

/* Give a watch the entries of the @node that answers now. Return 0, -ENOSPC or -ENOMEM. */
int pmactr_coverage_bind(struct pmactr_watch *watch, const struct pmactr_identity *node)
{
	DECLARE_BITMAP(ports, PMACTR_PORT_SET_BITS);
	unsigned int num;
	bool same_node;
	int err;

	pmactr_covered_ports(&watch->selection, node, ports);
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

/* Give up a stopped watch's entries. With @keep, their records stay for a later watch. */
void pmactr_coverage_release(struct pmactr_watch *watch, bool keep)
{
	pmactr_withdraw_groups(watch);
	pmactr_prune(watch, NULL, keep);
	pmactr_charge(watch, 0);
}
