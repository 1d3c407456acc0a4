// SPDX-License-Identifier: GPL-2.0
/* pmactr watch load */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/format.h"
#include "base/lines.h"
#include "kernel/netlink.h"
#include "kernel/watches.h"
#include "select/watch_file.h"
#include "watch_load.h"

/* Append a watch for each local port that it names. Returns NULL, or what is wrong. */
const char *expand_watch(const struct watch *watch, void *watches)
{
	struct targets ports = {};
	const char *problem = NULL;
	struct watch *copy;
	size_t i;

	if (watch->target.port == NONE)
		problem = fetch_fabric_ports(&watch->target, &ports);
	else
		*append(&ports) = watch->target;

	/* With "all", the adapters may be yet to come. */
	if (!problem && !ports.count && watch->target.device[0])
		problem = format("%s has no InfiniBand port", target_text(&watch->target));

	for (i = 0; i < ports.count; i++) {
		copy = append((struct watches *)watches);
		*copy = *watch;
		copy->target = ports.at[i];
		copy->wherever_possible = !watch->target.device[0];
	}
	free(ports.at);
	return problem;
}

/* Call straight after a request. "all" does not fail for a port that can never have a peer. */
const char *unless_incapable(const struct watch *watch, const char *failure)
{
	if (!failure || !watch->wherever_possible || request_errno() != EOPNOTSUPP)
		return failure;

	warnx("skipping %s", failure);
	return NULL;
}

struct load {
	const char *path;
	bool good;
};

static void apply_each(struct load *load, const struct watches *watches,
		       const char *(*apply)(const struct watch *watch))
{
	const char *failure;
	size_t i;

	for (i = 0; i < watches->count; i++) {
		failure = unless_incapable(&watches->at[i], apply(&watches->at[i]));
		if (failure)
			warn_line(load->path, watches->at[i].line, failure);
		load->good &= !failure;
	}
}

static const char *add_line(const struct watch *watch, void *load)
{
	struct watches watches = {};
	const char *problem = expand_watch(watch, &watches);

	apply_each(load, &watches, add_watch);
	free(watches.at);
	return problem;
}

/* A mistyped device would otherwise cost the watch that its line was meant to keep. */
static bool has_all_targets(const struct watches *watches)
{
	const struct target *last = NULL, *target;
	size_t i;

	for (i = 0; i < watches->count; i++, last = target) {
		target = &watches->at[i].target;
		if (last && last->port == target->port && !strcmp(last->device, target->device))
			continue;
		if (check_target(target))
			return false;
	}
	return true;
}

static bool drop_others(const struct watches *wanted)
{
	struct watches running = fetch_watches(&(struct target){ .port = NONE });
	const char *failure = NULL;
	size_t i;

	for (i = 0; !failure && i < running.count; i++)
		if (!wanted->count || !bsearch(&running.at[i], wanted->at, wanted->count,
					       sizeof(*wanted->at), compare_watched_nodes))
			failure = retire_watch(&running.at[i]);
	if (failure)
		warnx("%s", failure);
	free(running.at);
	return !failure;
}

static void replace_watches(struct load *load)
{
	struct watches watches = {};

	/* That is what a command before the pipe leaves when it fails. */
	if (!strcmp(load->path, "-") && ungetc(getchar(), stdin) == EOF)
		errx(EXIT_FAILURE, "standard input is empty, so no watch was dropped");

	load->good = read_watch_file(load->path, expand_watch, &watches) &&
		     has_all_targets(&watches);
	if (load->good) {
		/* Dropping comes first, as that makes room under the limit. */
		merge_watches(&watches);
		load->good = drop_others(&watches);
		apply_each(load, &watches, set_watch);
	} else {
		apply_each(load, &watches, add_watch);
		warnx("%s: not every line is good, so no watch was dropped", load->path);
	}
	free(watches.at);
}

/* Returns an exit status. */
int load_watches(const char *path, bool replace)
{
	struct load load = { path, true };

	if (replace)
		replace_watches(&load);
	else if (!read_watch_file(path, add_line, &load))
		load.good = false;
	return load.good ? EXIT_SUCCESS : EXIT_FAILURE;
}
