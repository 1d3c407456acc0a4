// SPDX-License-Identifier: GPL-2.0
/* A finding in words. */
#include <ctype.h>

#include "print.h"

#define DATE_LENGTH	strlen("2026-12-27 ")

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
	g_autofree char *name = counter_text(rise->counter, rise->part);
	g_autofree char *window = duration_text(rise->limit.window_ms);
	g_autofree char *limit = count_text(rise->limit.count);
	g_autofree char *recent = count_text(rise->recent);
	g_autofree char *count = count_text(rise->count);
	g_autofree char *age = age_text(rise->age_ms);
	g_autofree char *lost = count_text(rise->with_loss);
	const char *held = rise->ended && rise->is_held ? ", held until an ack" : "";
	g_autofree char *text = NULL;

	text = g_strdup_printf("%s +%s, last %s ago", name, count, age);
	if (rise->level < LEVEL_UNKNOWN && rise->with_loss)
		return g_strdup_printf("%s (%s as the link went down)", text, lost);
	if (rise->level < LEVEL_UNKNOWN)
		return g_steal_pointer(&text);
	if (rise->level == LEVEL_UNKNOWN)
		return g_strdup_printf("%s (the log is too full to tell how many in %s)", text,
				       window);
	if (rise->recent == rise->count)
		return g_strdup_printf("%s (limit %s in %s%s)", text, limit, window, held);
	return g_strdup_printf("%s (%s in %s, limit %s%s)", text, recent, window, limit, held);
}

static char *old_errors_text(const struct finding *old)
{
	g_autofree char *count = count_text(old->count);

	return g_strdup_printf("%s was %s at %s before pmactr began to count",
			       counters[old->counter].name, old->was_full ? "full" : "already",
			       count);
}

static char *lane_text(const struct finding *lane)
{
	g_autofree char *count = count_text(lane->count);
	g_autofree char *name = counter_text(lane->counter, lane->part);
	g_autofree char *usual = count_text(lane->usual);

	return g_strdup_printf("%s +%s, against %s on the other lanes", name, count, usual);
}

static char *bit_errors_text(const struct finding *finding)
{
	g_autofree char *since = time_text(boot_wall_ms() + finding->fec.risen_at);
	g_autofree char *duration = age_text(finding->duration_ms);
	g_autofree char *part = printable(finding->part);
	GString *text = g_string_new(NULL);

	g_string_printf(text, "estimated bit error rate %s%s%s%.1e before FEC, %.2g after it",
			*part ? "of " : "", part, *part ? " " : "", finding->fec.raw,
			finding->effective_rate);
	if (finding->fec.has_risen)
		g_string_append_printf(text, ", up from %.1e since %s", finding->fec.usual, since);
	if (finding->ended)
		g_string_append_printf(text, ", for %s", duration);
	if (finding->level)
		g_string_append_printf(text, " (limit %.2g before FEC)", finding->rate_limit);
	return g_string_free(text, false);
}

/* "from DATE TIME to TIME". The date is not said twice. */
char *span_text(struct span span)
{
	g_autofree char *from = time_text(boot_wall_ms() + span.from);
	g_autofree char *until = time_text(boot_wall_ms() + span.until);

	if (span.from == LONG_AGO)
		return g_strdup_printf("to %s", until);
	return g_strdup_printf("from %s to %s", from,
			       until + (strncmp(from, until, DATE_LENGTH) ? 0 : DATE_LENGTH));
}

static char *waiting_text(const struct finding *finding)
{
	static const char * const states[EPISODE_KINDS] = {
		[ROOT_SLOW_RECEIVER] = "led to a slow receiver",
		[ROOT_DEGRADED_LINK] = "was too slow for its traffic",
		[ROOT_FULL_LINK] = "was full", [ROOT_UNKNOWN] = "was where the waiting ended",
		[EPISODE_HELD_UP] = "was held up", [EPISODE_PAUSED] = "was paused",
		[EPISODE_PAUSING] = "paused its switch",
	};
	g_autofree char *figures = episode_text(&finding->episode);
	g_autofree char *duration = age_text(finding->duration_ms);
	g_autofree char *part = printable(finding->part);
	g_autofree char *span = span_text(finding->away);

	return g_strdup_printf("%s%s%s%s for %s, %s: it %s", states[finding->episode.kind],
			       *part ? " (" : "", part, *part ? ")" : "", duration, span, figures);
}

