// SPDX-License-Identifier: GPL-2.0
/* pmactr check: should this host be drained? One line, and a status as Nagios has them. */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define SYNTAX		"check [SELECT] [limits FILE]"
#define MAX_SHOWN	2

static const int statuses[LEVELS] = {
	[LEVEL_WARNING] = 1, [LEVEL_CRITICAL] = 2, [LEVEL_UNKNOWN] = 3
};

struct verdict {
	enum level level;
	GString *text;
	size_t count;		/* of reasons */
};

static struct json_object *verdict_json(enum level level, const char *text)
{
	struct json_object *object = json_object_new_object();

	json_object_object_add(object, "status", json_object_new_int(statuses[level]));
	add_string(object, "level", level_names[level]);
	add_string(object, "text", text);
	return object;
}

static void print_verdict(enum level level, const char *text)
{
	g_autofree char *name = g_ascii_strup(level_names[level], -1);

	printf("%s: ", name);
	/* For Nagios, a bar ends the text. */
	for (; *text; text++)
		printf(*text == '|' ? "\\x%02x" : "%c", *text);
	putchar('\n');
}

/* The usual statuses of a failure, 1 and 2, would drain a host. So every failure is "unknown". */
int check_failed(char *problem, bool json)
{
	g_autofree char *text = printable_line(problem);

	if (json)
		json_line(verdict_json(LEVEL_UNKNOWN, text));
	else
		print_verdict(LEVEL_UNKNOWN, text);
	free(problem);
	return statuses[LEVEL_UNKNOWN];
}

/* This frees the text. */
static void add_reason(struct verdict *verdict, enum level level, char *text)
{
	verdict->level = MAX(verdict->level, level);
	if (verdict->count++ < MAX_SHOWN)
		g_string_append_printf(verdict->text, "%s%s", verdict->count > 1 ? "; " : "", text);
	free(text);
}

static void add_findings(struct verdict *verdict, const struct end *end, enum level level,
			 bool is_far)
{
	const struct finding *finding;

	for_each(finding, &end->findings) {
		g_autofree char *subject = NULL;

		if (finding->level != level || (is_far && repeats_far_end(end, finding)))
			continue;
		subject = subject_text(end, finding);
		add_reason(verdict, level, problem_with(subject, finding_text(end, finding)));
	}
}

struct census {
	size_t local, active, down, unwatched;
};

static struct census take_census(const struct ends *ends)
{
	struct census census = {};
	const struct end *end;

	for_each(end, ends) {
		if (end->id.remote)
			continue;
		census.local++;
		census.active += is_active(&end->link);
		census.down += is_down(&end->link);
		census.unwatched += is_active(&end->link) && end->infiniband && !end->far;
	}
	return census;
}

static void summarize(GString *text, const struct ends *ends, const struct census *census,
		      bool own_cables)
{
	g_autofree char *far_ends = plural_text(census->unwatched, "far end");
	g_autofree char *links = plural_text(census->active, "link");
	g_autofree char *ports = plural_text(ends->count, "port");

	if (census->local)
		g_string_append_printf(text, "%s active, ", links);
	g_string_append_printf(text, "%s within limits", ports);
	if (census->down)
		g_string_append_printf(text, ", %zu unused", census->down);
	if (census->unwatched && own_cables)
		g_string_append_printf(text, "; %s not watched (pmactr watch add all peer)",
				       far_ends);
}

static void judge(struct verdict *verdict, const struct ends *ends, const struct rows *rows,
		  const struct limits *limits, bool own_cables)
{
	struct census census = take_census(ends);
	const struct end **row;
	enum level level;

	if (census.local && census.active < limits->links)
		add_reason(verdict, LEVEL_CRITICAL,
			   g_strdup_printf("%zu of %u links are active", census.active,
					   limits->links));

	for (level = LEVEL_CRITICAL; level > LEVEL_NOTE; level--) {
		for_each(row, rows) {
			add_findings(verdict, *row, level, false);
			if ((*row)->far)
				add_findings(verdict, (*row)->far, level, true);
		}
	}

	/* One port may be unused, but not all. */
	if (census.local && census.down == census.local &&
	    verdict->level < limits->of_condition[CONDITION_DOWN] &&
	    limits->of_condition[CONDITION_DOWN] > LEVEL_NOTE)
		add_reason(verdict, limits->of_condition[CONDITION_DOWN],
			   g_strdup("no port has a link"));

	if (!verdict->count)
		summarize(verdict->text, ends, &census, own_cables);
	if (verdict->count > MAX_SHOWN)
		g_string_append_printf(verdict->text, "; and %zu more (pmactr links)",
				       verdict->count - MAX_SHOWN);
}

static struct json_object *limits_json(const struct limits *limits)
{
	struct json_object *list = json_object_new_array(), *object;
	enum level level;
	unsigned int i;

	for (i = 0; i < nr_counters; i++) {
		for (level = LEVEL_WARNING; level < LEVELS; level++) {
			const struct limit *limit = &limits->of_counter[i][level];

			if (!limit->window_ms)
				continue;
			object = json_object_new_object();
			add_string(object, "counter", counters[i].name);
			add_string(object, "level", level_names[level]);
			add_u64(object, "count", limit->count);
			add_u64(object, "window_ms", limit->window_ms);
			json_object_array_add(list, object);
		}
	}
	return list;
}

static int conclude(const struct ends *ends, const struct limits *limits, bool own_cables,
		    bool json)
{
	g_autofree struct rows rows = rank_cables(ends, LEVEL_UNKNOWN);
	struct verdict verdict = { LEVEL_OK, g_string_new(NULL) };
	struct json_object *object, *list;
	const struct end **row;

	judge(&verdict, ends, &rows, limits, own_cables);
	if (json) {
		object = verdict_json(verdict.level, verdict.text->str);
		list = json_object_new_array();
		for_each(row, &rows)
			json_object_array_add(list, cable_json(*row));
		json_object_object_add(object, "links", list);
		json_object_object_add(object, "limits", limits_json(limits));
		json_line(object);
	} else {
		print_verdict(verdict.level, verdict.text->str);
	}
	g_string_free(verdict.text, true);
	return statuses[verdict.level];
}

int cmd_check(char **words, bool json)
{
	struct baseline acks __cleanup(free_baseline) = {};
	struct survey survey __cleanup(free_survey) = {};
	struct selection selection = SELECT_ALL;
	char **at = words, *problem = NULL;
	const char *path = NULL;
	struct limits limits;

	while (*at && !problem) {
		if (take(&at, "limits"))
			problem = take_file(&at, &path);
		else
			problem = take_selection(&at, at == words, &selection, SYNTAX);
	}
	selection.own_cables = !names_node(&selection);

	problem = problem ?: load_limits(path, &limits) ?: load_acks(&acks) ?:
		  take_survey(&selection, &acks, &limits, &survey);
	if (problem || !survey.ends.count)
		return check_failed(problem ?: g_strdup(NO_COUNTERS), json);
	return conclude(&survey.ends, &limits, selection.own_cables, json);
}
