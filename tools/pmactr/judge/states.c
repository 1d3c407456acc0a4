// SPDX-License-Identifier: GPL-2.0
/* Judges what state a port is in, and which states are normal. */
#include "judge.h"

/* An ack retires a port that is down, until it or the node at its far end has been up again. */
static bool is_retired(const struct end *end, const struct past *past)
{
	const struct event *change;

	if (!end->ack || !end->ack->down || end->overdue ||
	    (end->known && end->known->up_at > end->ack->at))
		return false;
	/* In release 0.1, an ack did not retire a local port. */
	if (!end->id.remote && !end->ack->when.boot)
		return false;

	for_each(change, &past->changes)
		if (change->made_at > end->ack->at && !is_down(&change->link))
			return false;
	return true;
}

/* Without the module's memory of a link, its netdev's has to do. */
static bool has_had_carrier(const struct end *end)
{
	const struct netdev *netdev;

	for_each(netdev, &end->netdevs)
		if (end->uncounted && netdev->has_had_carrier)
			return true;
	return false;
}

/* Most hosts and switches have ports that are down because nothing is plugged in. */
static bool is_meant_to_be_up(const struct survey *survey, const struct end *end)
{
	bool went_down = find_fault(end, FAULT_RISE, "link_downed");

	if (end->named || end->expected)
		return true;
	if (end->retired && !(went_down && !has_period(survey)))
		return false;

	/* A remote port that was already down at a mark is no news about the time after it. */
	if (has_period(survey) && end->id.remote && end->then && end->then->down)
		return went_down;
	return went_down || end->link.best.lanes || has_had_carrier(end) || end->cable;
}

/* A period that has ended gets the link's present state only if that has not changed since. */
static bool is_as_in_period(const struct survey *survey, const struct past *past)
{
	return survey->period.until >= 0 &&
	       (!past->changes.count ||
		past->changes.at[past->changes.count - 1].made_at <= survey->period.until);
}

static enum level level_of(const struct survey *survey, const struct end *end,
			   enum condition condition)
{
	return end->expected ? LEVEL_CRITICAL : survey->limits.of_condition[condition];
}

/* The drivers of RoCE call every port without a carrier "disabled". */
static void add_down(struct end *end, const struct netdev *netdev, enum level level)
{
	struct finding *finding = add_finding(end, FAULT_DOWN, level);

	if (end->link.ethernet)
		finding->reason = netdev && !netdev->carrier ? down_reason(netdev) : NO_CARRIER;
	if (netdev && netdev->is_member)
		g_strlcpy(finding->part, netdev->name, sizeof(finding->part));
}

/* A bond's port stays active while any member is, so each is judged until it is acknowledged. */
static void judge_down(const struct survey *survey, struct end *end)
{
	enum level level = level_of(survey, end, CONDITION_DOWN);
	const struct netdev *netdev;

	if (is_excused_at(end, FAR_AHEAD) ||
	    (is_down(&end->link) && !is_meant_to_be_up(survey, end)))
		return;

	if (is_down(&end->link))
		add_down(end, end->netdevs.count == 1 ? end->netdevs.at : NULL, level);
	for_each(netdev, &end->netdevs)
		if (netdev->is_member && !netdev->carrier && !survey->period.until_text &&
		    (has_period(survey) || !is_dead_since(end->ack, netdev)))
			add_down(end, netdev, level);
}

void judge_link(const struct survey *survey, struct end *end, const struct past *past)
{
	size_t other_findings = end->findings.count;

	end->retired = is_retired(end, past);
	judge_rate(survey, end, past);
	judge_down(survey, end);
	if (end->link.state[0] && !is_down(&end->link) && !is_active(&end->link))
		add_finding(end, FAULT_INACTIVE, level_of(survey, end, CONDITION_INACTIVE));

	if (!is_as_in_period(survey, past))
		end->findings.count = other_findings;
}

/* A port without a link is expected to be silent, and so is its far end. */
static bool is_silent(const struct end *end)
{
	const struct end *local = local_end(end) ?: end;

	if (end->state == PMACTR_STATE_OK || end->out_of_reach || is_down(&local->link))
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
void judge_silence(struct ends *ends)
{
	struct end *end, *first_silent = NULL;

	for_each(end, ends) {
		if (!is_silent(end))
			continue;

		if (!first_silent || !shares_silence(first_silent, end)) {
			first_silent = end;
			add_finding(end, FAULT_SILENT, LEVEL_UNKNOWN);
		}
		first_silent->nr_silent++;
	}
}
