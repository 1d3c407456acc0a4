// SPDX-License-Identifier: GPL-2.0
/* The files of pma_status/ that say more than one word. */
#include <linux/slab.h>

#include "publish/facts.h"
#include "publish/reader.h"

/* Too large for the stack. */
struct pmactr_facts {
	struct pmactr_snapshot snapshot;
	struct pmactr_history history;
};

typedef int pmactr_emit_fn(const struct pmactr_facts *facts, char *buf);

/* A read never fails, not even for want of memory. */
static ssize_t pmactr_show(struct pmactr_port *port, char *buf, pmactr_emit_fn *emit)
{
	struct pmactr_facts *facts = kmalloc(sizeof(*facts), GFP_KERNEL | __GFP_NOFAIL);
	int len;

	pmactr_reader_refresh(port);
	pmactr_reader_await(port);
	pmactr_port_recall(port, &facts->snapshot, &facts->history);
	len = emit(facts, buf);
	kfree(facts);
	return len;
}

ssize_t pmactr_show_names(unsigned long counters, char *buf)
{
	unsigned int id;
	int len = 0;

	for_each_set_bit(id, &counters, PMACTR_COUNTERS)
		len += sysfs_emit_at(buf, len, "%s%s", len ? " " : "", pmactr_counters[id].name);
	return len + sysfs_emit_at(buf, len, "\n");
}

static int pmactr_emit_start_time(const struct pmactr_facts *facts, char *buf)
{
	return sysfs_emit(buf, "%llu\n", facts->history.start_time_ms);
}

ssize_t pmactr_show_start_time(struct pmactr_port *port, char *buf)
{
	return pmactr_show(port, buf, pmactr_emit_start_time);
}

static int pmactr_emit_initial(const struct pmactr_facts *facts, char *buf)
{
	unsigned long present = pmactr_tally_present(&facts->snapshot.tally);
	unsigned int id;
	int len = 0;

	for_each_set_bit(id, &present, PMACTR_COUNTERS)
		len += sysfs_emit_at(buf, len, "%s %llu\n", pmactr_counters[id].name,
				     facts->history.initial[id]);
	return len;
}

ssize_t pmactr_show_initial(struct pmactr_port *port, char *buf)
{
	return pmactr_show(port, buf, pmactr_emit_initial);
}

static int pmactr_emit_rise_ages(const struct pmactr_facts *facts, char *buf)
{
	unsigned long present = pmactr_tally_present(&facts->snapshot.tally);
	const ktime_t *rose_at = facts->history.rose_at;
	unsigned int id;
	int len = 0;

	for_each_set_bit(id, &present, PMACTR_COUNTERS)
		if (rose_at[id])
			len += sysfs_emit_at(buf, len, "%s %lld\n", pmactr_counters[id].name,
					     ktime_ms_delta(ktime_get(), rose_at[id]));
	return len;
}

ssize_t pmactr_show_rise_ages(struct pmactr_port *port, char *buf)
{
	return pmactr_show(port, buf, pmactr_emit_rise_ages);
}

static int pmactr_emit_link(const struct pmactr_facts *facts, char *buf)
{
	const struct pmactr_link *link = &facts->snapshot.tally.link;
	unsigned int mbps = pmactr_mbps(link->active);
	int len;

	if (!link->state)
		return 0;

	len = sysfs_emit(buf, "state %s\nphys_state %s\n", pmactr_link_state_name(link),
			 pmactr_phys_state_name(link));
	if (mbps)
		len += sysfs_emit_at(buf, len, "lanes %u\nspeed %s\ngbps %u%s\n",
				     pmactr_lanes(link->active), pmactr_speed_name(link->active),
				     mbps / 1000, mbps % 1000 ? ".5" : "");
	return len + sysfs_emit_at(buf, len, "degraded %d\n", pmactr_link_is_degraded(link));
}

ssize_t pmactr_show_link(struct pmactr_port *port, char *buf)
{
	return pmactr_show(port, buf, pmactr_emit_link);
}
