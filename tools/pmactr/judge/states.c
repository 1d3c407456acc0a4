// SPDX-License-Identifier: GPL-2.0
/* Judges what state a port is in, and which states are normal. */
#include "judge.h"

/* Returns NULL if the end has no such finding. The counter may be NULL for any. */
const struct finding *find_fault(const struct end *end, enum fault fault, const char *counter)
{
	const struct finding *finding;

	for_each(finding, &end->findings)
		if (finding->fault == fault &&
		    (!counter || !strcmp(counters[finding->counter].name, counter)))
			return finding;
	return NULL;
}

static void add_fault(struct end *end, enum fault fault, enum level level)
{
	*append(&end->findings) = (struct finding){ fault, level, NONE };
}

static bool has_local_far_end(const struct end *end)
{
	return end->far && !end->far->id.remote;
}

/* Most hosts and switches have ports that are down because nothing is plugged in. */
static bool is_meant_to_be_up(const struct end *end)
{
	if (end->named || find_fault(end, FAULT_RISE, "link_downed"))
		return true;

	/* An ack excuses a remote port whose host has left. This host's own link has to return. */
	if (end->id.remote && end->was_down)
		return false;
	return end->link.best_lanes || (end->cable && !end->cable->missing);
}

static unsigned int common_mbps(const struct link *link, unsigned int lanes, unsigned int lane_mbps)
{
	return MIN(link->enabled_lanes, lanes) * MIN(link->enabled_lane_mbps, lane_mbps);
}

/*
 * Decide whether a link is degraded, for every command. The module flags a link that runs below
 * its best rate so far. It knows what both ends enable only for a host's own cable, and here
 * that is worked out for any cable.
 */
void judge_rate(struct end *end)
{
	const struct link *far = end->far ? &end->far->link : NULL;
	const struct cable *cable = end->cable;
	struct link *link = &end->link;

	if (!link->lanes)
		return;

	/*
	 * If both ends say what they enable, that replaces the module's view. The stored cabling
	 * may be old, so it can only add the finding.
	 */
	if (far)
		link->best_mbps = common_mbps(link, far->enabled_lanes, far->enabled_lane_mbps);
	if (link->best_mbps)
		link->degraded = false;
	else if (cable && !far)
		link->best_mbps = common_mbps(link, cable->far_lanes, cable->far_lane_mbps);
	link->degraded |= link->mbps < link->best_mbps;
}

static void judge_link(struct end *end, const struct limits *limits)
{
	if (is_down(&end->link)) {
		if (is_meant_to_be_up(end))
			add_fault(end, FAULT_DOWN, limits->of_condition[CONDITION_DOWN]);
		return;
	}

	if (end->link.state[0] && !is_active(&end->link))
		add_fault(end, FAULT_INACTIVE, limits->of_condition[CONDITION_INACTIVE]);
	judge_rate(end);
	if (end->link.degraded)
		add_fault(end, FAULT_DEGRADED, limits->of_condition[CONDITION_DEGRADED]);
}

/* A port without a link is expected to be silent, and so is its far end. */
static bool is_silent(const struct end *end)
{
	const struct end *local = has_local_far_end(end) ? end->far : end;

	if (end->state == PMACTR_STATE_OK || is_down(&local->link))
		return false;
	if (end->state != PMACTR_STATE_LINK_DOWN)
		return true;

	/* The local link is not active. If the local port is selected, it gets that finding. */
	return local->id.remote ? !end->id.peer : !local->link.state[0] || is_active(&local->link);
}

/* The ports of a dead node, or all those behind a dead link, are one finding. */
static bool shares_silence(const struct end *first, const struct end *end)
{
	const struct port_id *a = &first->id, *b = &end->id;

	if (!a->remote || !b->remote || a->peer || b->peer || first->state != end->state)
		return false;
	if (end->state == PMACTR_STATE_LINK_DOWN)
		return a->local.port == b->local.port && !strcmp(a->local.device, b->local.device);
	return !compare_nodes(a, b);
}

/* The ends must be in order. */
void judge_states(struct ends *ends, const struct limits *limits)
{
	struct end *end, *first_silent = NULL;

	for_each(end, ends) {
		judge_link(end, limits);
		if (!is_silent(end))
			continue;

		if (!first_silent || !shares_silence(first_silent, end)) {
			first_silent = end;
			add_fault(end, FAULT_SILENT, LEVEL_UNKNOWN);
		}
		first_silent->nr_silent++;
	}
}
