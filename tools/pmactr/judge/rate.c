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

/* The history keeps a remote port's best rate in its events, and a local port's apart from them. */
void recall_fastest(struct end *end)
{
	struct link *link = &end->link;

	for_each(stretch, &end->timeline.stretches)
		if (end->id.remote && stretch->rate > link->mbps)
			link->fastest = faster_pace(link->fastest, link_pace(&stretch->link));
}

/* The one rule. A link is degraded below its @fastest rate, the @expected one, or what is @able. */
static void judge_stretch(struct stretch *stretch, struct pace fastest, unsigned int expected,
			  struct pace able)
{
	struct link *link = &stretch->link;

	/* The width and speed of an Ethernet link may be wrong, as in a bond with a dead member. */
	if (link->netdev_mbps >= pace_mbps(fastest))
		fastest = (struct pace){};

	stretch->level = LEVEL_CRITICAL;
	link->best = (struct pace){};
	link->best_mbps = true_mbps(link) < expected ? expected : 0;
	if (link->mbps < pace_mbps(fastest) && expected <= pace_mbps(fastest)) {
		link->best = fastest;
	} else if (link->mbps < pace_mbps(able) && !expected) {
		link->best = able;
		stretch->never_faster = true;
		stretch->level = 2 * link->mbps < pace_mbps(able) ? LEVEL_CRITICAL : LEVEL_WARNING;
	}
	link->degraded = link->best.lanes || link->best_mbps;
	if (link->degraded && !stretch->fault)
		stretch->fault = FAULT_DEGRADED;
}

/* What was stored may be old, so it can add a finding but excuses none. */
static struct pace stored_able_pace(const struct end *end)
{
	const struct cable *cable = end->cable;

	if (end->known && end->known->link.best.lanes)
		return end->known->link.best;
	if (end->far || !cable || !cable->far_lanes || !end->link.enabled_lanes)
		return (struct pace){};
	return limit_pace(enabled_pace(&end->link),
			  make_pace(cable->far_lanes, cable->far_lane_mbps));
}

/*
 * What the ends enabled at an earlier time is not recorded, but the module's verdict is. So if it
 * knew of a faster rate and did not miss that, the link had been slowed on purpose.
 */
static void judge_past(struct stretch *stretch, struct pace fastest, unsigned int expected)
{
	const struct link *link = &stretch->link;

	if (pace_mbps(link->fastest) > link->mbps)
		fastest = link->degraded ? limit_pace(link->fastest, link->best) : link_pace(link);
	judge_stretch(stretch, fastest, expected, link->degraded ? link->best : (struct pace){});
}

/* A slot may be slower than it claims, so only a PCIe link below its own best is critical. */
static void judge_bus(struct end *end)
{
	unsigned int best = 0;

	for_each(stretch, &end->timeline.stretches) {
		if (stretch->track != FAULT_PCIE)
			continue;
		if (stretch->is_present && end->known)
			best = MAX(best, end->known->bus_share);
		stretch->level = stretch->rate < best ? LEVEL_CRITICAL : LEVEL_WARNING;
		best = MAX(best, stretch->rate);
	}
}

/* This replaces the module's view in the end's link too. */
void judge_rates(struct end *end)
{
	unsigned int expected = local_end(end) ? local_end(end)->expected_mbps : 0;
	struct pace fastest, able, so_far = {};
	struct link *link = &end->link;

	if (!end->timeline.stretches.count)
		return;

	judge_bus(end);
	fastest = fastest_pace(end);
	able = able_pace(end).lanes ? able_pace(end) : stored_able_pace(end);
	if (is_down(link) && !link->best.lanes)
		link->best = fastest;

	for_each(stretch, &end->timeline.stretches) {
		if (stretch->track != FAULT_DOWN || !stretch->link.lanes)
			continue;

		so_far = faster_pace(so_far, link_pace(&stretch->link));
		if (stretch->link.mbps != link->mbps && !stretch->is_present) {
			/* An earlier cable may have been faster than this one. */
			struct pace most = faster_pace(fastest, link_pace(link));

			judge_past(stretch, limit_pace(so_far, most),
				   link->ethernet ? 0 : expected);
			continue;
		}

		stretch->link = *link;
		judge_stretch(stretch, is_at_its_best(link) ? link_pace(link) : fastest, expected,
			      able);
		if (stretch->is_present)
			*link = stretch->link;
	}
	if (end->accepted_mbps && link->mbps >= end->accepted_mbps && !link->best_mbps)
		link->degraded = false;
}
