// SPDX-License-Identifier: GPL-2.0
/* Decides what on a timeline is no fault of the port. absence.c adds the nodes that were away. */
#include "judge.h"

/* An adapter that has not answered for this long is dead. */
#define DEAD_MS		30000

/* More than the queries that one silent node gets in the minute that an entry covers. */
#define MOST_QUERIES	60

static void excuse_from(struct stretch *stretch, enum excuse excuse, __s64 at)
{
	if (stretch->excuse && stretch->excused_from <= at)
		return;
	stretch->excuse = excuse;
	stretch->excused_from = at;
}

static void excuse_rise(struct rise *rise, enum excuse excuse, __u64 count)
{
	count = MIN(count, rise->asked);
	rise->asked -= count;
	rise->of_module -= MIN(count, rise->of_module);
	rise->excused += count;
	rise->excuse = count ? excuse : rise->excuse;
}

/* Excuse what the counters of @part have from a loss: one link_downed, and the errors with it. */
static void excuse_counts(struct timeline *timeline, struct span span, const char *part,
			  enum excuse excuse)
{
	bool is_counted = false;

	for_each(rise, &timeline->rises) {
		if (!spans_meet(span, rise->span) || strcmp(rise->part, part))
			continue;

		if (rise->link_lost) {
			excuse_rise(rise, excuse, rise->asked);
		} else if (is_link_downed(rise) && !is_counted && rise->asked) {
			excuse_rise(rise, excuse, 1);
			is_counted = true;
		}
	}
}

void excuse_loss(struct timeline *timeline, struct stretch *loss, enum excuse excuse)
{
	excuse_from(loss, excuse, LONG_AGO);
	excuse_counts(timeline, loss->span, "", excuse);
}

/* A link that the host has set down has to return soon after it is set up again. */
static void excuse_disabled(struct end *end, struct stretch *disabled)
{
	struct timeline *timeline = &end->timeline;

	if (!disabled->is_present || end->netdevs.count == 1)
		excuse_from(disabled, EXCUSE_DISABLED, LONG_AGO);
	excuse_counts(timeline, disabled->span, "", EXCUSE_DISABLED);
	excuse_counts(timeline, disabled->span, disabled->part, EXCUSE_DISABLED);

	for_each(stretch, &timeline->stretches)
		if (stretch->fault == FAULT_DOWN && !stretch->is_present &&
		    (!stretch->part[0] || !strcmp(stretch->part, disabled->part)) &&
		    spans_meet(stretch->span, disabled->span) &&
		    stretch->span.from >= disabled->span.from - SLACK_MS &&
		    stretch->span.until <= disabled->span.until + SETTLING_MS)
			excuse_from(stretch, EXCUSE_DISABLED, LONG_AGO);
}

/* Was the track seen in a better state than @rate after that time? Down is the worst. */
static bool was_better_after(const struct end *end, enum fault track, unsigned int rate, __s64 at)
{
	return find_in(stretch, &end->timeline.stretches,
		       stretch->track == track && !stretch->part[0] && stretch->last_seen_at > at &&
		       (rate ? stretch->rate > rate : stretch->fault != FAULT_DOWN));
}

/* An ack accepts a rate, for both ends of the cable, until the link has run faster. */
static unsigned int accepted_mbps(const struct end *end, const struct remembered *ack)
{
	const struct known_port *known = local_end(end) ? local_end(end)->known : NULL;

	if (!ack || !ack->accepted_mbps ||
	    was_better_after(end, FAULT_DOWN, ack->accepted_mbps, ack->at) ||
	    (known && known->fastest_at > ack->at &&
	     pace_mbps(known->link.fastest) > ack->accepted_mbps))
		return 0;
	return ack->accepted_mbps;
}

/* An ack retires a port that is down, until it or the node at its far end has been up again. */
static bool is_retired(const struct end *end)
{
	const struct remembered *ack = end->ack;

	if (!ack || !ack->down || end->overdue || was_better_after(end, FAULT_DOWN, 0, ack->at) ||
	    (end->known && end->known->up_at > ack->at))
		return false;

	return !find_in(rise, &end->timeline.rises, is_link_downed(rise) && !rise->part[0] &&
			rise->span.from > ack->at && rise->count && !rise->is_untimed);
}

