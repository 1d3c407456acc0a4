// SPDX-License-Identifier: GPL-2.0
/* Finds the parts of a period of which there is no record, for all ports or for some. */
#include "judge.h"

/* A finding about the parts of the period that none of the records covers, if there are any. */
struct finding find_gaps(const struct spans *records, const struct period *period)
{
	__s64 from = period->since, until = MIN(period->until, uptime_ms());
	struct finding finding = { .counter = NONE, .ended = true };

	/* A period that reaches back before 1970 has no beginning that could be named. */
	if (from < -boot_wall_ms())
		from = records->count && records->at->from <= until ? records->at->from : LONG_AGO;
	for (size_t i = 0; i <= records->count; i++) {
		__s64 next = i < records->count ? records->at[i].from : FAR_AHEAD;
		struct span gap = { from, MIN(next, until) };
		bool is_whole = from <= period->since && next > until;

		if (gap.until - gap.from > SLACK_MS || is_whole) {
			finding.fault = FAULT_NO_RECORD;
			finding.count++;
			finding.away = gap;
			finding.duration_ms += from == LONG_AGO ? 0 : gap.until - gap.from;
			finding.level = is_whole ? LEVEL_UNKNOWN : LEVEL_NOTE;
		}
		if (next > until)
			break;
		from = MAX(from, records->at[i].until);
	}
	return finding;
}

/* A cable between a host and a switch goes by the host's name. */
static const char *name_of(const struct port_id *id, const struct cable *cable)
{
	g_autofree char *number = g_strdup_printf(id->guid ? "0x%016llx" : "lid %llu",
						  id->guid ?: id->lid);
	const char *name = id->remote ? node_name(id) : id->local.device;
	struct port_id far = cable ? far_end_of(cable, &id->local) : *id;

	if (cable && id->remote && !id->peer && cable->near_kind == NODE_ADAPTER)
		name = host_of_adapter(id) ?: name;
	else if (cable && id->remote && !id->peer && cable->far_kind == NODE_ADAPTER)
		name = host_of_adapter(&far) ?: name;
	return g_intern_string(*name ? name : number);
}

/* Add a port that lacks more of the record than all do, such as one whose watch is new. */
void add_port_gaps(struct gaps *gaps, const struct port_id *id, __s64 counted_from,
		   const struct cable *cable)
{
	g_autofree struct spans spans = {};
	struct finding own;

	if (counted_from <= gaps->period->since || !(port_key(id).guid || id->lid))
		return;

	spans = counted_spans(id);
	*append(&spans) = (struct span){ counted_from, FAR_AHEAD };
	sort(&spans, compare_spans);

	/* After each boot, the watches start a little later than the module. */
	own = find_gaps(&spans, gaps->period);
	if (own.level <= gaps->of_all.level &&
	    own.duration_ms <= gaps->of_all.duration_ms + gaps->of_all.count * MINUTE_MS)
		return;

	*append(&gaps->names) = name_of(id, cable);
	if (own.level > gaps->of_some.level || own.duration_ms > gaps->of_some.duration_ms)
		gaps->of_some = own;
}

/* Call this after the last port. */
void name_gaps(struct gaps *gaps)
{
	g_autofree char *names = NULL;

	sort_names(&gaps->names);
	names = names_text(&gaps->names);
	free(g_steal_pointer(&gaps->names.at));
	gaps->text = g_strconcat("no record of ", names, NULL);
	gaps->of_some.reason = gaps->text;
}
