// SPDX-License-Identifier: GPL-2.0
/* Shows readers the remote ports behind a local port. */
#include "watches/watch.h"

/* Return false if another watch shows this port. */
static bool pmactr_watched_row(struct pmactr_watch *watch, u8 num, struct pmactr_row *row)
{
	struct pmactr_entry *entry = xa_load(&watch->entries, num);

	if (entry && entry->lister && entry->lister != watch)
		return false;

	*row = (struct pmactr_row) {
		.state = watch->state,
		.oldest = watch->added_at,
		.groups = BIT(PMACTR_STANDARD) | watch->selection.groups,
		.node = &watch->node,
		.peer = watch->selection.way == PMACTR_BY_CABLE,
		.remote_port = num,
	};
	if (entry) {
		entry->lister = watch;
		pmactr_row_fill(row, &entry->record, watch->state, row->groups | entry->groups);
	}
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

	pmactr_covered_ports(&watch->selection, &watch->node, ports);
	if (filter->nodes)
		bitmap_zero(ports, PMACTR_PORT_SET_BITS);
	if (bitmap_empty(ports, PMACTR_PORT_SET_BITS))
		__set_bit(PMACTR_NO_PORT, ports);
	else if (!bitmap_empty(filter->ports, PMACTR_PORT_SET_BITS))
		bitmap_and(ports, ports, filter->ports, PMACTR_PORT_SET_BITS);
	return true;
}

/**
 * pmactr_watched_rows() - pass on the rows of the remote ports behind a local one
 * @port: the local port
 * @filter: the remote ports that the reader wants
 * @pos: where to start, at first 0; set to the position of a row that @fn refuses
 * @fn: takes each row, which is valid only during that call
 * @data: for @fn
 *
 * Return: what @fn last returned.
 */
int pmactr_watched_rows(struct pmactr_port *port, const struct pmactr_filter *filter, u32 *pos,
			pmactr_row_fn *fn, void *data)
{
	DECLARE_BITMAP(ports, PMACTR_PORT_SET_BITS);
	unsigned long slot, first_slot = *pos / PMACTR_PORT_SET_BITS;
	struct pmactr_watch *watch;
	struct pmactr_row row;
	int err = 0;

	mutex_lock(&port->watch_lock);
	xa_for_each_start(&port->watches, slot, watch, first_slot) {
		unsigned int num = slot == first_slot ? *pos % PMACTR_PORT_SET_BITS : 0;

		if (!pmactr_wanted_ports(watch, filter, ports))
			continue;

		for_each_set_bit_from(num, ports, PMACTR_PORT_SET_BITS) {
			err = pmactr_watched_row(watch, num, &row) ? fn(port, &row, data) : 0;
			if (err) {
				*pos = slot * PMACTR_PORT_SET_BITS + num;
				goto out;
			}
		}
	}
out:
	mutex_unlock(&port->watch_lock);
	return err;
}
