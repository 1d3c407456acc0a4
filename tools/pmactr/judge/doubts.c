// SPDX-License-Identifier: GPL-2.0
/* Says what cannot be judged: a port that is silent, and a cable that may have moved. */
#include "judge.h"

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
void doubt_silent_ends(struct ends *ends)
{
	struct end *first = NULL;
	struct finding *finding;

	for_each(end, ends) {
		if (!is_silent(end))
			continue;

		if (!first || !shares_silence(first, end)) {
			first = end;
			finding = find_fault(end, FAULT_SILENT) ?:
				  add_finding(end, FAULT_SILENT, LEVEL_UNKNOWN);
			finding->level = MAX(finding->level, LEVEL_UNKNOWN);
		}
		first->nr_silent++;
	}
}

/* Was the link lost after its cable was discovered and before @at, and has it come up again? */
bool has_returned_before(const struct end *end, __s64 at)
{
	return find_in(loss, &end->timeline.stretches,
		       is_outage(loss) && loss->span.until != FAR_AHEAD && loss->span.from < at &&
		       loss->span.from > place_moment(&end->cable->found));
}

/* The same at any time, even if only the port's total or the cabling tells of the loss. */
static bool has_returned(const struct end *end)
{
	if (!end->cable)
		return false;
	return has_returned_before(end, FAR_AHEAD) ||
	       (end->link.state[0] && !is_down(&end->link) &&
		(end->cable->missing || end->downed_at > place_moment(&end->cable->found)));
}

/* A cable can be moved whenever its link is down. Only a peer watch follows it. */
bool is_far_end_unchecked(const struct end *end)
{
	if (!end->cable || end->id.peer || (end->far && end->far->id.peer))
		return false;
	return has_returned(end) || (end->far && has_returned(end->far));
}

/* A host is not blamed for a switch's port that only an old cabling gives to it. */
void doubt_cabling(const struct selection *selection, struct end *end)
{
	bool is_blamed = false;

	if (!(selection->hosts || (selection->name && !selects(selection, &end->id))) ||
	    end->question.is_period || local_end(end) || !is_far_end_unchecked(end) ||
	    end->cable->far_kind != NODE_ADAPTER)
		return;

	for_each(finding, &end->findings) {
		is_blamed |= finding->level > LEVEL_UNKNOWN;
		finding->level = MIN(finding->level, LEVEL_NOTE);
	}
	if (is_blamed)
		add_finding(end, FAULT_UNCHECKED, LEVEL_UNKNOWN)->reason =
			"it has a fault, but may lead to another host by now; run pmactr discover";
}
