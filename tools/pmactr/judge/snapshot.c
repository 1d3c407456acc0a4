// SPDX-License-Identifier: GPL-2.0
/* Remembers the ports of a survey with ASK_TOTALS: as a mark, or as acknowledgments. */
#include "judge.h"

/* Only the latest entry of a counter can still grow, so a link that flaps makes no long text. */
static char *growing_text(const struct rises *rises)
{
	GString *text = g_string_new(NULL);
	const struct rise *rise;
	unsigned int noted = 0;

	for (size_t i = rises->count; i--;) {
		rise = &rises->at[i];
		if (i + 1 < rises->count && compare_counters(rise, rise + 1))
			noted = 0;
		if (!rise->time_ms || rise->made_at <= uptime_ms() - GROWING_MS ||
		    noted >> (2 * rise->source + rise->link_lost) & 1)
			continue;
		noted |= 1 << (2 * rise->source + rise->link_lost);
		add_growing(text, rise->id, rise->time_ms, rise->count);
	}
	return g_string_free(text, false);
}

static struct remembered *remember(struct baseline *baseline, const struct end *end)
{
	struct remembered *then = append(baseline);

	then->id = end->id;
	then->when = baseline->when;
	then->down = is_down(&end->link);
	then->growing = growing_text(&end->timeline.rises);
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

	for_each(end, &survey->ends)
		if (!end->missing && !end->is_node)
			remember(&baseline, end);
	index_baseline(&baseline);
	return baseline;
}

static bool has_had_trouble(const struct end *end)
{
	return end && (end->findings.count || find_in(one, &end->timeline.stretches, one->fault));
}

/* A device names its own cables, and not all the switches that are watched through it. */
static bool is_named(const struct selection *selection, const struct end *end)
{
	return selection->lid || selection->guid || selection->name || selection->hosts ||
	       (selection->target.device[0] && local_end(end));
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

/*
 * The rate of a link that has never run faster is always accepted, and others on request. What is
 * lost is retired only if it is named, by the selection or by the caller, or was so already.
 */
struct baseline make_acks(const struct survey *survey, bool accept_rates, bool names_all,
			  const char *note)
{
	struct baseline acks = { .when = this_moment() };

	for_each(end, &survey->ends) {
		const struct finding *slow = find_fault(end, FAULT_DEGRADED);
		bool retires = names_all || is_named(&survey->selection, end);
		struct remembered *ack;

		if (!needs_ack(survey, end))
			continue;

		ack = remember(&acks, end);
		ack->note = g_strdup(note);
		ack->down &= retires || end->retired;
		ack->missing = end->missing && (retires || end->retired);
		ack->dead_members = retires ? dead_members_text(&end->netdevs) :
					      g_strdup(end->ack ? end->ack->dead_members : NULL);
		ack->far = end->far ? port_key(&end->far->id) : (struct plug){};
		ack->accepted_mbps = end->accepted_mbps;
		ack->accepted_bus = end->accepted_bus;
		if (slow && (accept_rates || slow->stretch->never_faster))
			ack->accepted_mbps = end->link.mbps;
		if (accept_rates && find_fault(end, FAULT_PCIE))
			ack->accepted_bus = bus_link_share(&end->bus) * FULL_BUS;
	}
	return acks;
}
