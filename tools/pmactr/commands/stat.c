// SPDX-License-Identifier: GPL-2.0
/* pmactr stat: did the network hurt my job? No failure of ours keeps the job from running. */
#include "commands.h"
#include "print/print.h"
#include "records/rates.h"
#include "select/select.h"

#define NAME_WIDTH	28

static void print_amount(double amount, const char *unit)
{
	g_autofree char *number = isnan(amount) ? NULL : prefixed_text(amount);
	g_autofree char *text = g_strconcat(number ?: "-", number ? unit : NULL, NULL);

	printf(" %9s", text);
}

/* Print what was sampled: the errors, or all else but traffic. Returns true if there was any. */
static bool print_gains(const struct port *port, bool errors, const char *before)
{
	bool any = false;

	for_each(gain, &port->gains) {
		g_autofree char *name = counter_text(gain->counter, gain->part);
		g_autofree char *count = count_text(gain->count);
		enum pmactr_kind kind = counters[gain->counter].kind;
		bool is_error = kind == PMACTR_KIND_ERROR;

		if (is_error != errors || kind == PMACTR_KIND_TRAFFIC || !gain->count)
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
	g_autofree char *name = with_netdevs(end_name(&port->id), &port->netdevs);

	printf("%-*s", NAME_WIDTH, name);
	if (since_excuse(port)) {
		printf(" %s\n", since_excuse(port));
		return;
	}

	print_amount(port_amount(port, RATE_RCV_BITS), "B");
	print_amount(port_amount(port, RATE_XMIT_BITS), "B");
	print_amount(port_amount(port, RATE_WAIT), "");
	print_errors(port);
	if (is_stale(port))
		printf(" [%s]", state_text(port->state));
	if (port->link.degraded)
		printf(" [degraded to %s]", rate);
	putchar('\n');
	if (print_gains(port, false, "    "))
		putchar('\n');
}

static bool is_unused(const struct port *port)
{
	return !port->risen && !port->link.best.lanes && !find_in(one, &port->gains, one->count) &&
	       (is_down(&port->link) || (port->id.peer && !port->start_time_ms));
}

static char *report(struct survey *survey, double seconds, bool json)
{
	g_autofree char *title = g_strdup_printf("Added in %.1f s", seconds);
	char *problem = take_survey(survey);

	/* Standard output belongs to the job. */
	if (problem || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
		return problem;

	if (!json)
		printf("\n%-*s %9s %9s %9s  %s\n", NAME_WIDTH, title, "RECEIVED", "SENT", "WAITING",
		       "ERRORS");
	for_each(port, port_figures(survey)) {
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
	struct survey survey __cleanup(free_survey) = { *selection, ASKS_OF_FIGURES | ASK_FRESH };
	char *problem = take_survey(&survey);

	*before = make_baseline(&survey);
	return problem ?: (survey.ends.count ? NULL : g_strdup(survey.no_module ?: NO_COUNTERS));
}

int cmd_stat(char **words, bool json)
{
	struct survey after __cleanup(free_survey) = { SELECT_ALL, ASKS_OF_DIFFERENCE };
	char **at = words, *problem = NULL;
	double began_at;
	int status;

	while (*at && !problem && !take(&at, "--"))
		problem = take_selection(&at, at == words, &after.selection);
	if (problem || !*at)
		return usage_error(problem ?: g_strconcat("expected: ", command_syntax, NULL));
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