static char *outage_text(const struct finding *outage, const char *state)
{
	g_autofree char *duration = age_text(outage->duration_ms);

	if (outage->count > 1)
		return g_strdup_printf("%s %llu times, for %s in all", state, outage->count,
				       duration);
	return outage->duration_ms ? g_strdup_printf("%s for %s", state, duration) :
				     g_strdup(state);
}

static char *degraded_text(const struct end *end, const struct finding *finding)
{
	const struct link *link = &finding->stretch->link;
	g_autofree char *best = pace_text(link->best, &end->link);
	g_autofree char *pace = pace_text(link_pace(link), &end->link);
	g_autofree char *was = link->best.lanes ?
			       g_strdup_printf("was degraded from %s to %s", best, pace) :
			       g_strdup_printf("was at only %s", pace);

	if (finding->ended)
		return outage_text(finding, was);
	if (!link->best.lanes)
		return g_strdup_printf("degraded: %g Gb/s, but %g is expected",
				       true_mbps(link) / 1e3, link->best_mbps / 1e3);
	if (finding->stretch->never_faster)
		return g_strdup_printf("degraded: %s, but both ends enable %s", pace, best);
	return g_strdup_printf("degraded from %s to %s", best, pace);
}

static char *down_text(const struct end *end, const struct finding *finding)
{
	g_autofree char *part = printable(finding->part);
	g_autofree char *link = g_strconcat("the link ", *part ? "of " : NULL, part, " ", NULL);
	g_autofree char *was = g_strconcat(link, "was down", NULL);

	if (finding->ended)
		return outage_text(finding, was);
	return g_strdup_printf("%sis down (%s)", link, finding->reason ?: end->link.phys_state);
}

static char *bus_text(const struct bus_link *bus)
{
	g_autofree char *address = printable(bus->address);

	return g_strdup_printf("PCIe x%u at %g GT/s, not x%u at %g GT/s (%s)", bus->width,
			       bus->speed, bus->most_width, bus->most_speed, address);
}

static char *shortfall_text(const struct finding *finding)
{
	static const char * const layers[] = { "", "InfiniBand ", "Ethernet " };
	const struct expectation *expected = &finding->expected;
	g_autofree char *rate = g_strdup_printf(" at %g Gb/s", expected->mbps / 1e3);

	if (!expected->count)
		return g_strdup("no port has a link");
	return g_strdup_printf("only %u of %u %slinks are active%s", finding->found,
			       expected->count, layers[expected->layer],
			       expected->mbps ? rate : "");
}

static char *missing_text(const struct end *end)
{
	g_autofree char *bus = end->known ? printable(bus_address(&end->known->port)) : NULL;

	return bus ? g_strdup_printf("the adapter at %s is missing", bus) :
		     g_strdup("expected, but the host has no such port");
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
	return g_strdup_printf("silent for %s%s%s", age, ports ? ", on " : "", ports ?: "");
}

/* The same words serve for the gaps in the record. */
static char *away_text(const struct finding *finding, const char *state)
{
	g_autofree char *from = time_text(boot_wall_ms() + finding->away.from);
	g_autofree char *span = finding->ended ? span_text(finding->away) : NULL;
	GString *text = g_string_new(state);

	if (finding->count > 1)
		g_string_append_printf(text, " %llu times, last", finding->count);
	if (span)
		g_string_append_printf(text, " %s", span);
	else if (finding->away.from != LONG_AGO)
		g_string_append_printf(text, " since %s", from);
	if (finding->nr_cables)
		g_string_append_printf(text, ", with %zu links down", finding->nr_cables);
	if (finding->unchecked)
		g_string_append(text, "; it may be another host, so run pmactr discover");
	return g_string_free(text, false);
}

