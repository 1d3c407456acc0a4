// SPDX-License-Identifier: GPL-2.0
/* pmactr stat: did the network hurt my job? No failure of ours keeps the job from running. */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

#define SYNTAX		"stat [SELECT] -- COMMAND..."
#define NAME_WIDTH	28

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

/* Print what was sampled: the errors, or all else. Returns true if there was any. */
static bool print_gains(const struct port *port, bool errors, const char *before)
{
	const struct gain *gain;
	bool any = false;

	for_each(gain, &port->gains) {
		g_autofree char *name = counter_text(gain->counter, gain->part);
		g_autofree char *count = count_text(gain->count);
		bool is_error = counters[gain->counter].kind == PMACTR_KIND_ERROR;

		if (is_error != errors)
			continue;
		printf("%s%s +%s", any ? ", " : before, name, count);
		any = true;
	}
	return any;
}

static void print_errors(const struct port *port)
{
	__u64 errors = counters_of_kind(PMACTR_KIND_ERROR) & (port->risen | port->saturated);
	const char *separator = "  ";
	unsigned int i;

	for_each_counter(i, errors) {
		g_autofree char *count = count_text(port->totals[i]);

		if (find_gain(&port->gains, i, ""))
			continue;
		printf("%s%s +%s%s", separator, counters[i].name, count,
		       has_counter(port->saturated, i) ? " (saturated)" :
		       has_counter(port->lower_bound, i) ? " or more" : "");
		separator = ", ";
	}
	if (!print_gains(port, true, separator) && !errors)
		fputs(is_stale(port) || port->lacks_errors || port->samples_restarted ?
		      "  none seen" : "  none", stdout);
	if (port->lacks_errors)
		fputs(" [no error counters on its link]", stdout);
	if (port->samples_restarted)
		fputs(" [its driver restarted]", stdout);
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
	if (print_gains(port, false, "    "))
		putchar('\n');
}

static bool is_unused(const struct port *port)
{
	return !port->risen && !port->gains.count && !port->link.best.lanes &&
	       (is_down(&port->link) || (port->id.peer && !port->start_time_ms));
}

static char *report(struct survey *survey, double seconds, bool json)
{
	g_autofree char *title = g_strdup_printf("Added in %.1f s", seconds);
	char *problem = take_survey(survey);
	const struct port *port;

	/* Standard output belongs to the job. */
	if (problem || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return problem;

	if (!json)
		printf("\n%-*s %9s %9s %9s  %s\n", NAME_WIDTH, title, "RECEIVED", "SENT", "WAITING",
		       "ERRORS");
	for_each(port, added_since_mark(survey)) {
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
	struct survey survey __cleanup(free_survey) = {
		*selection, ASK_TOTALS | ASK_FRESH | ASK_LENIENT
	};
	char *problem = take_survey(&survey);

	*before = make_baseline(&survey);
	return problem ?: (survey.ends.count ? NULL : g_strdup(NO_COUNTERS));
}

int cmd_stat(char **words, bool json)
{
	struct survey after __cleanup(free_survey) = { SELECT_ALL, ASKS_OF_DIFFERENCE };
	char **at = words, *problem = NULL;
	double began_at;
	int status;

	while (*at && !problem && !take(&at, "--"))
		problem = take_selection(&at, at == words, &after.selection, SYNTAX);
	if (problem || !*at)
		return usage_error(problem ?: g_strdup("expected: " SYNTAX));
	after.selection.own_cables = !names_node(&after.selection);

	problem = remember_totals(&after.selection, &after.mark);
	if (problem) {
		complain(problem);
		warnx("running the command without a report");
		become(at);
	}

	began_at = now();
	status = run_child(at);
	complain(report(&after, now() - began_at, json));
	return status;
}
