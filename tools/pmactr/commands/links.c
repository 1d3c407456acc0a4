// SPDX-License-Identifier: GPL-2.0
/* pmactr links: which cable is bad? */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

/* The history has what came before a restart, as far as it was recorded. */
static void warn_of_restarts(const struct ends *ends)
{
	g_autofree char *ports = NULL;
	size_t count = 0;

	for_each(end, ends)
		count += !end->uncounted && end->since != SINCE_MARK;
	ports = plural_text(count, "port");
	if (count)
		warnx("the totals of %s have started or restarted since the mark; %s", ports,
		      "of the time before that, only what was recorded is known");
}

static void print_rows(const struct ends *ends, bool all, bool json)
{
	g_autofree struct rows rows = rank_cables(ends, all ? LEVEL_OK : LEVEL_NOTE);
	g_autofree char *ports = plural_text(count_ports(ends), "port");
	bool on_terminal = isatty(STDOUT_FILENO);

	for_each(row, &rows) {
		if (json)
			json_list_add(cable_json(*row));
		else
			print_cable(*row, all, on_terminal);
	}
	if (json)
		json_list_end();
	else if (!rows.count)
		printf("Nothing is wrong on %s.\n", ports);
	else if (rows.count == 1 && (*rows.at)->level == LEVEL_NOTE &&
		 (*rows.at)->findings.at->fault == FAULT_NO_RECORD)
		printf("In what is on record, nothing is wrong on %s.\n", ports);
}

int cmd_links(char **words, bool json)
{
	struct survey survey __cleanup(free_survey) = {
		SELECT_ALL, ASK_OLD_ERRORS | ASK_FAR_NAMES | ASK_SHARED
	};
	char **at = words, *problem = NULL;
	bool all = false;

	while (*at && !problem) {
		if (take(&at, "all"))
			all = true;
		else if (take(&at, "since"))
			problem = take_when(&at, &survey.period.since_text, false);
		else if (take(&at, "until"))
			problem = take_when(&at, &survey.period.until_text, false);
		else if (take(&at, "limits"))
			problem = take_file(&at, &survey.limits_path);
		else
			problem = take_selection(&at, at == words, &survey.selection);
	}
	if (problem)
		return usage_error(problem);

	survey.asks |= all ? ASK_TRAFFIC : 0;
	problem = take_survey(&survey);
	if (problem)
		return status_of(problem);

	complain(g_steal_pointer(&survey.no_history));
	if (survey.mark.count)
		warn_of_restarts(&survey.ends);
	if (survey.ends.count)
		print_rows(&survey.ends, all, json);
	else if (!survey.no_module)
		explain_absent_devices();

	if (survey.no_module && !(survey.ends.count && survey.limits.module_optional))
		return status_of(g_steal_pointer(&survey.no_module));
	return status_of(survey.ends.count ? NULL : g_strdup("no port has counters"));
}
