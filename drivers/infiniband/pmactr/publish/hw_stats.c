// SPDX-License-Identifier: GPL-2.0
/*
 * The counters of a companion's port, as rdma_hw_stats.
 *
 * Every optional counter is listed, since only asking for it can tell whether
 * the PMA has it. One that is enabled but absent must not read as zero. ib_core
 * shows no more entries than get_hw_stats() returns, so the list is cut before
 * the first such counter. If that would hide a counter that is present, the list
 * needs another order, and so another registration.
 */
#include "ports/port.h"
#include "publish/hw_stats.h"
#include "publish/publish.h"

#ifndef PMACTR_HAVE_IB_PORT_STATS_H

static void pmactr_list(struct pmactr_hw_stats *list, u64 counters)
{
	unsigned int id;

	for (id = 0; id < PMACTR_ALL_COUNTERS; id++) {
		if (!(counters & BIT_ULL(id)))
			continue;
		if (id >= PMACTR_COUNTERS)
			pmactr_make_optional(&list->descs[list->count]);
		list->descs[list->count].name = pmactr_counters[id].name;
		list->ids[list->count++] = id;
	}
}

static u64 pmactr_present(struct pmactr_port *port)
{
	u64 present = pmactr_row_present(pmactr_port_lock_row(port));

	pmactr_port_unlock_row(port);
	return present;
}

/* Fill a list, which must be all zeros, with the counters that a port has now. */
void pmactr_hw_stats_init(struct pmactr_hw_stats *list, struct pmactr_port *port)
{
	u64 present = pmactr_present(port), late = pmactr_chosen(port) & ~present;
	unsigned long standard = present & PMACTR_STANDARD_SET;

	list->port = port;
	list->standard = standard;
	pmactr_list(list, standard);
	if (standard && COMPAT_OPTIONAL_STATS) {
		pmactr_list(list, ~PMACTR_STANDARD_SET & ~late);
		pmactr_list(list, late);
	}
}

/* Return the number of entries before the first of @counters. */
static unsigned int pmactr_before(const struct pmactr_hw_stats *list, u64 counters)
{
	unsigned int i = 0;

	while (i < list->count && !(counters & BIT_ULL(list->ids[i])))
		i++;
	return i;
}

/* Tell whether the list that is registered will do in place of a new one. */
bool pmactr_hw_stats_serve(const struct pmactr_hw_stats *old, const struct pmactr_hw_stats *new)
{
	u64 chosen, present;
	unsigned int i;

	if (old->standard != new->standard)
		return false;
	if (!old->standard || !COMPAT_OPTIONAL_STATS)
		return true;

	chosen = pmactr_chosen(old->port);
	present = pmactr_present(old->port);
	for (i = pmactr_before(old, chosen & ~present); i < old->count; i++)
		if (chosen & present & BIT_ULL(old->ids[i]))
			return false;
	return chosen == atomic64_read(&old->enabled);
}

/* The old companion is unregistered by now, so the port has every choice made through it. */
struct rdma_hw_stats *pmactr_hw_stats_alloc(struct pmactr_hw_stats *list)
{
	struct rdma_hw_stats *stats;
	unsigned int i;
	u64 enabled;

	if (!list->count)
		return pmactr_alloc_empty_stats();

	/* ib_core need not cache the values, since max_age_ms limits how often they are read. */
	stats = rdma_alloc_hw_stats_struct(list->descs, list->count, 0);
	enabled = pmactr_chosen(list->port);
	atomic64_set(&list->enabled, enabled);
	for (i = hweight_long(list->standard); stats && i < list->count; i++)
		pmactr_show_stat(stats, i, enabled & BIT_ULL(list->ids[i]));
	return stats;
}

/* Return the number of values to show. */
int pmactr_hw_stats_get(const struct pmactr_hw_stats *list, struct rdma_hw_stats *stats)
{
	const struct pmactr_row *row;
	unsigned int i;
	u64 present;

	if (!list->count)
		return stats->num_counters;

	row = pmactr_read_row(list->port);
	present = pmactr_row_present(row);
	for (i = 0; i < list->count; i++)
		stats->value[i] = pmactr_row_total(row, list->ids[i]);
	pmactr_port_unlock_row(list->port);
	return pmactr_before(list, atomic64_read(&list->enabled) & ~present);
}

/*
 * Turn an optional counter on or off. ib_core holds locks here that a new registration would
 * need, so the port's next sweep asks for one if it is needed.
 */
void pmactr_hw_stats_modify(struct pmactr_hw_stats *list, unsigned int index, bool enable)
{
	u64 counter = BIT_ULL(list->ids[index]);

	if (enable)
		atomic64_or(counter, &list->enabled);
	else
		atomic64_andnot(counter, &list->enabled);
	pmactr_choose(list->port, counter, enable);
}

#endif
