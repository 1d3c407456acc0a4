// SPDX-License-Identifier: GPL-2.0
/* pmactr stat: did the network hurt my job? No failure of ours keeps the job from running. */
#include <err.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "base/child.h"
#include "base/clock.h"
#include "base/format.h"
#include "kernel/absent.h"
#include "kernel/ports.h"
#include "print/json.h"
#include "print/port_name.h"
#include "print/totals.h"
#include "print/words.h"
#include "select/selection.h"
#include "select/words.h"
#include "stat.h"
#include "store/baseline.h"

#define SYNTAX		"stat [SELECT] -- COMMAND..."
#define NAME_WIDTH	28

static struct {
	char **command;
	bool has_run;
	int status;
} job;

/* Every way out leads through here. */
static void finish(void)
{
	if (!job.has_run) {
		warnx("running the command without a report");
		become(job.command);
	}
	fflush(stdout);
	exit_like(job.status);
}

static const char *amount(const struct port *port, const char *name)
{
	int i = counter_index(name, 0);

	if (i == NONE || !has_counter(port->present, i))
		return "-";
	if (counters[i].unit == PMACTR_UNIT_DATA)
		return format("%sB", prefixed_text((double)port->totals[i] * port->data_octets));
	return prefixed_text(port->totals[i]);
}

static void print_errors(const struct port *port)
{
	__u64 errors = counters_of_kind(PMACTR_KIND_ERROR);
	const char *separator = "";
	unsigned int i;

	for_each_counter(i, errors & (port->risen | port->saturated)) {
		printf("%s%s +%s%s", separator, counters[i].name, count_text(port->totals[i]),
		       has_counter(port->saturated, i) ? " (saturated)" :
		       has_counter(port->lower_bound, i) ? " or more" : "");
		separator = ", ";
	}
	if (!*separator)
		fputs(is_stale(port) ? "none seen" : "none", stdout);
}

static void print_row(const struct port *port)
{
	printf("%-*s", NAME_WIDTH, end_name(&port->id));
	if (since_excuse(port)) {
		printf(" %s\n", since_excuse(port));
		return;
	}

	printf(" %9s %9s %9s  ", amount(port, "port_rcv_data"), amount(port, "port_xmit_data"),
	       amount(port, "port_xmit_wait"));
	print_errors(port);
	if (is_stale(port))
		printf(" [%s]", state_name(port->state));
	if (port->link.degraded)
		printf(" [degraded to %s]", rate_text(&port->link));
	putchar('\n');
}

static bool is_unused(const struct port *port)
{
	return !port->risen && !port->link.best_lanes &&
	       (is_down(&port->link) || (port->id.peer && !port->start_time_ms));
}

static void print_text(const struct ports *ports, double seconds)
{
	const struct port *port;

	printf("\n%-*s %9s %9s %9s  %s\n", NAME_WIDTH, format("Added in %.1f s", seconds),
	       "RECEIVED", "SENT", "WAITING", "ERRORS");
	for_each(port, ports)
		if (!is_unused(port))
			print_row(port);
}

static void report(const struct selection *selection, const struct baseline *before,
		   double seconds, bool json)
{
	struct ports ports = fetch_fresh_ports(selection);
	struct port *port;

	for_each(port, &ports) {
		keep_difference(port, before);
		if (json)
			print_totals_json(port);
	}
	if (json)
		json_list_end();
	else
		print_text(&ports, seconds);
	free(ports.at);
}

int cmd_stat(int argc, char **argv, bool json)
{
	struct selection selection = SELECT_ALL;
	struct baseline before;
	struct ports ports;
	char **word = argv;
	double began_at;

	while (word < argv + argc && !take(&word, "--"))
		take_selection(&word, word == argv, &selection, SYNTAX);
	if (!*word)
		usage_if("expected: " SYNTAX);
	selection.own_cables = !names_node(&selection);

	job.command = word;
	if (atexit(finish))
		finish();
	ports = fetch_fresh_ports(&selection);
	if (!ports.count)
		errx(EXIT_FAILURE, NO_COUNTERS);
	before = make_baseline(&ports);
	free(ports.at);

	began_at = now();
	job.status = run_child(job.command);
	job.has_run = true;

	/* Standard output is the command's. */
	if (dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
		report(&selection, &before, now() - began_at, json);
	free_baseline(&before);
	return EXIT_SUCCESS;
}
