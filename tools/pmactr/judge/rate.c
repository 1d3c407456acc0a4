// SPDX-License-Identifier: GPL-2.0
/* Decides whether a link is degraded, for every command. */
#include "judge.h"

static struct pace enabled_pace(const struct link *link)
{
	return make_pace(link->enabled_lanes, link->enabled_lane_mbps);
}

/* The module knows what both ends enable only for a host's own cable. */
static bool module_knows_both(const struct end *end)
{
	return end->link.enabled_lanes && (!end->id.remote || end->id.peer);
}

/* The best that both ends enable now. That says nothing of the cable between them. */
static struct pace able_pace(const struct end *end)
{
	const struct link *link = &end->link;

	if (link->enabled_lanes && end->far && end->far->link.enabled_lanes)
		return limit_pace(enabled_pace(link), enabled_pace(&end->far->link));
	if (module_knows_both(end))
		return link->degraded ? link->best : link_pace(link);
	return (struct pace){};
}

static bool is_same_cable(const struct end *local)
{
	const struct port_id *far = &local->known->far;

	return !far->remote || !local->far || !local->far->id.guid ||
	       is_same_port(far, &local->far->id);
}

/* The best that it has run at on this cable, as far as its ends still enable that. */
static struct pace fastest_pace(const struct end *end)
{
	const struct end *local = local_end(end);
	struct pace fastest = end->link.fastest;

	if (end->link.degraded && !module_knows_both(end))
		fastest = faster_pace(fastest, end->link.best);
	if (local && local->known && is_same_cable(local))
		fastest = faster_pace(fastest, local->known->link.fastest);
	if (end->far)
		fastest = limit_pace(faster_pace(fastest, end->far->link.fastest),
				     enabled_pace(&end->far->link));
	return limit_pace(limit_pace(fastest, enabled_pace(&end->link)), able_pace(end));
}

/* An ack accepts a rate until the link has run faster. */
static unsigned int accepted_mbps(const struct end *end, const struct past *past)
{
	const struct known_port *known = local_end(end) ? local_end(end)->known : NULL;
	const struct event *change;

	if (!end->ack || (known && known->fastest_at > end->ack->at &&
			  pace_mbps(known->link.fastest) > end->ack->accepted_mbps))
		return 0;

	for_each(change, &past->changes)
		if (change->made_at > end->ack->at && change->link.mbps > end->ack->accepted_mbps)
			return 0;
	return end->ack->accepted_mbps;
}

/* Nearly every link of a fabric runs as fast as its port allows, and needs no closer look. */
static bool is_at_its_best(const struct link *link)
{
	return is_active(link) && !link->degraded && link->mbps &&
	       link->mbps == link->enabled_lanes * link->enabled_lane_mbps;
}

/* This replaces the module's view in the end's link. */
void judge_rate(const struct survey *survey, struct end *end, const struct past *past)
{
	unsigned int expected = local_end(end) ? local_end(end)->expected_mbps : 0;
	const struct cable *cable = end->cable;
	struct link *link = &end->link;
	enum level level = LEVEL_CRITICAL;
	struct finding *finding;
	struct pace fastest, able;

	end->accepted_mbps = accepted_mbps(end, past);
	if (!expected && is_at_its_best(link))
		return;

	fastest = fastest_pace(end);
	able = able_pace(end);
	if (is_down(link) && !link->best.lanes)
		link->best = fastest;
	if (!link->lanes)
		return;

	/* What was stored may be old, so it can add a finding but excuses none. */
	if (!able.lanes && end->known)
		able = end->known->link.best;
	if (!able.lanes && !end->far && cable && cable->far_lanes && link->enabled_lanes)
		able = limit_pace(enabled_pace(link),
				  make_pace(cable->far_lanes, cable->far_lane_mbps));
	if (end->accepted_mbps && link->mbps >= end->accepted_mbps) {
		fastest = (struct pace){};
		able = fastest;
	}

	/* The width and speed of an Ethernet link may be wrong, as in a bond with a dead member. */
	if (link->netdev_mbps >= pace_mbps(fastest))
		fastest = (struct pace){};

	link->degraded = true;
	link->best = (struct pace){};
	if (link->mbps < pace_mbps(fastest) && expected <= pace_mbps(fastest)) {
		link->best = fastest;
	} else if (true_mbps(link) < expected) {
		link->best_mbps = expected;
	} else if (link->mbps < pace_mbps(able) && !expected) {
		link->best = able;
		level = 2 * link->mbps < pace_mbps(able) ? LEVEL_CRITICAL : LEVEL_WARNING;
	} else {
		link->degraded = false;
		return;
	}

	if (true_mbps(link) >= expected)
		level = MIN(level, survey->limits.of_condition[CONDITION_DEGRADED]);
	finding = add_finding(end, FAULT_DEGRADED, level);
	finding->pace = link_pace(link);
	finding->best = link->best;
	finding->expected_mbps = link->best_mbps;
	finding->never_faster = link->mbps >= pace_mbps(fastest) && !link->best_mbps;
}
