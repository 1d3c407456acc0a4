// SPDX-License-Identifier: GPL-2.0
/* A finding in words. */
#include <ctype.h>

#include "print.h"

/* Name the port, or the node or local port that stands for several silent ones. */
char *subject_text(const struct end *end, const struct finding *finding)
{
	struct port_id node = end->id;

	if (finding->fault != FAULT_SILENT || end->nr_silent <= 1)
		return end_name(&end->id);

	node.remote = end->state != PMACTR_STATE_LINK_DOWN;
	node.remote_port = NONE;
	return end_name(&node);
}

static char *rise_text(const struct finding *rise)
{
	g_autofree char *window = duration_text(rise->limit.window_ms);
	g_autofree char *limit = count_text(rise->limit.count);
	g_autofree char *recent = count_text(rise->recent);
	g_autofree char *count = count_text(rise->count);
	g_autofree char *age = age_text(rise->age_ms);
	g_autofree char *text = NULL;

	text = g_strdup_printf("%s +%s, last %s ago", counters[rise->counter].name, count, age);
	if (rise->level < LEVEL_UNKNOWN)
		return g_steal_pointer(&text);
	if (rise->level == LEVEL_UNKNOWN)
		return g_strdup_printf("%s (the log is too full to tell how many in %s)", text,
				       window);
	if (rise->recent == rise->count)
		return g_strdup_printf("%s (limit %s in %s)", text, limit, window);
	return g_strdup_printf("%s (%s in %s, limit %s)", text, recent, window, limit);
}

static char *lane_text(const struct finding *lane)
{
	g_autofree char *count = count_text(lane->count);
	g_autofree char *usual = count_text(lane->usual);

	return g_strdup_printf("%s +%s, against %s on the other lanes",
			       counters[lane->counter].name, count, usual);
}

static char *degraded_text(const struct link *link)
{
	g_autofree char *best = best_text(link);

	if (link->best_speed[0])
		return g_strdup_printf("degraded from %s to %uX %s", best, link->lanes,
				       link->speed);
	return g_strdup_printf("degraded from %g to %g Gb/s", link->best_mbps / 1e3,
			       link->mbps / 1e3);
}

static char *silent_text(const struct end *end)
{
	g_autofree char *ports = end->nr_silent > 1 ? plural_text(end->nr_silent, "port") : NULL;
	g_autofree char *whose = g_strconcat(ports ? " for " : "", ports, NULL);
	g_autofree char *age = age_text(end->age_ms);

	if (end->state == PMACTR_STATE_PROBING)
		return g_strdup_printf("no reading yet%s", whose);
	if (end->state == PMACTR_STATE_LINK_DOWN)
		return g_strdup_printf("no reading%s while the local link is not active", whose);
	return g_strdup_printf("no answer%s in %s", whose, age);
}

char *finding_text(const struct end *end, const struct finding *finding)
{
	switch (finding->fault) {
	case FAULT_BIT_ERRORS:
		return g_strdup_printf("estimated bit error rate %.1e before FEC, %.2g after it",
				       finding->raw_rate, finding->effective_rate);
	case FAULT_LANE:
		return lane_text(finding);
	case FAULT_RISE:
		return rise_text(finding);
	case FAULT_SATURATED:
		return g_strdup_printf("%s is saturated", counters[finding->counter].name);
	case FAULT_DEGRADED:
		return degraded_text(&end->link);
	case FAULT_DOWN:
		return g_strdup_printf("the link is down (%s)", end->link.phys_state);
	case FAULT_INACTIVE:
		return g_strdup_printf("the link is in state %s, not active", end->link.state);
	case FAULT_SILENT:
		break;
	}
	return silent_text(end);
}
