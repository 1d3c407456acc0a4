// SPDX-License-Identifier: GPL-2.0
/* Gathers the facts about the selected ports, and has each port judged. */
#include "judge.h"
#include "select/select.h"

static char *unless_lenient(const struct survey *survey, char *problem)
{
	if (!(survey->asks & ASK_LENIENT))
		return problem;

	complain(problem);
	return NULL;
}

static char *load_files(struct survey *survey)
{
	char *problem;

	problem = place_period(&survey->period, &survey->mark) ?:
		  unless_lenient(survey, load_limits(survey->limits_path, !survey->no_module,
						     &survey->limits));
	if (problem)
		return problem;

	if (survey->asks & ASK_SINCE_MARK) {
		index_baseline(&survey->mark);
		survey->period.since = place_moment(&survey->mark.when);
	}

	problem = load_acks(&survey->acks);
	if (problem)
		survey->acks.index.count = 0;
	return unless_lenient(survey, problem) ?:
	       unless_lenient(survey, load_cabling(&survey->cabling.discovered));
}

static char *add_counted_ends(struct survey *survey)
{
	struct selection selection = survey->asks & ASK_BOTH_ENDS ? SELECT_ALL : survey->selection;
	const struct port *port;
	char *problem;

	/* On a fabric, most of a dump would be traffic. */
	if (!(survey->asks & ASK_TOTALS)) {
		selection.only_sending = survey->selection.only_sending;
		selection.only_risen = !selection.own_cables && !(survey->asks & ASK_TRAFFIC);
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

static bool is_selected(const struct selection *selection, const struct end *end)
{
	struct port_id by_bus = end->id;

	if (end->known)
		g_strlcpy(by_bus.local.device, bus_address(&end->known->port), DEVICE_SIZE);
	return selects(selection, &end->id) || (end->missing && selects(selection, &by_bus));
}

/* Drop the ends that are not selected, and the missing ones that have been acknowledged. */
static void keep_selected(struct survey *survey)
{
	g_autofree bool *kept = g_new0(bool, survey->ends.count);
	const struct selection *selection = &survey->selection;
	bool both = survey->asks & ASK_BOTH_ENDS;
	struct ends *ends = &survey->ends;
	size_t i, count = 0;
	bool any = false;

	for (i = 0; i < ends->count; i++) {
		const struct end *end = &ends->at[i];

		if (end->missing)
			kept[i] = end->findings.count && is_selected(selection, end);
		else
			kept[i] = !both || is_selected(selection, end) ||
				  (end->far && is_selected(selection, end->far));
	}
	for (i = 0; i < ends->count; i++) {
		ends->at[i].selected = kept[i];
		any |= kept[i];
	}
	for (i = 0; i < ends->count; i++) {
		if (kept[i] || (any && survey->asks & ASK_UNSELECTED))
			ends->at[count++] = ends->at[i];
		else
			free_end(&ends->at[i], NULL);
	}
	if (count < ends->count) {
		ends->count = count;
		join_ends(ends, &survey->cabling);
	}
}

static char *find_ends(struct survey *survey)
{
	g_autofree char *problem = survey->no_module ? NULL : add_counted_ends(survey);

	/* The module finds no port for a device that has no counters, or that has gone. */
	if (problem && (survey->ends.count || (request_errno() && request_errno() != ENODEV)))
		return g_steal_pointer(&problem);

	sort(&survey->ends, compare_ports);
	unique(&survey->ends, compare_ports, free_end, NULL);
	add_host_ends(survey);
	apply_expectations(survey);
	sort(&survey->ends, compare_ports);
	join_ends(&survey->ends, &survey->cabling);
	keep_selected(survey);

	if (survey->ends.count || survey->no_module)
		return NULL;
	if (survey->asks & ASK_BOTH_ENDS)
		return walk_ports(&survey->selection, NULL, NULL);
	return g_steal_pointer(&problem);
}

static void judge_end(struct survey *survey, struct end *end)
{
	struct past past __cleanup(free_past) = gather_past(survey, end);

	if (survey->asks & ASK_ONLY_RATES) {
		judge_rate(survey, end, &past);
		return;
	}

	judge_adapter(survey, end);
	judge_rises(survey, end, &past);
	judge_link(survey, end, &past);
	judge_outages(survey, end, &past);
}

/* Within a level, the state of the link comes before its counters. */
static int by_weight(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;

	return (int)b->level - (int)a->level ?: (int)b->fault - (int)a->fault ?:
	       a->ended - b->ended ?: a->counter - b->counter ?: strcmp(a->part, b->part);
}

static void judge_ends(struct survey *survey)
{
	struct finding *finding;
	struct end *end;

	for_each(end, &survey->ends)
		judge_end(survey, end);
	if (!survey->period.until_text)
		judge_silence(&survey->ends);

	for_each(end, &survey->ends) {
		if (local_end(end) && local_end(end)->ignored)
			for_each(finding, &end->findings)
				finding->level = MIN(finding->level, LEVEL_NOTE);
		sort(&end->findings, by_weight);
		end->level = end->findings.count ? end->findings.at->level : LEVEL_OK;
	}
}

/*
 * The caller fills in the fields of the question, and leaves the others at zero. A history that
 * cannot be read does not make this fail.
 */
char *take_survey(struct survey *survey)
{
	char *problem = fetch_schema();

	if (problem && request_errno() == ENOENT && survey->asks & ASK_EVEN_UNLOADED)
		survey->no_module = g_steal_pointer(&problem);

	survey->has_recorder = is_recorder_at_work();
	open_history();
	survey->local_ports = list_local_ports();
	survey->known_ports = load_known_ports();
	problem = problem ?: load_files(survey) ?: find_ends(survey);
	if (!problem)
		judge_ends(survey);
	survey->no_history = close_history();
	return problem ?: g_steal_pointer(&survey->no_log);
}

void free_survey(struct survey *survey)
{
	struct port *port;
	struct end *end;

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
}

/* The ports of a survey with ASK_TOTALS, whose links are now as it has judged them. */
struct ports *judged_ports(struct survey *survey)
{
	const struct end *end;

	for_each(end, &survey->ends)
		if (end->port)
			survey->ports.at[end->port - survey->ports.at].link = end->link;
	return &survey->ports;
}
