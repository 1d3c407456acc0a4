// SPDX-License-Identifier: GPL-2.0
/* pmactr show */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

/* Each local port, then what is watched through it, by LID. */
static int by_address(const void *first, const void *second)
{
	const struct port_id *a = first, *b = second;

	return strverscmp(a->local.device, b->local.device) ?: a->local.port - b->local.port ?:
	       (int)a->lid - (int)b->lid ?: compare_ports(a, b);
}

int cmd_show(char **words, bool json)
{
	struct survey survey __cleanup(free_survey) = {
		SELECT_ALL, ASKS_OF_FIGURES | ASK_ONLY_RATES
	};
	char **at = words, *problem = NULL;
	const char *mark = NULL;
	struct ports *ports;
	bool sum = false;

	while (*at && !problem) {
		if (take(&at, "sum"))
			sum = true;
		else if (take(&at, "since"))
			problem = take_mark(&at, &mark);
		else
			problem = take_selection(&at, at == words, &survey.selection);
	}
	if (problem)
		return usage_error(problem);

	if (mark)
		survey.asks = ASKS_OF_DIFFERENCE;
	problem = (mark ? load_mark(mark, &survey.mark) : NULL) ?: take_survey(&survey);
	if (problem)
		return status_of(problem);

	ports = port_figures(&survey);
	if (!ports->count && survey.no_module)
		return status_of(g_steal_pointer(&survey.no_module));
	if (!ports->count && survey.selection.target.device[0]) {
		g_autofree char *name = target_text(&survey.selection.target);

		return status_of(g_strdup_printf("%s: " NO_AGENT, name));
	}
	if (sum)
		sum_ports(ports);
	sort(ports, by_address);

	for_each(port, ports) {
		if (port > ports->at && !json)
			putchar('\n');
		(json ? print_totals_json : print_totals_text)(port);
	}
	if (json) {
		json_list_end();
	} else if (!ports->count) {
		warnx("no port has counters");
		explain_absent_devices();
	}
	return status_of(survey.limits.module_optional ? NULL : g_steal_pointer(&survey.no_module));
}
