// SPDX-License-Identifier: GPL-2.0
/* The text of the files in pma_status/. */
#include <linux/sysfs.h>

#include "compat/compat.h"
#include "publish/publish.h"

/* Appends what one counter has to say to the @len bytes in @buf, and returns how much that is. */
typedef int pmactr_emit_fn(const struct pmactr_tally *tally, unsigned int id, char *buf, int len);

static int pmactr_show_each(const struct pmactr_row *row, char *buf, pmactr_emit_fn *emit)
{
	unsigned int group, id;
	unsigned long present;
	int len = 0;

	for (group = 0; group < PMACTR_ALL_GROUPS; group++) {
		present = row->tally[group] ? pmactr_tally_present(row->tally[group]) : 0;
		for_each_set_bit(id, &present, PMACTR_MAX_COUNTERS)
			len += emit(row->tally[group], id, buf, len);
	}
	return len;
}

static int pmactr_show_state(const struct pmactr_row *row, char *buf)
{
	return sysfs_emit(buf, "%s\n", pmactr_state_name(row->state));
}

static int pmactr_show_age(const struct pmactr_row *row, char *buf)
{
	return sysfs_emit(buf, "%lld\n", ktime_ms_delta(ktime_get(), row->oldest));
}

static int pmactr_show_transport(const struct pmactr_row *row, char *buf)
{
	return sysfs_emit(buf, "%s\n", row->direct ? "direct" : "agent");
}

static int pmactr_emit_name(const struct pmactr_tally *tally, unsigned int id, char *buf, int len)
{
	return sysfs_emit_at(buf, len, "%s%s", len ? " " : "", tally->group->counters[id].name);
}

static int pmactr_emit_lower_bound(const struct pmactr_tally *tally, unsigned int id, char *buf,
				   int len)
{
	return tally->lower_bound & BIT(id) ? pmactr_emit_name(tally, id, buf, len) : 0;
}

static int pmactr_show_lower_bounds(const struct pmactr_row *row, char *buf)
{
	int len = pmactr_show_each(row, buf, pmactr_emit_lower_bound);

	return len + sysfs_emit_at(buf, len, "\n");
}

static int pmactr_emit_saturated(const struct pmactr_tally *tally, unsigned int id, char *buf,
				 int len)
{
	return pmactr_tally_saturated(tally) & BIT(id) ? pmactr_emit_name(tally, id, buf, len) : 0;
}

static int pmactr_show_saturated(const struct pmactr_row *row, char *buf)
{
	int len = pmactr_show_each(row, buf, pmactr_emit_saturated);

	return len + sysfs_emit_at(buf, len, "\n");
}

static int pmactr_show_start_time(const struct pmactr_row *row, char *buf)
{
	return sysfs_emit(buf, "%llu\n", row->tally[PMACTR_STANDARD]->start_time_ms);
}

static int pmactr_emit_initial(const struct pmactr_tally *tally, unsigned int id, char *buf,
			       int len)
{
	return sysfs_emit_at(buf, len, "%s %llu\n", tally->group->counters[id].name,
			     tally->count[id].initial);
}

static int pmactr_show_initial(const struct pmactr_row *row, char *buf)
{
	return pmactr_show_each(row, buf, pmactr_emit_initial);
}

static int pmactr_emit_rise_age(const struct pmactr_tally *tally, unsigned int id, char *buf,
				int len)
{
	if (!tally->count[id].rose_at)
		return 0;
	return sysfs_emit_at(buf, len, "%s %lld\n", tally->group->counters[id].name,
			     ktime_ms_delta(ktime_get(), tally->count[id].rose_at));
}

static int pmactr_show_rise_ages(const struct pmactr_row *row, char *buf)
{
	return pmactr_show_each(row, buf, pmactr_emit_rise_age);
}

static int pmactr_show_link(const struct pmactr_row *row, char *buf)
{
	const struct pmactr_link *link = &row->link;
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

const struct pmactr_fact pmactr_facts[PMACTR_FACTS] = {
	{ "state", pmactr_show_state },
	{ "age_ms", pmactr_show_age },
	{ "transport", pmactr_show_transport },
	{ "lower_bound", pmactr_show_lower_bounds, .fresh = true },
	{ "saturated", pmactr_show_saturated, .fresh = true },
	{ "start_time_ms", pmactr_show_start_time, .fresh = true },
	{ "initial", pmactr_show_initial, .fresh = true },
	{ "rise_age_ms", pmactr_show_rise_ages, .fresh = true },
	{ "link", pmactr_show_link, .fresh = true },
};
