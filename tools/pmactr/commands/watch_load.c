// SPDX-License-Identifier: GPL-2.0
/* pmactr watch load */
#include "commands.h"
#include "kernel/kernel.h"
#include "select/select.h"

struct load {
	const char *path;
	char *failure;		/* see keep_last() */
	char *no_module;	/* this is said once, and not for each line */
	bool started;
	struct watches wanted;
};

/* Append a copy of the watch for each local port that its target covers. */
char *expand_watch(const struct watch *watch, void *watches)
{
	g_autofree struct targets ports = {};
	char *problem = NULL;
	struct watch *copy;

	if (watch->target.port == NONE)
		problem = fetch_fabric_ports(&watch->target, &ports);
	else
		*append(&ports) = watch->target;

	/* "all" may find no port, since the adapters can appear later. */
	if (!problem && !ports.count && watch->target.device[0])
		problem = g_strdup_printf("%s has no InfiniBand port", watch->target.device);

	for_each(port, &ports) {
		copy = append((struct watches *)watches);
		*copy = *watch;
		copy->target = *port;
		copy->wherever_possible = !watch->target.device[0];
	}
	return problem;
}

/* Call straight after a request. "all" does not fail for a port that can never have a peer. */
char *unless_incapable(const struct watch *watch, char *problem)
{
	if (!problem || !watch->wherever_possible || request_errno() != EOPNOTSUPP)
		return problem;

	complain(g_strdup_printf("skipping %s", problem));
	free(problem);
	return NULL;
}

static void apply_wanted(struct load *load, char *(*apply)(const struct watch *watch))
{
	for_each(watch, &load->wanted)
		keep_last(&load->failure, problem_in_line(load->path, watch->line,
							  unless_incapable(watch, apply(watch))));
	load->wanted.count = 0;
}

static char *collect_line(const struct watch *watch, void *data)
{
	struct load *load = data;

	if (!load->started)
		load->no_module = find_module();
	load->started = true;
	return load->no_module ? NULL : expand_watch(watch, &load->wanted);
}

static char *add_line(const struct watch *watch, void *load)
{
	char *problem = collect_line(watch, load);

	apply_wanted(load, add_watch);
	return problem;
}

/* If a device is mistyped, "replace" would drop the watch that this line was meant to keep. */
static bool has_all_targets(const struct watches *watches)
{
	g_autofree struct targets ports = {};
	g_autofree char *problem = NULL;
	const struct target *last = NULL;

	for_each(watch, watches) {
		if (!last || last->port != watch->target.port ||
		    strcmp(last->device, watch->target.device))
			problem = problem ?: fetch_fabric_ports(&watch->target, &ports);
		last = &watch->target;
	}
	return !problem;
}

static char *replace_watches(struct load *load)
{
	g_autofree struct watches running = {};
	char *problem;

	if (load->failure || !has_all_targets(&load->wanted)) {
		apply_wanted(load, add_watch);
		return g_strdup_printf("%s: not every line is good, so no watch was dropped",
				       load->path);
	}

	problem = fetch_watches(&(struct target){ .port = NONE }, &running);
	if (problem)
		return problem;

	/* Dropping comes first, as that makes room under the limit. */
	merge_watches(&load->wanted);
	for_each(watch, &running)
		if (!load->failure && !search_first(&load->wanted, watch, compare_watched_nodes))
			load->failure = retire_watch(watch);
	apply_wanted(load, set_watch);
	return NULL;
}

char *load_watches(const char *path, bool replace)
{
	struct load load = { path };
	char *problem;

	/* Empty input usually means that the command before the pipe has failed. */
	if (replace && !strcmp(path, "-") && ungetc(getchar(), stdin) == EOF)
		return g_strdup("standard input is empty, so no watch was dropped");

	problem = read_watch_file(path, replace ? collect_line : add_line, &load, &load.failure) ?:
		  load.no_module ?: (replace ? replace_watches(&load) : NULL);
	keep_last(&load.failure, problem);
	free(load.wanted.at);
	return load.failure;
}
