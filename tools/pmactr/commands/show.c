// SPDX-License-Identifier: GPL-2.0
/* pmactr show */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "kernel/absent.h"
#include "kernel/ports.h"
#include "print/json.h"
#include "print/totals.h"
#include "records/sum.h"
#include "select/selection.h"
#include "select/words.h"
#include "show.h"
#include "store/marks.h"

#define SYNTAX	"show [SELECT] [sum] [since MARK]"

/* Each local port, then what is watched through it, by LID. */
static int by_address(const void *first, const void *second)
{
	const struct port_id *a = first, *b = second;

	return strverscmp(a->local.device, b->local.device) ?: a->local.port - b->local.port ?:
	       (int)a->lid - (int)b->lid ?: compare_ports(a, b);
}

static struct ports fetch_since(const struct selection *selection, const char *name)
{
	struct baseline mark = load_mark(name);
	struct ports ports = fetch_fresh_ports(selection);
	struct port *port;

	for_each(port, &ports)
		keep_difference(port, &mark);
	free_baseline(&mark);
	return ports;
}

int cmd_show(int argc, char **argv, bool json)
{
	struct selection selection = SELECT_ALL;
	const struct port *port;
	const char *mark = NULL;
	struct ports ports;
	char **word = argv;
	bool sum = false;

	while (word < argv + argc) {
		if (take(&word, "sum"))
			sum = true;
		else if (take(&word, "since"))
			mark = checked_mark_name(value(&word));
		else
			take_selection(&word, word == argv, &selection, SYNTAX);
	}

	ports = mark ? fetch_since(&selection, mark) : fetch_ports(&selection);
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

	free(ports.at);
	return EXIT_SUCCESS;
}
