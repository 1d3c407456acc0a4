// SPDX-License-Identifier: GPL-2.0
/* pmactr stat: did the network hurt my job? No failure of ours keeps the job from running. */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define SYNTAX		"stat [SELECT] -- COMMAND..."
#define NAME_WIDTH	28
#define ASKS		(ASK_TOTALS | ASK_FRESH | ASK_LENIENT)

static void print_amount(const struct port *port, const char *name)
{
	g_autofree char *number = NULL;
	int i = counter_index(name, 0);

	if (i == NONE || !has_counter(port->present, i)) {
		printf(" %9s", "-");
	} else if (counters[i].unit == PMACTR_UNIT_DATA) {
		number = prefixed_text((double)port->totals[i] * port->data_octets);
		printf(" %8sB", number);
	} else {
		number = prefixed_text(port->totals[i]);
		printf(" %9s", number);
	}
}

static void print_errors(const struct port *port)
{
	__u64 errors = counters_of_kind(PMACTR_KIND_ERROR) & (port->risen | port->saturated);
	const char *separator = "  ";
	unsigned int i;

	for_each_counter(i, errors) {
		g_autofree char *count = count_text(port->totals[i]);

		printf("%s%s +%s%s", separator, counters[i].name, count,
		       has_counter(port->saturated, i) ? " (saturated)" :
		       has_counter(port->lower_bound, i) ? " or more" : "");
		separator = ", ";
	}
	if (!errors)
		fputs(is_stale(port) ? "  none seen" : "  none", stdout);
}

static void print_row(const struct port *port)
{
	g_autofree char *rate = rate_text(&port->link);
	g_autofree char *name = end_name(&port->id);

	printf("%-*s", NAME_WIDTH, name);
	if (since_excuse(port)) {
		printf(" %s\n", since_excuse(port));
		return;
	}

	print_amount(port, "port_rcv_data");
	print_amount(port, "port_xmit_data");
	print_amount(port, "port_xmit_wait");
	print_errors(port);
	if (is_stale(port))
		printf(" [%s]", state_name(port->state));
	if (port->link.degraded)
		printf(" [degraded to %s]", rate);
	putchar('\n');
}

static bool is_unused(const struct port *port)
{
	return !port->risen && !port->link.best.lanes &&
	       (is_down(&port->link) || (port->id.peer && !port->start_time_ms));
}

static char *report(const struct selection *selection, const struct baseline *before,
		    double seconds, bool json)
{
	g_autofree char *title = g_strdup_printf("Added in %.1f s", seconds);
	struct survey survey __cleanup(free_survey) = { *selection, ASKS };
	char *problem = take_survey(&survey);
	struct port *port;

	/* Standard output belongs to the job. */
	if (problem || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return problem;

	if (!json)
		printf("\n%-*s %9s %9s %9s  %s\n", NAME_WIDTH, title, "RECEIVED", "SENT", "WAITING",
		       "ERRORS");
	for_each(port, judged_ports(&survey)) {
		keep_difference(port, before);
		if (json)
			print_totals_json(port);
		else if (!is_unused(port))
			print_row(port);
	}
	if (json)
		json_list_end();

	/* The status stays the job's, even if the report cannot be written. */
	fflush(stdout);
	clearerr(stdout);
	return NULL;
}

static char *remember_totals(const struct selection *selection, struct baseline *before)
{
	struct survey survey __cleanup(free_survey) = { *selection, ASKS };
	char *problem = take_survey(&survey);

	*before = make_baseline(&survey);
	return problem ?: (survey.ports.count ? NULL : g_strdup(NO_COUNTERS));
}

int cmd_stat(char **words, bool json)
{
	struct baseline before __cleanup(free_baseline) = {};
	struct selection selection = SELECT_ALL;
	char **at = words, *problem = NULL;
	double began_at;
	int status;

	while (*at && !problem && !take(&at, "--"))
		problem = take_selection(&at, at == words, &selection, SYNTAX);
	if (problem || !*at)
		return usage_error(problem ?: g_strdup("expected: " SYNTAX));
	selection.own_cables = !names_node(&selection);

	problem = remember_totals(&selection, &before);
	if (problem) {
		complain(problem);
		warnx("running the command without a report");
		become(at);
	}

	began_at = now();
	status = run_child(at);
	complain(report(&selection, &before, now() - began_at, json));
	return status;
}
