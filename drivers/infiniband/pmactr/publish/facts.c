// SPDX-License-Identifier: GPL-2.0
/* The files of pma_status/ that say more than one word. */
#include <linux/slab.h>

#include "ports/choice.h"
#include "publish/facts.h"
#include "publish/reader.h"

/* Too large for the stack. */
struct pmactr_facts {
	struct pmactr_snapshot snapshot;
	struct pmactr_history history;
	struct pmactr_views views;
};

/* Adds to the @len bytes of a file what one counter has to say, and returns their number. */
typedef int pmactr_emit_fn(const struct pmactr_tally *tally, const struct pmactr_history *history,
			   unsigned int id, char *buf, int len);

/* A read never fails, not even for want of memory. */
static struct pmactr_facts *pmactr_gather(struct pmactr_port *port)
{
	struct pmactr_facts *facts = kmalloc(sizeof(*facts), GFP_KERNEL | __GFP_NOFAIL);

	pmactr_reader_refresh(port);
	pmactr_reader_await(port);
	pmactr_port_recall(port, &facts->snapshot, &facts->history);
	pmactr_optional_views(port, &facts->views);
	return facts;
}

static int pmactr_emit_group(const struct pmactr_tally *tally, const struct pmactr_history *history,
			     pmactr_emit_fn *emit, char *buf, int len)
{
	unsigned long present = pmactr_tally_present(tally);
	unsigned int id;

	for_each_set_bit(id, &present, PMACTR_MAX_COUNTERS)
		len += emit(tally, history, id, buf, len);
	return len;
}

static ssize_t pmactr_show_each(struct pmactr_port *port, char *buf, pmactr_emit_fn *emit)
{
	struct pmactr_facts *facts = pmactr_gather(port);
	const struct pmactr_view *views = facts->views.of;
	int len = pmactr_emit_group(&facts->snapshot.tally, &facts->history, emit, buf, 0);
	unsigned int i;

	for_each_set_bit(i, &facts->views.groups, PMACTR_GROUPS)
		len = pmactr_emit_group(&views[i].tally, &views[i].history, emit, buf, len);
	kfree(facts);
	return len;
}

static int pmactr_emit_name(const struct pmactr_tally *tally, unsigned int id, char *buf, int len)
{
	return sysfs_emit_at(buf, len, "%s%s", len ? " " : "", tally->group->counters[id].name);
}

static int pmactr_emit_lower_bound(const struct pmactr_tally *tally,
				   const struct pmactr_history *history, unsigned int id, char *buf,
				   int len)
{
	return tally->lower_bound & BIT(id) ? pmactr_emit_name(tally, id, buf, len) : 0;
}

ssize_t pmactr_show_lower_bounds(struct pmactr_port *port, char *buf)
{
	int len = pmactr_show_each(port, buf, pmactr_emit_lower_bound);

	return len + sysfs_emit_at(buf, len, "\n");
}

static int pmactr_emit_saturated(const struct pmactr_tally *tally,
				 const struct pmactr_history *history, unsigned int id, char *buf,
				 int len)
{
	return pmactr_tally_saturated(tally) & BIT(id) ? pmactr_emit_name(tally, id, buf, len) : 0;
}

ssize_t pmactr_show_saturated(struct pmactr_port *port, char *buf)
{
	int len = pmactr_show_each(port, buf, pmactr_emit_saturated);

	return len + sysfs_emit_at(buf, len, "\n");
}

ssize_t pmactr_show_start_time(struct pmactr_port *port, char *buf)
{
	struct pmactr_facts *facts = pmactr_gather(port);
	int len = sysfs_emit(buf, "%llu\n", facts->history.start_time_ms);

	kfree(facts);
	return len;
}

static int pmactr_emit_initial(const struct pmactr_tally *tally,
			       const struct pmactr_history *history, unsigned int id, char *buf,
			       int len)
{
	return sysfs_emit_at(buf, len, "%s %llu\n", tally->group->counters[id].name,
			     history->initial[id]);
}

ssize_t pmactr_show_initial(struct pmactr_port *port, char *buf)
{
	return pmactr_show_each(port, buf, pmactr_emit_initial);
}

static int pmactr_emit_rise_age(const struct pmactr_tally *tally,
				const struct pmactr_history *history, unsigned int id, char *buf,
				int len)
{
	if (!history->rose_at[id])
		return 0;
	return sysfs_emit_at(buf, len, "%s %lld\n", tally->group->counters[id].name,
			     ktime_ms_delta(ktime_get(), history->rose_at[id]));
}

ssize_t pmactr_show_rise_ages(struct pmactr_port *port, char *buf)
{
	return pmactr_show_each(port, buf, pmactr_emit_rise_age);
}

static int pmactr_emit_link(const struct pmactr_link *link, char *buf)
{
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
	struct pmactr_facts *facts = pmactr_gather(port);
	int len = pmactr_emit_link(&facts->snapshot.tally.link, buf);

	kfree(facts);
	return len;
}