/* Find out which of the things that the port's ack has accepted still hold. */
void review_ack(struct end *end)
{
	const struct remembered *ack = end->ack;

	end->accepted_mbps = accepted_mbps(end, ack);
	if (!end->accepted_mbps && end->far && end->far->ack &&
	    (!ack || ack->at <= end->far->ack->at))
		end->accepted_mbps = accepted_mbps(end->far, end->far->ack);
	if (ack && ack->accepted_bus && !(end->known && end->known->bus_rose_at > ack->at) &&
	    !was_better_after(end, FAULT_PCIE, ack->accepted_bus, ack->at))
		end->accepted_bus = ack->accepted_bus;
	if (!end->missing)
		end->retired = is_retired(end);
}

static bool is_acknowledged(const struct end *end, const struct stretch *stretch)
{
	const struct netdev *member = find_netdev(&end->netdevs, stretch->part);

	if (stretch->fault == FAULT_DEGRADED)
		return end->accepted_mbps && stretch->rate >= end->accepted_mbps &&
		       !stretch->link.best_mbps;
	if (stretch->fault == FAULT_PCIE)
		return end->accepted_bus && stretch->rate >= end->accepted_bus;
	if (stretch->fault == FAULT_MISSING)
		return end->retired && stretch->is_present;
	if (stretch->fault == FAULT_DOWN && member)
		return stretch->is_present && is_dead_since(end->ack, member);
	return stretch->fault == FAULT_DOWN && end->retired && !end->named && !end->expected;
}

/* Most hosts and switches have ports that are down because nothing is plugged in. */
static bool was_in_use(const struct end *end)
{
	return end->named || end->expected || end->link.best.lanes || end->cable ||
	       find_in(rise, &end->timeline.rises, is_link_downed(rise) && rise->count) ||
	       find_in(netdev, &end->netdevs,
		       netdev->has_had_carrier && (end->uncounted || end->local->uplink));
}

static enum excuse find_excuse(const struct end *end, const struct stretch *stretch)
{
	bool is_brief = stretch->span.until != FAR_AHEAD && stretch->longest_ms <= SETTLING_MS;
	bool is_first = stretch->span.from == LONG_AGO || !stretch->is_loss;

	if (stretch->fault == FAULT_SILENT)
		return MIN(stretch->span.until, uptime_ms()) - stretch->seen_from < DEAD_MS ?
		       EXCUSE_BRIEF : EXCUSE_NONE;
	if (stretch->fault == FAULT_MISSING &&
	    (stretch->has_moved || (end->local && end->local->is_virtual)))
		return EXCUSE_MOVED;
	if (is_brief && stretch->meets_boot && stretch->fault != FAULT_DEGRADED &&
	    stretch->fault != FAULT_PCIE)
		return EXCUSE_BOOT;
	if (is_brief && stretch->fault == FAULT_INACTIVE &&
	    ((stretch > end->timeline.stretches.at && is_outage(stretch - 1)) ||
	     find_loss(&end->timeline, stretch->span)))
		return EXCUSE_BRIEF;
	if (is_outage(stretch) && is_first &&
	    (stretch->is_present ? !was_in_use(end) :
				   stretch->span.from == LONG_AGO && !stretch->link.best.lanes))
		return EXCUSE_UNUSED;
	return EXCUSE_NONE;
}

/* Is its link down, and is that no fault? */
bool is_spare(const struct end *end)
{
	for_each(stretch, &end->timeline.stretches)
		if (is_outage(stretch) && stretch->is_present)
			return stretch->excuse == EXCUSE_UNUSED || stretch->excuse == EXCUSE_ACK;
	return false;
}

