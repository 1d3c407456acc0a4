// SPDX-License-Identifier: GPL-2.0
/* pmactr watch */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define SYNTAX	"watch add|del DEV/PORT ..., watch list|flush, or watch load FILE [replace]"

static char *add(const struct watches *watches)
{
	char *problem = NULL;

	for_each(watch, watches)
		keep_last(&problem, unless_incapable(watch, add_watch(watch)));
	return problem;
}

/* If the target covers several ports, this succeeds when any of them had the watch. */
static char *del(const struct watches *watches)
{
	g_autofree char *problem = NULL;
	bool deleted = false;

	for_each(watch, watches) {
		free(problem);
		problem = delete_watch(watch);
		deleted |= !problem;
	}
	return deleted ? NULL : g_steal_pointer(&problem);
}

static int change(char **words, char *(*apply)(const struct watches *watches))
{
	g_autofree struct watches watches = {};
	struct watch watch;
	char *problem = parse_watch(words, &watch);

	if (problem)
		return usage_error(problem);

	problem = expand_watch(&watch, &watches);
	if (!problem && !watches.count)
		problem = g_strdup("this host has no InfiniBand port");
	return status_of(problem ?: apply(&watches));
}

static char *list(const struct target *target, bool json)
{
	g_autofree struct watches watches = {};
	char *problem = fetch_watches(target, &watches);

	if (problem)
		return problem;

	for_each(watch, &watches)
		print_watch(watch, json);
	if (json)
		json_list_end();
	return NULL;
}

int cmd_watch(char **words, bool json)
{
	const char *verb = *words ? *words++ : "list";
	unsigned int count = g_strv_length(words);
	struct target target = { .port = NONE };
	bool flush = !strcmp(verb, "flush");
	char *problem;

	if (!strcmp(verb, "add"))
		return change(words, add);
	if (!strcmp(verb, "del"))
		return change(words, del);
	if (!strcmp(verb, "load") && (count == 1 || (count == 2 && !strcmp(words[1], "replace"))))
		return status_of(load_watches(words[0], count == 2));
	if (count > 1 || (!flush && strcmp(verb, "list")))
		return usage_error(g_strdup("expected: " SYNTAX));

	problem = count ? parse_target(words[0], &target) : NULL;
	if (problem)
		return usage_error(problem);
	return status_of(flush ? flush_watches(&target) : list(&target, json));
}
