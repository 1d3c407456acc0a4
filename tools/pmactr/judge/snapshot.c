// SPDX-License-Identifier: GPL-2.0
/* Remembers the ports of a survey with ASK_TOTALS: as a mark, or as acknowledgments. */
#include "judge.h"

static struct remembered *remember(struct baseline *baseline, const struct end *end)
{
	struct remembered *then = append(baseline);

	then->id = end->id;
	then->when = baseline->when;
	then->down = is_down(&end->link);
	then->growing = g_strdup(end->growing);
	then->samples = samples_text(&end->samples);
	if (end->port) {
		then->start_time_ms = end->port->start_time_ms;
		then->gains = gains_text(end->port);
	}
	return then;
}

struct baseline make_baseline(const struct survey *survey)
{
	struct baseline baseline = { .when = this_moment() };
	const struct end *end;

	for_each(end, &survey->ends)
		if (!end->missing && !end->is_node)
			remember(&baseline, end);
	index_baseline(&baseline);
	return baseline;
}

static bool has_had_trouble(const struct end *end)
{
	return end && (end->findings.count || end->losses.count);
}

/* The ports of a whole fabric would fill the file. Most have nothing to forgive. */
static bool needs_ack(const struct survey *survey, const struct end *end)
{
	if (end->missing)
		return end->known;
	if (end->is_node)
		return false;
	return has_had_trouble(end) || has_had_trouble(end->far) || local_end(end) ||
	       end->state != PMACTR_STATE_OK || is_down(&end->link) ||
	       has_ports(&survey->selection.ports);
}

/* The rate of a link that has never run faster is always accepted, and others on request. */
struct baseline make_acks(const struct survey *survey, bool accept_rates, const char *note)
{
	struct baseline acks = { .when = this_moment() };
	const struct end *end;

	for_each(end, &survey->ends) {
		const struct finding *slow = find_fault(end, FAULT_DEGRADED, NULL);
		const struct finding *bus = find_fault(end, FAULT_PCIE, NULL);
		struct remembered *ack;

		if (!needs_ack(survey, end))
			continue;

		ack = remember(&acks, end);
		ack->note = g_strdup(note);
		ack->missing = end->missing;
		ack->dead_members = dead_members_text(&end->netdevs);
		ack->far = end->far ? port_key(&end->far->id) : (struct plug){};
		ack->accepted_mbps = end->accepted_mbps;
		ack->accepted_bus = end->accepted_bus;
		if (slow && !slow->ended && (accept_rates || slow->never_faster))
			ack->accepted_mbps = end->link.mbps;
		if (bus && accept_rates)
			ack->accepted_bus = bus_link_share(&bus->bus) * 1000;
	}
	return acks;
}
