// SPDX-License-Identifier: GPL-2.0
/* The line of "pmactr check", after its level. */
#include "print.h"

#define MAX_SHOWN	2
/* Slurm's sinfo and Kubernetes cut a reason at 80 bytes, and the level comes before it. */
#define HEADLINE_BYTES	(80 - (int)strlen("CRITICAL: "))

struct line {
	GString *text;
	size_t count;		/* of reasons */
};

static const char *gist(const struct finding *finding)
{
	if (finding->counter != NONE)
		return counters[finding->counter].name;
	if (finding->fault == FAULT_SILENT && !finding->stretch)
		return "no reading";
	return checks[finding->fault].name;
}

/* Begin with this host's adapter and what is wrong, unless the first reason does and is short. */
static void add_headline(GString *text, const struct end *end, const struct finding *finding,
			 const char *reason)
{
	g_autofree char *name = local_end(end) ? end_name(&local_end(end)->id) : NULL;
	const struct end *local = local_end(end);

	if (local && (local != end || strlen(reason) > HEADLINE_BYTES))
		g_string_append_printf(text, "%s: %s%s; ", name, gist(finding),
				       local == end ? "" : " at the far end");
}

static void add_findings(struct line *line, const struct end *end, enum level level,
			 bool is_second)
{
	for_each(finding, &end->findings) {
		g_autofree char *subject = NULL;
		g_autofree char *reason = NULL;

		if (finding->level != level || (is_second && repeats_far_end(end, finding)) ||
		    line->count++ >= MAX_SHOWN)
			continue;

		subject = subject_text(end, finding);
		reason = problem_with(subject, finding_text(end, finding));
		if (line->count == 1)
			add_headline(line->text, end, finding, reason);
		g_string_append_printf(line->text, "%s%s", line->count > 1 ? "; " : "", reason);
	}
}

static void add_reasons(struct line *line, const struct survey *survey)
{
	g_autofree struct rows rows = rank_cables(&survey->ends, LEVEL_UNKNOWN);
	enum level order[] = { LEVEL_CRITICAL, LEVEL_WARNING, LEVEL_UNKNOWN };

	if (verdict_level(survey) == LEVEL_UNKNOWN) {
		order[1] = LEVEL_UNKNOWN;
		order[2] = LEVEL_WARNING;
	}
	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		for_each(row, &rows) {
			add_findings(line, *row, order[i], false);
			if ((*row)->far)
				add_findings(line, (*row)->far, order[i], true);
		}
	}
	if (line->count > MAX_SHOWN)
		g_string_append_printf(line->text, "; and %zu more (pmactr links)",
				       line->count - MAX_SHOWN);
}

struct census {
	size_t local, active, down, ignored, judged, infiniband;
	size_t unwatched, without_errors, unrated, with_unread_groups;
	bool can_have_peers;
};

static struct census take_census(const struct survey *survey)
{
	struct census census = {};

	for_each(own, &survey->cabling.own)
		census.can_have_peers |= !own->no_smps;

	for_each(end, &survey->ends) {
		bool is_local = !end->id.remote, in_use = is_active(&end->link);

		census.local += is_local;
		if (local_end(end) && local_end(end)->ignored) {
			census.ignored += is_local;
			continue;
		}
		census.judged += !end->lacks_errors && !(end->uncounted && !is_local);
		census.without_errors += end->lacks_errors && in_use &&
					 !(survey->no_module && end->infiniband);
		census.infiniband += end->infiniband;
		census.unrated += end->unrated && in_use;
		census.with_unread_groups += end->unread_groups != 0;
		census.active += is_local && in_use;
		census.down += is_local && is_down(&end->link);
		census.unwatched += is_local && in_use && end->infiniband && !end->uncounted &&
				    (!end->far || end->far->uncounted);
	}
	return census;
}

static void add_count(GString *text, const char *before, size_t count, const char *noun,
		      const char *after)
{
	g_autofree char *counted = plural_text(count, noun);

	if (count)
		g_string_append_printf(text, "%s%s%s", before, counted, after);
}

/* OK is earned, so this also says what could not be looked at. */
static void summarize(GString *text, const struct survey *survey)
{
	struct census census = take_census(survey);
	g_autofree char *links = plural_text(census.active, "link");

	if (census.local || !survey->ends.count)
		g_string_append_printf(text, "%s active", links);
	add_count(text, text->len ? ", " : "", census.judged, "port", " within limits");
	if (census.down)
		g_string_append_printf(text, ", %zu unused", census.down);
	if (census.ignored)
		g_string_append_printf(text, ", %zu ignored", census.ignored);

	if (survey->selection.own_cables)
		add_count(text, "; ", census.unwatched, "far end", census.can_have_peers ?
			  " not watched (pmactr watch add all peer)" : " not watched");
	if (survey->no_module && census.infiniband)
		g_string_append(text, "; no InfiniBand counters without the module");
	add_count(text, "; no error counters on ", census.without_errors, "port", "");
	add_count(text, "; no recorder to give error rates on ", census.unrated, "port",
		  " (pmactr record)");
	add_count(text, "; optional counters not read on ", census.with_unread_groups, "port",
		  " (pmactr show)");
}

char *verdict_text(const struct survey *survey)
{
	g_autofree char *doubt = printable_line(verdict_doubt(survey) ?: "");
	struct line line = { g_string_new(NULL) };

	/* The reason for the level comes first. */
	if (*doubt && verdict_level(survey) == LEVEL_UNKNOWN)
		g_string_append_printf(line.text, "%s; ", doubt);
	add_reasons(&line, survey);
	if (*doubt && !line.count)
		g_string_assign(line.text, doubt);
	else if (!line.count)
		summarize(line.text, survey);
	return g_string_free(line.text, false);
}
