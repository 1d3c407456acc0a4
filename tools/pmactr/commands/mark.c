// SPDX-License-Identifier: GPL-2.0
/* pmactr mark */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define SYNTAX	"mark [NAME | del NAME]"

static struct json_object *mark_json(const char *name, const struct baseline *mark)
{
	struct json_object *object = json_object_new_object();

	add_string(object, "name", name);
	add_u64(object, "time_ms", mark->when.wall_ms);
	add_u64(object, "ports", mark->count);
	return object;
}

static void print_mark(const char *name, const struct baseline *mark, void *json)
{
	g_autofree char *ports = plural_text(mark->count, "port");
	g_autofree char *time = time_text(mark->when.wall_ms);

	if (*(bool *)json)
		json_list_add(mark_json(name, mark));
	else
		printf("%-24s %s  %s\n", name, time, ports);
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
	if (json && !problem)
		json_line(mark_json(name, &mark));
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
		return usage_error(problem ?: unexpected(*words, SYNTAX));
	return status_of(del ? delete_mark(name) : make(name, json));
}
