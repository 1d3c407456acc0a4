// SPDX-License-Identifier: GPL-2.0
/* pmactr watch */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/watches.h"
#include "print/json.h"
#include "print/watch.h"
#include "select/parse.h"
#include "select/watch_syntax.h"
#include "watch.h"
#include "watch_load.h"

static struct watches parse_words(char **words)
{
	struct watches watches = {};
	const char *problem;
	struct watch watch;

	problem = parse_watch(words, &watch);
	if (problem)
		errx(EXIT_USAGE, "%s", problem);

	problem = expand_watch(&watch, &watches);
	if (problem || !watches.count)
		errx(EXIT_FAILURE, "%s", problem ?: "this host has no InfiniBand port");
	return watches;
}

static int add(char **words)
{
	struct watches watches = parse_words(words);
	int status = EXIT_SUCCESS;
	const char *failure;
	size_t i;

	for (i = 0; i < watches.count; i++) {
		failure = unless_incapable(&watches.at[i], add_watch(&watches.at[i]));
		if (failure) {
			warnx("%s", failure);
			status = EXIT_FAILURE;
		}
	}
	free(watches.at);
	return status;
}

/* Of several ports, it is enough that one had the watch. */
static int del(char **words)
{
	struct watches watches = parse_words(words);
	const char *failure = NULL;
	bool deleted = false;
	size_t i;

	for (i = 0; i < watches.count; i++) {
		failure = delete_watch(&watches.at[i]);
		deleted |= !failure;
	}
	free(watches.at);
	if (!deleted)
		errx(EXIT_FAILURE, "%s", failure);
	return EXIT_SUCCESS;
}

static struct target parse_where(const char *where)
{
	struct target target = { .port = NONE };
	const char *problem = where ? parse_target(where, &target) : NULL;

	if (problem)
		errx(EXIT_USAGE, "%s", problem);
	return target;
}

static int list(struct target target, bool json)
{
	struct watches watches = fetch_watches(&target);
	size_t i;

	for (i = 0; i < watches.count; i++)
		print_watch(&watches.at[i], json);
	if (json)
		json_list_end();
	free(watches.at);
	return EXIT_SUCCESS;
}

static int flush(struct target target)
{
	const char *failure = flush_watches(&target);

	if (failure)
		errx(EXIT_FAILURE, "%s", failure);
	return EXIT_SUCCESS;
}

int cmd_watch(int argc, char **argv, bool json)
{
	if (!argc || (argc <= 2 && !strcmp(argv[0], "list")))
		return list(parse_where(argc ? argv[1] : NULL), json);
	if (!strcmp(argv[0], "add"))
		return add(argv + 1);
	if (!strcmp(argv[0], "del"))
		return del(argv + 1);
	if (!strcmp(argv[0], "flush") && argc <= 2)
		return flush(parse_where(argv[1]));
	if (!strcmp(argv[0], "load") && (argc == 2 || (argc == 3 && !strcmp(argv[2], "replace"))))
		return load_watches(argv[1], argc == 3);

	errx(EXIT_USAGE,
	     "expected: watch add|del DEV/PORT ..., watch list|flush, or watch load FILE [replace]");
}
