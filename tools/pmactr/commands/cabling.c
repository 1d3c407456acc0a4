// SPDX-License-Identifier: GPL-2.0
/* pmactr cabling: is the fabric cabled as it should be? It sends nothing to the fabric. */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define EXIT_DIFFERS	1
#define EXIT_UNKNOWN	3

static char *load_reference(const char *cache, struct cables *cables)
{
	struct fabric fabric = {};
	char *problem;

	if (!cache)
		return load_accepted_cabling(cables);

	problem = discover_fabric((struct target){}, cache, &fabric);
	*cables = fabric.cables;
	free(fabric.nodes.at);
	return problem;
}

static char *look(struct survey *survey, const char *cache, struct cables *reference)
{
	char *problem = load_reference(cache, reference) ?: take_survey(survey);

	if (!problem && !survey->cabling.discovered.count)
		return g_strdup("no cabling is known; run \"pmactr discover\"");
	return problem;
}

static void print_changes(const struct changes *changes, bool json)
{
	for_each(change, changes)
		print_change(change, json);
	if (json)
		json_list_end();
}

/* With several fabrics, this gives the age of the oldest discovery. */
static void print_summary(const char *before, const struct cables *cables)
{
	g_autofree char *count = NULL;
	g_autofree char *age = NULL;
	__s64 at = uptime_ms();
	size_t ends = 0;

	for_each(cable, cables) {
		ends += !cable->missing;
		if (!cable->missing && cable->found.wall_ms)
			at = MIN(at, place_moment(&cable->found));
	}
	count = plural_text(ends / 2, "cable");
	age = age_text(uptime_ms() - at);
	if (cables->at->found.wall_ms)
		printf("%s %s, as discovered %s ago.\n", before, count, age);
	else
		printf("%s %s, as last discovered.\n", before, count);
}

static int compare(const char *cache, bool json)
{
	struct survey survey __cleanup(free_survey) = { SELECT_ALL, ASK_OLD_ERRORS };
	g_autofree struct changes changes = {};
	g_autofree struct cables reference = {};
	char *problem = look(&survey, cache, &reference);

	if (problem) {
		complain(problem);
		return EXIT_UNKNOWN;
	}

	changes = compare_cabling(&reference, &survey.cabling.discovered);
	add_unchecked(&changes, &survey.ends);
	print_changes(&changes, json);
	if (changes.count)
		return changes.at->kind == CHANGE_UNCHECKED ? EXIT_UNKNOWN : EXIT_DIFFERS;

	if (!json)
		print_summary("Nothing differs in", &survey.cabling.discovered);
	return EXIT_SUCCESS;
}

static bool has_lost_its_cable(const struct end *end, const struct cables *accepted)
{
	struct plug key = port_key(&end->id);

	if (!is_down(&end->link))
		return false;
	return end->cable ? end->cable->missing : !!search_first(accepted, &key, compare_plugs);
}

/* The module remembers that a port has had a link, so it takes an ack to make that unused. */
static char *retire_ports(const struct survey *survey, const struct cables *accepted)
{
	g_autofree struct ends vacated = {};
	struct survey part = *survey;
	struct baseline acks;
	char *problem;

	for_each(end, &survey->ends)
		if (has_lost_its_cable(end, accepted))
			*append(&vacated) = *end;

	part.ends = vacated;
	acks = make_acks(&part, false, true, "the cabling was accepted");
	problem = acks.count ? add_acks(&acks) : NULL;
	free_baseline(&acks);
	return problem;
}

static char *accept_changes(bool json)
{
	struct survey survey __cleanup(free_survey) = { SELECT_ALL, ASK_OLD_ERRORS | ASK_TOTALS };
	const struct cables *cables = &survey.cabling.discovered;
	g_autofree struct changes changes = {};
	g_autofree struct cables accepted = {};
	char *problem;

	problem = lock_store() ?: look(&survey, NULL, &accepted) ?:
		  retire_ports(&survey, &accepted) ?: accept_cabling(cables);
	if (problem)
		return problem;

	changes = compare_cabling(&accepted, cables);
	print_changes(&changes, json);
	if (!json)
		print_summary("Accepted", cables);
	if (!is_store_shared())
		warnx("this is yours alone; root needs \"sudo pmactr cabling accept\"");
	return NULL;
}

int cmd_cabling(char **words, bool json)
{
	bool accept = take(&words, "accept");
	const char *cache = NULL;
	char *problem = NULL;

	if (!accept && take(&words, "against"))
		problem = take_file(&words, &cache);
	if (problem || *words)
		return usage_error(problem ?: unexpected(*words));

	return accept ? status_of(accept_changes(json)) : compare(cache, json);
}
