// SPDX-License-Identifier: GPL-2.0
/* pmactr alone, on a terminal: one screen with the verdict, the host's links, and what to type. */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define MOST_LINKS	12

static void print_links(const struct ends *ends)
{
	g_autofree struct rows rows = rank_cables(ends, LEVEL_OK);
	size_t count = 0;

	for_each(row, &rows) {
		if ((*row)->is_node || count++ >= MOST_LINKS)
			continue;
		print_cable_heading(*row);
		putchar('\n');
	}
	if (count > MOST_LINKS)
		printf("... and %zu more\n", count - MOST_LINKS);
}

/* Returns how many of the watched cables that are not the host's own need a look. */
static size_t print_fabric(void)
{
	struct survey survey __cleanup(free_survey) = { SELECT_ALL, ASK_LENIENT };
	g_autofree char *problem = take_survey(&survey);
	g_autofree struct rows rows = rank_cables(&survey.ends, LEVEL_UNKNOWN);
	size_t watched = 0, bad = 0;

	for_each(end, &survey.ends)
		watched += !local_end(end) && !end->is_node;
	for_each(row, &rows)
		bad += (*row)->id.remote && !local_end(*row);
	if (watched && !problem) {
		g_autofree char *ports = plural_text(watched, "port");

		printf("It also watches %s of the fabric, and %zu of their cables %s a look.\n",
		       ports, bad, bad == 1 ? "needs" : "need");
	}
	return bad;
}

int show_overview(void)
{
	struct survey survey __cleanup(free_survey) = { SELECT_ALL };
	g_autofree char *level = NULL;
	g_autofree char *text = NULL;
	char *problem;
	bool is_bad;

	survey.selection.own_cables = true;
	problem = take_survey(&survey);
	if (problem)
		return status_of(problem);

	level = g_ascii_strup(level_names[verdict_level(&survey)], -1);
	text = verdict_text(&survey);
	printf("%s: %s\n\n", level, text);
	print_links(&survey.ends);
	is_bad = print_fabric() || verdict_level(&survey) != LEVEL_OK;

	printf("\nNext: %s\n", survey.no_module && !survey.limits.module_optional ?
	       "\"sudo systemctl restart pmactr\" loads the module afresh." :
	       !survey.ends.count ? "\"pmactr show\" says why there is no port." :
	       is_bad ? "\"pmactr links\" says what is wrong, and what to do about it." :
			"\"pmactr top\" shows the traffic, and \"pmactr --help\" the other commands.");
	return EXIT_SUCCESS;
}