static char *reason_text(const struct finding *finding)
{
	g_autofree char *part = printable(finding->part);

	return g_strconcat(part, *part ? " " : "", finding->reason, NULL);
}

char *finding_text(const struct end *end, const struct finding *finding)
{
	switch (finding->fault) {
	case FAULT_OLD_ERRORS:
		return old_errors_text(finding);
	case FAULT_BIT_ERRORS:
		return bit_errors_text(finding);
	case FAULT_WAITING:
		return waiting_text(finding);
	case FAULT_LANE:
		return lane_text(finding);
	case FAULT_RISE:
		return rise_text(finding);
	case FAULT_SATURATED:
		return g_strdup_printf("%s is saturated", counters[finding->counter].name);
	case FAULT_DEGRADED:
		return degraded_text(end, finding);
	case FAULT_GROUP:
		return g_strdup_printf("the group %s cannot be read", group_names[finding->group]);
	case FAULT_PCIE:
		return finding->ended ? outage_text(finding, "the PCIe link was narrow or slow") :
					bus_text(&end->bus);
	case FAULT_EXPECTED:
		return shortfall_text(finding);
	case FAULT_MISSING:
		return finding->ended ? outage_text(finding, "the adapter was missing") :
					missing_text(end);
	case FAULT_AWAY:
		return away_text(finding, finding->ended ? "was away" : "is away");
	case FAULT_NO_RECORD:
		return finding->ended ? away_text(finding, finding->reason ?: "no record") :
					printable_line(finding->reason);
	case FAULT_DOWN:
		return down_text(end, finding);
	case FAULT_INACTIVE:
		return finding->ended ? outage_text(finding, "the link was up but not active") :
		       g_strdup_printf("the link is in state %s, not active", end->link.state);
	case FAULT_SILENT:
		return finding->ended ? outage_text(finding, "was silent") : silent_text(end);
	default:
		return reason_text(finding);
	}
}

static void print_excuse(const char *before, const char *what, __u64 count, enum excuse excuse)
{
	static const char * const reasons[EXCUSES] = {
		[EXCUSE_ACK] = "it was acknowledged",
		[EXCUSE_BOOT] = "the host was starting or stopping",
		[EXCUSE_BRIEF] = "it passed quickly",
		[EXCUSE_DISABLED] = "the host had disabled it",
		[EXCUSE_MOVED] = "it was at work elsewhere",
		[EXCUSE_AWAY] = "a whole node was away",
		[EXCUSE_QUERIES] = "those were queries to a silent node",
	};
	g_autofree char *times = count ? plural_text(count, "time") : NULL;

	if (count && reasons[excuse])
		printf("%s: %s %s, which is not held against it: %s", before, what, times,
		       reasons[excuse]);
}

/* What happened to a port in the time that was asked about, and is no finding. */
void print_excuses(const char *separator, const struct end *end)
{
	g_autofree char *name = end_name(&end->id);
	g_autofree char *before = g_strconcat(separator, name, NULL);
	const struct rises *rises = &end->timeline.rises;
	__u64 states[MAX_CHECKS][EXCUSES] = {}, errors[EXCUSES] = {};
	unsigned int i;

	for_each(stretch, &end->timeline.stretches)
		states[stretch->fault][stretch->excuse] += !stretch->part[0] &&
			stretch->span.until > end->question.from &&
			stretch->span.from <= end->question.until;
	for (i = EXCUSES; end->timeline.stretches.count && i < MAX_CHECKS * EXCUSES; i++)
		print_excuse(before, checks[i / EXCUSES].name, states[i / EXCUSES][i % EXCUSES],
			     i % EXCUSES);

	for_each(rise, rises) {
		errors[rise->excuse] += rise->excused;
		if (rise + 1 < rises->at + rises->count && rise[1].counter == rise->counter)
			continue;
		for (i = 0; i < EXCUSES; errors[i++] = 0)
			print_excuse(before, counters[rise->counter].name, errors[i], i);
	}
}
