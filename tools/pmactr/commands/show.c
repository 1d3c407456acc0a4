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
#include "records/sum.h"
#include "select/parse.h"
#include "show.h"

static void show_json(const struct port *port)
{
	struct json_object *totals = json_object_new_object(), *widths = json_object_new_object();
	struct json_object *object = port_json(port), *lower_bound = json_object_new_array();
	unsigned int i;

	for (i = 0; i < nr_counters; i++) {
		const char *name = counters[i].name;

		if (!has_counter(port->present, i))
			continue;
		json_object_object_add(totals, name, u64_json(port->totals[i]));
		json_object_object_add(widths, name, json_object_new_int(port->widths[i]));
		if (has_counter(port->lower_bound, i))
			json_object_array_add(lower_bound, json_object_new_string(name));
	}
	json_object_object_add(object, "counters", totals);
	json_object_object_add(object, "widths", widths);
	json_object_object_add(object, "lower_bound", lower_bound);
	json_list_add(object);
}

static const char *age_text(__u64 ms)
{
	if (ms < 10000)
		return format("%llu ms", ms);
	return ms < 600000 ? format("%llu s", ms / 1000) : format("%llu min", ms / 60000);
}

static void show_heading(const struct port *port)
{
	char text[TEXT_SIZE];

	fputs(port_name(port), stdout);
	if (port->guid)
		printf(" \"%s\" 0x%016llx", as_printable(port->description, text), port->guid);
	printf(": %s, ", state_name(port->state));

	if (!port->present)
		puts("never read");
	else
		printf("%sread %s ago\n", is_stale(port) ? "STALE, last " : "",
		       age_text(port->age_ms));
}

static void show_text(const struct port *port)
{
	unsigned int i;

	show_heading(port);
	for (i = 0; i < nr_counters; i++) {
		bool lower_bound = has_counter(port->lower_bound, i);

		if (has_counter(port->present, i))
			printf("  %-31s %23s%s\n", counters[i].name,
			       format("%s%llu", lower_bound ? ">= " : "", port->totals[i]),
			       lower_bound ? "  (lower bound)" : "");
	}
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
