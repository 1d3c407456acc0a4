// SPDX-License-Identifier: GPL-2.0
/* pmactr ack: these ports are repaired. It changes no counter and no total. */
#include <err.h>
#include <stdlib.h>

#include "ack.h"
#include "base/array.h"
#include "kernel/absent.h"
#include "kernel/ports.h"
#include "print/json.h"
#include "print/port_name.h"
#include "print/words.h"
#include "select/selection.h"
#include "store/acks.h"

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

int cmd_ack(int argc, char **argv, bool json)
{
	struct selection selection = SELECT_ALL;
	const struct port *port;
	struct ports ports;
	char **word = argv;

	while (word < argv + argc)
		take_selection(&word, word == argv, &selection, SYNTAX);

	ports = fetch_fresh_ports(&selection);
	if (!ports.count)
		errx(EXIT_FAILURE, NO_COUNTERS);
	acknowledge(&ports);

	for_each(port, &ports) {
		if (json)
			json_list_add(port_name_json(&port->id));
		else if (caveat(port))
			printf("%s %s.\n", end_name(&port->id), caveat(port));
	}
	if (json)
		json_list_end();
	else
		printf("Judging %s from now on.\n", plural_text(ports.count, "port"));

	free(ports.at);
	return EXIT_SUCCESS;
}
