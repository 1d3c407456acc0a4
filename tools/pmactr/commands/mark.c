// SPDX-License-Identifier: GPL-2.0
/* pmactr mark */
#include <stdlib.h>

#include "kernel/ports.h"
#include "mark.h"
#include "print/json.h"
#include "print/words.h"
#include "select/selection.h"
#include "select/words.h"
#include "store/marks.h"

#define SYNTAX	"mark [NAME | del NAME]"

static struct json_object *mark_json(const char *name, const struct baseline *mark)
{
	struct json_object *object = json_object_new_object();

	add_string(object, "name", name);
	json_object_object_add(object, "time_ms", u64_json(mark->time_ms));
	json_object_object_add(object, "ports", u64_json(mark->count));
	return object;
}

static void print_mark(const char *name, const struct baseline *mark, void *json)
{
	if (*(bool *)json)
		json_list_add(mark_json(name, mark));
	else
		printf("%-24s %s  %s\n", name, time_text(mark->time_ms),
		       plural_text(mark->count, "port"));
}

static int list(bool json)
{
	bool good = walk_marks(print_mark, &json);

	if (json)
		json_list_end();
	return good ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void make(const char *name, bool json)
{
	struct ports ports = fetch_fresh_ports(&SELECT_ALL);
	struct baseline mark = make_baseline(&ports);

	save_mark(name, &mark);
	if (json)
		json_line(mark_json(name, &mark));
	free_baseline(&mark);
	free(ports.at);
}

int cmd_mark(int argc, char **argv, bool json)
{
	const char *name;
	bool del;

	if (!argc)
		return list(json);

	del = take(&argv, "del");
	name = checked_mark_name(value(&argv));
	if (*argv)
		unexpected(*argv, SYNTAX);

	if (del)
		delete_mark(name);
	else
		make(name, json);
	return EXIT_SUCCESS;
}
