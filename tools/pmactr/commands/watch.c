// SPDX-License-Identifier: GPL-2.0
/* pmactr watch */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/watches.h"
#include "print/json.h"
#include "print/watch.h"
#include "select/parse.h"
#include "select/watch_file.h"
#include "select/watch_syntax.h"
#include "watch.h"

static int change(watch_action_t action, char **words)
{
	struct watch watch;
	const char *problem;

	problem = parse_watch(words, &watch);
	if (problem)
		errx(EXIT_USAGE, "%s", problem);
	problem = action(&watch);
	if (problem)
		errx(EXIT_FAILURE, "%s", problem);
	return EXIT_SUCCESS;
}

static int list(const char *where, bool json)
{
	struct target target = { .port = NONE };
	const char *problem = where ? parse_target(where, &target) : NULL;

	if (problem)
		errx(EXIT_USAGE, "%s", problem);

	fetch_watches(&target, json ? print_watch_json : print_watch_text);
	if (json)
		json_list_end();
	return EXIT_SUCCESS;
}

int cmd_watch(int argc, char **argv, bool json)
{
	if (!argc || (argc <= 2 && !strcmp(argv[0], "list")))
		return list(argc ? argv[1] : NULL, json);
	if (!strcmp(argv[0], "add"))
		return change(add_watch, argv + 1);
	if (!strcmp(argv[0], "del"))
		return change(delete_watch, argv + 1);
	if (!strcmp(argv[0], "load") && argc == 2)
		return read_watch_file(argv[1], add_watch);

	errx(EXIT_USAGE, "expected: watch add|del DEV/PORT ..., watch list, or watch load FILE");
}
