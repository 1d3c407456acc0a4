// SPDX-License-Identifier: GPL-2.0
/*
 * The totals on the adapter's own port: as statistics beside the driver's, and behind those
 * files of counters/ that would otherwise show pmactr's own clears.
 */
#include "params.h"
#include "publish/provider.h"
#include "publish/publish.h"

/* Some drivers have a counter of their own with the same name, hence the prefix. */
static char pmactr_stat_names[PMACTR_ALL_COUNTERS][40];

static void pmactr_update_stats(struct ib_port_stats *ps)
{
	struct pmactr_provider *provider = container_of(ps, struct pmactr_provider, stats);
	const struct pmactr_row *row = pmactr_read_row(provider->port);
	u64 present = pmactr_row_present(row);
	int i;

	for (i = 0; i < ps->stats->num_counters; i++) {
		ps->stats->value[i] = pmactr_row_total(row, provider->ids[i]);
		pmactr_show_stat(ps->stats, i, present & BIT_ULL(provider->ids[i]));
	}
	pmactr_port_unlock_row(provider->port);
}

/* Every optional counter is listed too, and is hidden while the port does not have it. */
static int pmactr_register_stats(struct pmactr_provider *provider)
{
	struct pmactr_port *port = provider->port;
	unsigned int id, count = 0;
	int err;

	for (id = 0; id < PMACTR_ALL_COUNTERS; id++) {
		if (id < PMACTR_COUNTERS ? !(provider->present & BIT(id)) : !COMPAT_OPTIONAL_STATS)
			continue;

		provider->descs[count] = (struct rdma_stat_desc){ pmactr_stat_names[id] };
		if (id >= PMACTR_COUNTERS)
			pmactr_make_optional(&provider->descs[count]);
		provider->ids[count++] = id;
	}

	provider->stats.stats = rdma_alloc_hw_stats_struct(provider->descs, count, 0);
	if (!provider->stats.stats)
		return -ENOMEM;

	err = ib_port_register_stats(port->dev->ibdev, port->num, &provider->stats);
	if (err)
		rdma_free_hw_stats_struct(provider->stats.stats);
	return err;
}

static int pmactr_sync_stats(struct pmactr_provider *provider)
{
	struct pmactr_port *port = provider->port;
	int err;

	if (provider->listed == provider->present)
		return 0;

	if (provider->listed) {
		ib_port_unregister_stats(port->dev->ibdev, port->num, &provider->stats);
		rdma_free_hw_stats_struct(provider->stats.stats);
	}
	err = provider->present ? pmactr_register_stats(provider) : 0;
	provider->listed = err ? 0 : provider->present;
	return err;
}

/* Traffic is left out: on mlx5 those files count one function, and the totals the whole port. */
static unsigned long pmactr_shown_as_totals(void)
{
	if (!READ_ONCE(pmactr_params.totals_in_counters))
		return 0;
	return ~pmactr_of_kind(&pmactr_groups[PMACTR_STANDARD], PMACTR_KIND_TRAFFIC);
}

static int pmactr_read_file(struct ib_port_counter *counter, u64 *value)
{
	struct pmactr_served_file *file = container_of(counter, struct pmactr_served_file, counter);
	struct pmactr_port *port = file->provider->port;
	unsigned int id = file - file->provider->files;
	const struct pmactr_tally *tally = pmactr_read_row(port)->tally[PMACTR_STANDARD];
	const struct pmactr_count *count = &tally->count[id];
	bool known = tally->seen & BIT(id) || counter->handover;

	*value = pmactr_shown_as_totals() & BIT(id) ? count->total : pmactr_since_reset(count);

	/* ib_core may have shown a later reading than the row has, and the file must not fall. */
	if (!ktime_after(pmactr_tally_read_at(tally, id), file->since))
		*value = max(*value, counter->handover);
	pmactr_port_unlock_row(port);
	return known ? 0 : -ENODATA;
}

/* A file is taken over no sooner than it must be, since that can break an open descriptor. */
static int pmactr_sync_counters(struct pmactr_provider *provider)
{
	unsigned long wanted = provider->cleared | (provider->present & pmactr_shown_as_totals());
	unsigned long changed = wanted ^ provider->served;
	struct ib_device *ibdev = provider->port->dev->ibdev;
	u32 num = provider->port->num;
	unsigned int id;
	int err = 0;

	for_each_set_bit(id, &changed, PMACTR_COUNTERS) {
		struct pmactr_served_file *file = &provider->files[id];

		if (provider->served & BIT(id)) {
			ib_port_unregister_counter(ibdev, num, &file->counter);
			provider->served &= ~BIT(id);
		} else if (!err) {
			file->since = ktime_get();
			err = ib_port_register_counter(ibdev, num, &file->counter);
			provider->served |= err ? 0 : BIT(id);
		}
	}
	return err;
}

/**
 * pmactr_provider_sync() - bring what ib_core shows in line with a port
 * @provider: the port's
 * @present: the standard counters that it has
 * @cleared: those that pmactr has cleared, or is about to
 *
 * Return: 0 or an errno. With no counters in either set, all is undone, which cannot fail.
 */
int pmactr_provider_sync(struct pmactr_provider *provider, unsigned long present,
			 unsigned long cleared)
{
	int err;

	mutex_lock(&provider->lock);
	provider->present = present;
	provider->cleared = cleared;
	err = pmactr_sync_counters(provider) ?: pmactr_sync_stats(provider);
	mutex_unlock(&provider->lock);
	return err;
}

/* Follow a change of "totals_in_counters". Return 0 or an errno. */
int pmactr_provider_apply(struct pmactr_provider *provider)
{
	int err;

	mutex_lock(&provider->lock);
	err = pmactr_sync_counters(provider);
	mutex_unlock(&provider->lock);
	return err;
}

/* @provider must be all zeros. */
void pmactr_provider_init(struct pmactr_provider *provider, struct pmactr_port *port)
{
	unsigned int id;

	provider->port = port;
	provider->stats.update = pmactr_update_stats;
	mutex_init(&provider->lock);
	for (id = 0; id < PMACTR_COUNTERS; id++) {
		provider->files[id].counter.name = pmactr_counters[id].name;
		provider->files[id].counter.read = pmactr_read_file;
		provider->files[id].provider = provider;
	}
}

void __init pmactr_provider_module_init(void)
{
	unsigned int id;

	for (id = 0; id < PMACTR_ALL_COUNTERS; id++)
		snprintf(pmactr_stat_names[id], sizeof(pmactr_stat_names[id]), "pma_%s",
			 pmactr_counters[id].name);
}
