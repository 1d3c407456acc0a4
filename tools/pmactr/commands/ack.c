// SPDX-License-Identifier: GPL-2.0
/* pmactr ack: these ports are repaired. It changes no counter and no total. */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define SYNTAX	"ack [SELECT]"

/* What an acknowledgment does not mend, or may be a surprise. */
static const char *caveat(const struct port *port)
{
	if (port->link.degraded)
		return "is still degraded";
	if (!is_down(&port->link) || !port->link.best_lanes)
		return NULL;
	return port->id.remote ? "is still down, and now counts as unused" : "is still down";
}

static void print_text(const struct ports *ports)
{
	g_autofree char *count = plural_text(ports->count, "port");
	const struct port *port;

	for_each(port, ports) {
		g_autofree char *name = caveat(port) ? end_name(&port->id) : NULL;

		if (name)
			printf("%s %s.\n", name, caveat(port));
	}
	printf("Judging %s from now on.\n", count);
}

static void print_json(const struct ports *ports)
{
	const struct port *port;

	for_each(port, ports)
		json_list_add(port_name_json(&port->id));
	json_list_end();
}

int cmd_ack(char **words, bool json)
{
	struct selection selection = SELECT_ALL;
	g_autofree struct ports ports = {};
	char **at = words, *problem = NULL;

	while (*at && !problem)
		problem = take_selection(&at, at == words, &selection, SYNTAX);
	if (problem)
		return usage_error(problem);

	problem = fetch_ports(&selection, FETCH_FRESH | FETCH_JUDGED, &ports) ?:
		  (ports.count ? acknowledge(&ports) : g_strdup(NO_COUNTERS));
	if (!problem)
		(json ? print_json : print_text)(&ports);
	return status_of(problem);
}
