// SPDX-License-Identifier: GPL-2.0
/* Gathers the facts about the selected ports, and has each port judged. */
#include "judge.h"
#include "select/select.h"

/* No host has more on its own cables. */
#define FEW_PORTS	40

#define MOST_TRIES	8

#define SUSPENDED	"pmactr is suspended; to count again, run \"pmactr resume\""

/* A command that takes a survey again and again names each problem once. */
static char *unless_lenient(const struct survey *survey, char *problem)
{
	if (!problem || !(survey->asks & ASK_LENIENT))
		return problem;

	if (!g_quark_try_string(problem))
		complain(g_strdup(g_intern_string(problem)));
	free(problem);
	return NULL;
}

/* To judge the rates of one node, the cabling is needed only if one of its links is slow. */
static bool defers_cabling(const struct survey *survey)
{
	return (survey->asks & (ASK_ONLY_RATES | ASK_LOSSES)) == ASK_ONLY_RATES &&
	       !selects_cables(survey) && (survey->selection.lid || survey->selection.guid);
}

static bool has_slow_link(const struct ends *ends)
{
	return find_in(end, ends, end->link.lanes && end->link.mbps < enabled_mbps(&end->link));
}

static char *load_cables(struct survey *survey)
{
	struct cables *cables = &survey->cabling.discovered;

	return cables->count ? NULL : unless_lenient(survey, load_cabling(cables));
}

static char *load_files(struct survey *survey)
{
	bool is_since_mark = has_period(survey) && !survey->period.since_text &&
			     !survey->period.until_text;
	char *problem;

	problem = place_period(&survey->period, &survey->mark) ?:
		  unless_lenient(survey, load_limits(survey->limits_path, checks,
						     !survey->no_module, &survey->limits));
	if (problem)
		return problem;

	if (is_since_mark) {
		index_baseline(&survey->mark);
		survey->period.since = place_moment(&survey->mark.when);
	}

	problem = load_acks(&survey->acks);
	if (problem)
		survey->acks.index.count = 0;
	problem = unless_lenient(survey, problem) ?:
		  (defers_cabling(survey) ? NULL : load_cables(survey));

	/* Without the map, a name would select only some of its nodes. */
	if (!problem && (survey->selection.name || survey->selection.hosts))
		problem = load_node_names();
	if (!problem && survey->selection.hosts)
		find_host_cables(survey->selection.hosts, &survey->cabling.discovered);
	if (!problem && survey->selection.hosts && survey->asks & ASK_SHARED)
		find_shared_cables(survey->selection.hosts, &survey->cabling.discovered);
	return problem;
}

static char *add_counted_ends(struct survey *survey)
{
	struct selection selection = selects_cables(survey) ? SELECT_ALL : survey->selection;
	char *problem;

	/* On a fabric, most of a dump would be traffic. */
	if (!(survey->asks & ASK_TOTALS)) {
		selection.only_sending = survey->selection.only_sending;
		selection.only_risen = !selection.own_cables && !(survey->asks & ASK_TRAFFIC);
		survey->has_only_risen = selection.only_risen;
		return walk_cables(&selection, &survey->cabling, add_counted_end, survey);
	}

	problem = fetch_ports(&selection, survey->asks & ASK_FRESH, &survey->cabling,
			      &survey->ports);
	for_each(port, &survey->ports) {
		struct port copy = *port;

		add_counted_end(&copy, survey);
		survey->ends.at[survey->ends.count - 1].port = port;
	}
	return problem;
}

/* A node that is or was away gets an end of its own, unless a watch of it has found no port. */
static void add_absences(struct survey *survey, const struct absences *absences)
{
	const size_t nr_ports = survey->ends.count;
	struct end *end;

	for_each(absence, absences) {
		end = search_first(&((struct ends){ survey->ends.at, nr_ports }), absence,
				   compare_ports);
		if (!end) {
			end = add_end(survey, &absence->id);
			end->is_node = true;
		}
		end->selected |= absence->selected;
		for (int ended = false; ended <= true; ended++)
			if (absence->findings[ended].count)
				*append(&end->findings) = absence->findings[ended];
	}
	if (absences->count) {
		sort(&survey->ends, compare_ports);
		join_ends(&survey->ends, &survey->cabling);
	}
}

/* Some of a node's neighbors cannot tell that it is away, as the others may have links. */
static bool has_all_neighbors(const struct survey *survey)
{
	const struct selection *selection = &survey->selection;

	return selects_cables(survey) ||
	       !(names_node(selection) || selection->own_cables || has_ports(&selection->ports));
}

/* What happened at one port may be explained by others, even by those that are not selected. */
static void build_timelines(struct survey *survey)
{
	g_autofree struct absences absences = {};
	bool only_rates = survey->asks & ASK_ONLY_RATES;

	if (survey->ends.count > FEW_PORTS && (!only_rates || survey->asks & ASK_LOSSES))
		index_history();
	for_each(end, &survey->ends) {
		if (end->local && end->selected && (!only_rates || survey->asks & ASK_TOTALS))
			read_adapter(survey, end);
		build_timeline(survey, end);
		recall_fastest(end);
	}
	if (only_rates)
		return;

	if (has_all_neighbors(survey))
		absences = find_absences(survey);
	add_absences(survey, &absences);
	excuse_queries(survey);
}

static void judge_end(struct survey *survey, struct end *end)
{
	review_ack(end);
	judge_rates(end);
	if (survey->asks & ASK_ONLY_RATES)
		return;

	excuse_stretches(end);
	run_checks(&survey->limits, end);
	doubt_cabling(&survey->selection, end);
}

