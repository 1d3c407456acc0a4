// SPDX-License-Identifier: GPL-2.0
/* pmactr links: which cable is bad? */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define SYNTAX	"links [SELECT] [all] [since MARK] [limits FILE]"

static void warn_of_restarts(const struct ends *ends)
{
	g_autofree char *ports = NULL;
	const struct end *end;
	size_t count = 0;

	for_each(end, ends)
		count += end->since != SINCE_MARK;
	ports = plural_text(count, "port");
	if (count)
		warnx("the totals of %s have started or restarted since the mark; %s", ports,
		      "only what came after that is known");
}

static void print_rows(const struct ends *ends, bool all, bool json)
{
	g_autofree struct rows rows = rank_cables(ends, all ? LEVEL_OK : LEVEL_NOTE);
	g_autofree char *ports = plural_text(ends->count, "port");
	bool on_terminal = isatty(STDOUT_FILENO);
	const struct end **row;

	for_each(row, &rows) {
		if (json)
			json_list_add(cable_json(*row));
		else
			print_cable(*row, on_terminal);
	}
	if (json)
		json_list_end();
	else if (!rows.count)
		printf("Nothing is wrong on %s.\n", ports);
}

int cmd_links(char **words, bool json)
{
	struct baseline baseline __cleanup(free_baseline) = {};
	struct survey survey __cleanup(free_survey) = {};
	struct selection selection = SELECT_ALL;
	const char *mark = NULL, *path = NULL;
	char **at = words, *problem = NULL;
	struct limits limits;
	bool all = false;

	while (*at && !problem) {
		if (take(&at, "all"))
			all = true;
		else if (take(&at, "since"))
			problem = take_mark(&at, &mark);
		else if (take(&at, "limits"))
			problem = take_file(&at, &path);
		else
			problem = take_selection(&at, at == words, &selection, SYNTAX);
	}
	if (problem)
		return usage_error(problem);

	problem = load_limits(path, &limits) ?:
		  (mark ? load_mark(mark, &baseline) : load_acks(&baseline)) ?:
		  take_survey(&selection, &baseline, &limits, &survey);
	if (problem)
		return status_of(problem);
	if (!survey.ends.count) {
		explain_absent_devices();
		return status_of(g_strdup("no port has counters"));
	}

	if (mark)
		warn_of_restarts(&survey.ends);
	print_rows(&survey.ends, all, json);
	return EXIT_SUCCESS;
}
