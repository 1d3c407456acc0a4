// SPDX-License-Identifier: GPL-2.0
/* pmactr check: should this host be drained? One line, and a status as Nagios has them. */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

static struct json_object *verdict_json(enum level level, const char *text)
{
	struct json_object *object = json_object_new_object();

	add_json(object, "status", json_object_new_int(verdict_status(level)));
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
	return verdict_status(LEVEL_UNKNOWN);
}

static struct json_object *limits_json(const struct limits *limits)
{
	struct json_object *list = json_object_new_array(), *object;

	for (unsigned int i = 0; i < ALL_COUNTERS; i++) {
		for (enum level level = LEVEL_WARNING; level < LEVELS; level++) {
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

static int conclude(const struct survey *survey, bool json)
{
	g_autofree struct rows rows = rank_cables(&survey->ends, LEVEL_UNKNOWN);
	g_autofree char *text = verdict_text(survey);
	enum level level = verdict_level(survey);
	struct json_object *object, *list;

	complain(g_strdup(survey->no_history));
	if (json) {
		object = verdict_json(level, text);
		list = json_object_new_array();
		for_each(row, &rows)
			json_object_array_add(list, cable_json(*row));
		add_json(object, "links", list);
		add_json(object, "limits", limits_json(&survey->limits));
		json_line(object);
	} else {
		print_verdict(level, text);
	}
	return verdict_status(level);
}

int cmd_check(char **words, bool json)
{
	struct survey survey __cleanup(free_survey) = { SELECT_ALL, ASK_FAR_NAMES };
	char **at = words, *problem = NULL;

	while (*at && !problem) {
		if (take(&at, "limits"))
			problem = take_file(&at, &survey.limits_path);
		else
			problem = take_selection(&at, at == words, &survey.selection);
	}
	survey.selection.own_cables = !names_node(&survey.selection);

	problem = problem ?: take_survey(&survey);
	return problem ? check_failed(problem, json) : conclude(&survey, json);
}
