// SPDX-License-Identifier: GPL-2.0
/* pmactr mark */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

static void print_mark(const char *name, const struct baseline *mark, void *json)
{
	g_autofree char *ports = plural_text(mark->count, "port");
	g_autofree char *time = time_text(mark->when.wall_ms);
	struct json_object *row = *(bool *)json ? json_object_new_object() : NULL;

	put_field(row, "name", text_json(name), true, "%-24s", name);
	put_field(row, "time_ms", u64_json(mark->when.wall_ms), true, " %s", time);
	put_field(row, "ports", u64_json(mark->count), true, "  %s", ports);
	end_row(row);
}

static char *list(bool json)
{
	char *problem = walk_marks(print_mark, &json);

	if (json)
		json_list_end();
	return problem;
}

static char *make(const char *name, bool json)
{
	struct survey survey __cleanup(free_survey) = { SELECT_ALL, ASKS_OF_FIGURES | ASK_FRESH };
	char *problem = take_survey(&survey);
	struct baseline mark __cleanup(free_baseline) = make_baseline(&survey);

	if (!problem && !mark.count)
		problem = g_steal_pointer(&survey.no_module);
	problem = problem ?: save_mark(name, &mark);
	json_as_lines();
	if (json && !problem)
		print_mark(name, &mark, &json);
	return problem;
}

int cmd_mark(char **words, bool json)
{
	const char *name;
	char *problem;
	bool del;

	if (!*words)
		return status_of(list(json));

	del = take(&words, "del");
	problem = take_mark(&words, &name);
	if (problem || *words)
		return usage_error(problem ?: unexpected(*words));
	return status_of(del ? delete_mark(name) : make(name, json));
}