/* A suspended module reports no port, which must not be taken for a host that has none. */
static bool has_module(struct survey *survey)
{
	if (!survey->no_module && is_suspended())
		survey->no_module = g_strdup(SUSPENDED);
	return !survey->no_module;
}

static char *find_ends(struct survey *survey)
{
	g_autofree char *problem = has_module(survey) ? add_counted_ends(survey) : NULL;

	/* It may have been suspended during the dump. */
	if (!has_module(survey))
		free(g_steal_pointer(&problem));

	/* The module finds no port for a device that has no counters, or that has gone. */
	if (problem && (survey->ends.count || (request_errno() && request_errno() != ENODEV)))
		return g_steal_pointer(&problem);

	/* The dump may have taken long. */
	if (has_history_changed())
		open_history();
	survey->known_ports = load_known_ports();
	if (defers_cabling(survey) && has_slow_link(&survey->ends))
		complain(load_cables(survey));

	sort(&survey->ends, compare_ports);
	unique(&survey->ends, compare_ports, free_end, NULL);
	add_host_ends(survey);
	apply_expectations(survey);
	sort(&survey->ends, compare_ports);
	join_ends(&survey->ends, &survey->cabling);
	choose_ends(survey);
	build_timelines(survey);
	for_each(end, &survey->ends)
		judge_end(survey, end);
	keep_chosen(survey);
	survey->no_hosts = unmatched_hosts(survey->selection.hosts);

	if (survey->ends.count || survey->no_module)
		return NULL;
	if (survey->no_hosts)
		return g_steal_pointer(&survey->no_hosts);
	if (selects_cables(survey))
		return walk_ports(&survey->selection, NULL, NULL);
	return g_steal_pointer(&problem);
}

/* Within a level, the state of the link comes before its counters. */
static int by_weight(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;

	return (int)b->level - (int)a->level ?: (int)b->fault - (int)a->fault ?:
	       a->ended - b->ended ?: a->counter - b->counter ?: strcmp(a->part, b->part);
}

/* The host as a whole gets an end if it has a finding. That end sorts first. */
static void judge_host(struct survey *survey)
{
	struct end host = {}, *end;

	doubt_the_record(survey, &host);
	if (!host.findings.count)
		return;

	end = add_end(survey, &(struct port_id){ .local.port = NONE, .remote_port = NONE });
	end->is_node = true;
	end->findings = host.findings;
	sort(&survey->ends, compare_ports);
	join_ends(&survey->ends, &survey->cabling);
}

static void conclude(struct survey *survey)
{
	if (!survey->period.until_text)
		doubt_silent_ends(&survey->ends);
	if (survey->ends.count && !(survey->asks & ASK_ONLY_RATES))
		judge_host(survey);

	for_each(end, &survey->ends) {
		if (local_end(end) && local_end(end)->ignored)
			for_each(finding, &end->findings)
				finding->level = MIN(finding->level, LEVEL_NOTE);
		sort(&end->findings, by_weight);
		end->level = end->findings.count ? end->findings.at->level : LEVEL_OK;
	}
}

/* Sets @is_torn if the recorder has changed the history under it. */
static char *try_survey(struct survey *survey, bool *is_torn)
{
	char *problem = fetch_schema();

	if (problem && lacks_module())
		survey->no_module = g_steal_pointer(&problem);

	survey->has_recorder = is_recorder_at_work();
	survey->booted_at = boot_wall_ms();
	open_history();
	survey->local_ports = list_local_ports();
	problem = problem ?: load_files(survey) ?: find_ends(survey);
	survey->lost_at = history_lost_at();
	if (!problem && (survey->period.since_text || survey->period.until_text))
		find_period_gaps(survey);

	*is_torn = has_history_changed();
	survey->no_history = close_history();
	if (*is_torn && !survey->no_history)
		survey->no_history = g_strdup("the history changed each time that it was read");
	if (!problem)
		conclude(survey);
	return problem ?: g_steal_pointer(&survey->no_log);
}

/*
 * The caller fills in the fields of the question, and leaves the others at zero. Neither a history
 * that cannot be read nor a module that is not loaded makes this fail.
 */
char *take_survey(struct survey *survey)
{
	struct survey asked = *survey;
	char *problem;
	bool is_torn;

	for (int tries = 1; ; tries++) {
		problem = try_survey(survey, &is_torn);
		if (!is_torn || tries == MOST_TRIES || survey->port_callback)
			break;

		if (asked.mark.when.wall_ms) {
			asked.mark = survey->mark;
			survey->mark = (struct baseline){};
		}
		free_survey(survey);
		free(problem);
		*survey = asked;
	}
	if (survey->no_hosts && !survey->selection.hosts->is_reported) {
		complain(g_strdup(survey->no_hosts));
		survey->selection.hosts->is_reported = true;
	}
	return problem;
}

void free_survey(struct survey *survey)
{
	for_each(port, &survey->ports)
		free(port->gains.at);
	for_each(end, &survey->ends)
		free_end(end, NULL);
	free(survey->ends.at);
	free_limits(&survey->limits);
	free_baseline(&survey->acks);
	free_baseline(&survey->mark);
	free_cabling(&survey->cabling);
	free(survey->local_ports.at);
	free(survey->known_ports.at);
	free(survey->ports.at);
	free(survey->log.at);
	free(survey->log_index.at);
	free(survey->no_module);
	free(survey->no_history);
	free(survey->no_log);
	free(survey->no_hosts);
	free(survey->no_shared);
	free(survey->silences.at);
	free(survey->gaps.text);
}

/* The ports of a survey with ASK_TOTALS, whose links are now as it has judged them. */
struct ports *judged_ports(struct survey *survey)
{
	for_each(end, &survey->ends)
		if (end->port)
			survey->ports.at[end->port - survey->ports.at].link = end->link;
	return &survey->ports;
}
