// SPDX-License-Identifier: GPL-2.0
/* pmactr show */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "kernel/absent.h"
#include "kernel/ports.h"
#include "print/json.h"
#include "print/port_name.h"
#include "print/words.h"
#include "records/sum.h"
#include "select/parse.h"
#include "show.h"

static void show_json(const struct port *port)
{
	struct json_object *object = port_json(port), *widths = json_object_new_object();
	unsigned int i;

	for_each_counter(i, port->present)
		json_object_object_add(widths, counters[i].name,
				       json_object_new_int(port->widths[i]));
	json_object_object_add(object, "counters", values_json(port->present, port->totals));
	json_object_object_add(object, "widths", widths);
	json_object_object_add(object, "lower_bound", names_json(port->lower_bound));
	json_object_object_add(object, "start_time_ms",
			       port->start_time_ms ? u64_json(port->start_time_ms) : NULL);
	json_object_object_add(object, "initial", values_json(port->present, port->initial));
	json_object_object_add(object, "rise_age_ms", values_json(port->risen, port->rise_age_ms));
	json_object_object_add(object, "saturated", names_json(port->saturated));
	json_object_object_add(object, "link", link_json(&port->link));
	json_list_add(object);
}

static void show_heading(const struct port *port)
{
	char text[TEXT_SIZE];

	fputs(port_name(port), stdout);
	if (port->guid)
		printf(" \"%s\" 0x%016llx", as_printable(port->description, text), port->guid);
	printf(": %s, ", state_name(port->state));

	if (!port->present)
		fputs("never read", stdout);
	else
		printf("%sread %s ago", is_stale(port) ? "STALE, last " : "",
		       duration_text(port->age_ms));
	if (port->link.state[0])
		printf("; link %s", link_text(&port->link));
	if (port->start_time_ms)
		printf("; counted since %s", time_text(port->start_time_ms));
	putchar('\n');
}

static void show_counter(const struct port *port, unsigned int i)
{
	bool lower_bound = has_counter(port->lower_bound, i);

	printf("  %-31s %23s", counters[i].name,
	       format("%s%llu", lower_bound ? ">= " : "", port->totals[i]));
	if (lower_bound)
		fputs("  (lower bound)", stdout);
	if (has_counter(port->saturated, i))
		fputs("  SATURATED", stdout);
	if (has_counter(port->risen, i))
		printf("  %s new, last %s ago", count_text(port->totals[i] - port->initial[i]),
		       duration_text(port->rise_age_ms[i]));
	else if (port->initial[i] && counters[i].kind != PMACTR_KIND_TRAFFIC)
		fputs("  all older", stdout);
	putchar('\n');
}

static void show_text(const struct port *port)
{
	unsigned int i;

	show_heading(port);
	for_each_counter(i, port->present)
		show_counter(port, i);
}

/* Each local port, then what is watched through it, by LID. */
static int by_address(const void *first, const void *second)
{
	const struct port *a = first, *b = second;

	return strverscmp(a->local.device, b->local.device) ?: a->local.port - b->local.port ?:
	       (int)a->lid - (int)b->lid ?: compare_ports(a, b);
}

int cmd_show(int argc, char **argv, bool json)
{
	bool sum = argc && !strcmp(argv[argc - 1], "sum");
	struct target target = { .port = NONE };
	const char *problem = NULL;
	struct ports ports;
	size_t i;

	if (argc - sum > 1)
		problem = "expected: show [DEV[/PORT]] [sum]";
	else if (argc - sum)
		problem = parse_target(argv[0], &target);
	if (problem)
		errx(EXIT_USAGE, "%s", problem);

	ports = fetch_ports(&target);
	if (sum)
		sum_ports(&ports);
	if (ports.count)
		qsort(ports.at, ports.count, sizeof(*ports.at), by_address);

	for (i = 0; i < ports.count; i++) {
		if (i && !json)
			putchar('\n');
		(json ? show_json : show_text)(&ports.at[i]);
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
