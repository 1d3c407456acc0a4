// SPDX-License-Identifier: GPL-2.0
/* Gathers the selected ports, and finds which of them share a cable. */
#include <stdlib.h>

#include "base/array.h"
#include "fec.h"
#include "kernel/ports.h"
#include "kernel/sysfs.h"
#include "recent.h"
#include "states.h"
#include "store/cabling.h"
#include "survey.h"

struct gathering {
	struct ends *ends;
	const struct selection *selection;
	const struct baseline *baseline;
	__u64 corrections;
};

static void note_counters(const struct gathering *gathering, struct end *end, struct port *port)
{
	const struct remembered *then = recall(gathering->baseline, &port->id);
	__u64 whole[MAX_COUNTERS];
	struct finding *finding;
	unsigned int i;

	for_each_counter(i, port->risen)
		whole[i] = port->totals[i] - port->initial[i];
	subtract(port, then);
	end->since = port->since;
	end->was_down = port->since == SINCE_MARK && then->down;
	judge_fec(end, port, then);

	for_each_counter(i, port->risen & ~gathering->corrections) {
		finding = append(&end->findings);
		*finding = (struct finding) {
			FAULT_RISE, LEVEL_NOTE, i, port->totals[i], port->rise_age_ms[i], whole[i]
		};
		if (counters[i].kind != PMACTR_KIND_ERROR)
			finding->level = LEVEL_OK;
	}

	/* A port that is down has nothing to count. */
	for_each_counter(i, is_down(&port->link) ? 0 : port->saturated) {
		if (counters[i].kind != PMACTR_KIND_ERROR)
			continue;
		*append(&end->findings) = (struct finding){ FAULT_SATURATED, LEVEL_NOTE, i };
	}
}

static void gather(struct port *port, void *data)
{
	const struct gathering *gathering = data;
	const struct selection *selection = gathering->selection;
	struct end *end = append(gathering->ends);

	end->id = port->id;
	end->state = port->state;
	end->age_ms = port->age_ms;
	end->infiniband = port->infiniband;
	end->link = port->link;
	end->named = has_ports(&selection->ports) ||
		     (!port->id.remote && selection->target.port != NONE);
	note_counters(gathering, end, port);
}

static void put_in_order(struct ends *ends)
{
	size_t i, kept = 0;

	sort(ends, compare_ports);
	for (i = 0; i < ends->count; i++) {
		if (kept && !compare_ports(&ends->at[kept - 1], &ends->at[i]))
			free(ends->at[i].findings.at);
		else
			ends->at[kept++] = ends->at[i];
	}
	ends->count = kept;
}

static const struct cable *find_cable(const struct cables *cabling, const struct port_id *id)
{
	struct plug plug = { id->guid, id->remote_port };

	if (!id->remote)
		plug = (struct plug){ device_guid(id->local.device), id->local.port };
	return search_first(cabling, &plug, compare_plugs);
}

/* The far end of a host's cable may be watched as a port of its switch, and not as a peer. */
static void gather_far_ends(struct gathering *gathering, const struct cables *cabling)
{
	size_t i, count = gathering->ends->count;

	for (i = 0; i < count; i++) {
		const struct port_id *id = &gathering->ends->at[i].id;
		const struct cable *cable = id->remote ? NULL : find_cable(cabling, id);
		struct selection far = { id->local, .only_risen = true };

		if (!cable || (unsigned int)cable->far.port > PMACTR_MAX_PORT)
			continue;
		far.guid = cable->far.guid;
		add_port(&far.ports, cable->far.port);
		walk_any_ports(&far, gather, gathering);
	}
}

static void join(struct end *a, struct end *b)
{
	if (a && b && a != b && !a->far && !b->far) {
		a->far = b;
		b->far = a;
	}
}

/* A peer is known first-hand, and so comes before what was discovered. */
static void join_ends(struct ends *ends, const struct cables *cabling)
{
	struct port_id far = {};
	struct end *end;

	for_each(end, ends) {
		far.local = end->id.local;
		far.remote_port = NONE;
		if (end->id.peer)
			join(end, search_first(ends, &far, compare_ports));
	}

	far.remote = true;
	for_each(end, ends) {
		end->cable = find_cable(cabling, &end->id);
		if (!end->cable || end->far)
			continue;

		far.local = end->id.local;
		far.guid = end->cable->far.guid;
		far.remote_port = end->cable->far.port;
		join(end, search_first(ends, &far, compare_ports));
	}
}

/* Within a level, the state of the link comes before its counters. */
static int by_weight(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;

	return (int)b->level - (int)a->level ?: (int)b->fault - (int)a->fault ?:
	       a->counter - b->counter;
}

/* Only what rose after the baseline counts. Exits on an error. */
struct survey take_survey(const struct selection *selection, const struct baseline *baseline,
			  const struct limits *limits)
{
	struct survey survey = { .cabling = load_cabling() };
	struct gathering gathering = { &survey.ends, selection, baseline,
				       counters_of_kind(PMACTR_KIND_CORRECTION) };
	struct selection risen = *selection;
	struct end *end;

	risen.only_risen = true;
	walk_ports(&risen, gather, &gathering);
	if (selection->own_cables)
		gather_far_ends(&gathering, &survey.cabling);
	put_in_order(&survey.ends);
	join_ends(&survey.ends, &survey.cabling);

	judge_counters(&survey.ends, limits);
	judge_states(&survey.ends, limits);
	for_each(end, &survey.ends) {
		sort(&end->findings, by_weight);
		end->level = end->findings.count ? end->findings.at->level : LEVEL_OK;
	}
	return survey;
}

void free_survey(struct survey *survey)
{
	struct end *end;

	for_each(end, &survey->ends)
		free(end->findings.at);
	free(survey->ends.at);
	free(survey->cabling.at);
}
