// SPDX-License-Identifier: GPL-2.0
/* A finding in words. */
#include <ctype.h>

#include "base/format.h"
#include "finding.h"
#include "port_name.h"
#include "words.h"

/* In capitals. */
const char *level_text(enum level level)
{
	char text[16] = "";
	size_t i;

	for (i = 0; level_names[level][i]; i++)
		text[i] = toupper(level_names[level][i]);
	return format("%s", text);
}

static bool speaks_for_more(const struct end *end, const struct finding *finding)
{
	return finding->fault == FAULT_SILENT && end->nr_silent > 1;
}

/* Whom it is about. */
const char *subject_text(const struct end *end, const struct finding *finding)
{
	struct port_id node = end->id;

	if (!speaks_for_more(end, finding))
		return end_name(&end->id);

	node.remote = end->state != PMACTR_STATE_LINK_DOWN;
	node.remote_port = NONE;
	return end_name(&node);
}

static const char *rise_text(const struct finding *rise)
{
	const char *text = format("%s +%s, last %s ago", counters[rise->counter].name,
				  count_text(rise->count), age_text(rise->age_ms));

	if (rise->level < LEVEL_UNKNOWN)
		return text;
	if (rise->level == LEVEL_UNKNOWN)
		return format("%s (the log is too full to tell how many in %s)", text,
			      duration_text(rise->limit.window_ms));
	if (rise->recent == rise->count)
		return format("%s (limit %s in %s)", text, count_text(rise->limit.count),
			      duration_text(rise->limit.window_ms));
	return format("%s (%s in %s, limit %s)", text, count_text(rise->recent),
		      duration_text(rise->limit.window_ms), count_text(rise->limit.count));
}

static const char *degraded_text(const struct end *end)
{
	const struct link *link = &end->link;

	if (link->degraded)
		return format("degraded from %uX %s to %s", link->best_lanes, link->best_speed,
			      rate_text(link));
	return format("degraded from %g to %g Gb/s", end->best_mbps / 1e3, link->mbps / 1e3);
}

static const char *silent_text(const struct end *end)
{
	const char *ports = "";

	if (end->nr_silent > 1)
		ports = format(" for %s ports", count_text(end->nr_silent));
	if (end->state == PMACTR_STATE_PROBING)
		return format("no reading yet%s", ports);
	if (end->state == PMACTR_STATE_LINK_DOWN)
		return format("no reading%s while the local link is not active", ports);
	return format("no answer%s in %s", ports, age_text(end->age_ms));
}

const char *finding_text(const struct end *end, const struct finding *finding)
{
	switch (finding->fault) {
	case FAULT_BIT_ERRORS:
		return format("estimated bit error rate %.1e before FEC, %.2g after it",
			      finding->raw_rate, finding->effective_rate);
	case FAULT_LANE:
		return format("%s +%s, against %s on the other lanes",
			      counters[finding->counter].name, count_text(finding->count),
			      count_text(finding->usual));
	case FAULT_RISE:
		return rise_text(finding);
	case FAULT_SATURATED:
		return format("%s is saturated", counters[finding->counter].name);
	case FAULT_DEGRADED:
		return degraded_text(end);
	case FAULT_DOWN:
		return format("the link is down (%s)", end->link.phys_state);
	case FAULT_INACTIVE:
		return format("the link is in state %s, not active", end->link.state);
	case FAULT_SILENT:
		break;
	}
	return silent_text(end);
}
