// SPDX-License-Identifier: GPL-2.0
/* pmactr show */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define SYNTAX	"show [SELECT] [sum] [since MARK]"

/* Each local port, then what is watched through it, by LID. */
static int by_address(const void *first, const void *second)
{
	const struct port_id *a = first, *b = second;

	return strverscmp(a->local.device, b->local.device) ?: a->local.port - b->local.port ?:
	       (int)a->lid - (int)b->lid ?: compare_ports(a, b);
}

static char *fetch_since(const struct selection *selection, const char *name, struct ports *ports)
{
	struct baseline mark __cleanup(free_baseline) = {};
	struct port *port;
	char *problem;

	problem = load_mark(name, &mark) ?:
		  fetch_ports(selection, FETCH_FRESH | FETCH_JUDGED, ports);
	for_each(port, ports)
		keep_difference(port, &mark);
	return problem;
}

int cmd_show(char **words, bool json)
{
	g_autofree struct ports ports = {};
	struct selection selection = SELECT_ALL;
	char **at = words, *problem = NULL;
	const struct port *port;
	const char *mark = NULL;
	bool sum = false;

	while (*at && !problem) {
		if (take(&at, "sum"))
			sum = true;
		else if (take(&at, "since"))
			problem = take_mark(&at, &mark);
		else
			problem = take_selection(&at, at == words, &selection, SYNTAX);
	}
	if (problem)
		return usage_error(problem);

	problem = mark ? fetch_since(&selection, mark, &ports) :
			 fetch_ports(&selection, FETCH_JUDGED, &ports);
	if (problem)
		return status_of(problem);

	if (sum)
		sum_ports(&ports);
	sort(&ports, by_address);

	for_each(port, &ports) {
		if (port > ports.at && !json)
			putchar('\n');
		(json ? print_totals_json : print_totals_text)(port);
	}
	if (json) {
		json_list_end();
	} else if (!ports.count) {
		warnx("no port has counters");
		explain_absent_devices();
	}
	return EXIT_SUCCESS;
}