/* No job crosses the PCIe link of a spare adapter. A port of it that is in use speaks for it. */
static void excuse_bus(struct timeline *timeline)
{
	for_each(stretch, &timeline->stretches)
		if (stretch->fault == FAULT_PCIE)
			excuse_from(stretch, EXCUSE_UNUSED, LONG_AGO);
	for_each(rise, &timeline->rises)
		if (g_str_has_prefix(counters[rise->counter].name, "pcie_"))
			excuse_rise(rise, EXCUSE_UNUSED, rise->asked);
}

void excuse_stretches(struct end *end)
{
	const struct remembered *ack = end->ack ?: end->far ? end->far->ack : NULL;
	const struct remembered *then = end->then;

	for_each(stretch, &end->timeline.stretches) {
		if (!stretch->fault || stretch->is_counted)
			continue;
		if (stretch->is_disabled)
			excuse_disabled(end, stretch);
		if (find_excuse(end, stretch))
			excuse_from(stretch, find_excuse(end, stretch), LONG_AGO);
		if (ack && stretch->span.until > ack->at && is_acknowledged(end, stretch))
			excuse_from(stretch, EXCUSE_ACK, ack->at);

		/* A remote port that was already down at a mark is no news about the time after. */
		if (is_outage(stretch) && stretch->is_present && end->id.remote && !end->named &&
		    end->question.is_period && then && then->down && stretch->span.from <= then->at)
			excuse_from(stretch, EXCUSE_UNUSED, LONG_AGO);
	}

	if (end->local && is_spare(end))
		excuse_bus(&end->timeline);

	/* An ack covers what a port had counted while it could not be read. */
	for_each(rise, &end->timeline.rises)
		if (!end->question.is_period && then && rise->source == SOURCE_MODULE &&
		    rise->span.from < rise->made_at && rise->span.from <= then->at)
			excuse_rise(rise, EXCUSE_ACK, rise->asked);
}

/* A node is logged as failing only after several tries. */
static void add_failing_nodes(struct survey *survey)
{
	for_each(event, module_log(survey)) {
		if (event->port.remote && event->type == PMACTR_EVENT_FAILING)
			*append(&survey->silences) = (struct silence) {
				{ event->made_at - MINUTE_MS, FAR_AHEAD }, event->port.guid
			};
		if (event->port.remote && event->type == PMACTR_EVENT_RECOVERED)
			for_each(silence, &survey->silences)
				if (silence->guid == event->port.guid)
					silence->span.until = MIN(silence->span.until,
								  event->made_at);
	}
}

static int by_node(const void *first, const void *second)
{
	const struct silence *a = first, *b = second;

	return compare_u64(a->guid, b->guid);
}

/* The log and the neighbors may both tell of a node's silence, which counts once. */
static bool has_enough_silences(const struct silences *silences, const struct rise *rise)
{
	__u64 queries = 0, guid = 0;

	for_each(silence, silences) {
		if (!spans_meet(silence->span, rise->span) || (guid && silence->guid == guid))
			continue;
		guid = silence->guid;
		queries += MOST_QUERIES;
		if (queries >= rise->count)
			return true;
	}
	return false;
}

/*
 * pmactr goes on asking a node that has gone. A switch counts such a query as a discard while the
 * route leads to a link that is not active, and as a relay error once there is no route.
 */
static bool may_be_queries(const struct end *end, const struct rise *rise)
{
	const char *name = counters[rise->counter].name;
	struct span lately = { rise->made_at - SETTLING_MS, rise->span.until };

	if (!strcmp(name, "port_xmit_discards") || !strcmp(name, "xmit_inactive_discards"))
		return rise->span.from < rise->made_at ||
		       (end->cable && find_loss(&end->timeline, lately));
	return !strcmp(name, "port_rcv_switch_relay_errors") ||
	       !strcmp(name, "rcv_dlid_mapping_errors");
}

void excuse_queries(struct survey *survey)
{
	add_failing_nodes(survey);
	sort(&survey->silences, by_node);
	for_each(end, &survey->ends)
		for_each(rise, &end->timeline.rises)
			if (survey->silences.count && may_be_queries(end, rise) &&
			    has_enough_silences(&survey->silences, rise))
				excuse_rise(rise, EXCUSE_QUERIES, rise->asked);
}
