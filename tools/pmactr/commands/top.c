// SPDX-License-Identifier: GPL-2.0
/* pmactr top */
#include <limits.h>
#include <sys/ioctl.h>

#include "commands.h"
#include "print/print.h"
#include "records/rates.h"
#include "select/select.h"

#define NAME_WIDTH	30
#define COLUMN_WIDTH	9
#define ERRORS_WIDTH	8
#define FULL_WIDTH	((RATES + 1) * COLUMN_WIDTH)

static const struct {
	const char *word, *heading, *key;
} columns[RATES] = {
	[RATE_RCV_BITS] = { "rx", "RX bit/s", "rcv_bits_per_second" },
	[RATE_XMIT_BITS] = { "tx", "TX bit/s", "xmit_bits_per_second" },
	[RATE_RCV_PACKETS] = { "rxpkt", "RX pkt/s", "rcv_packets_per_second" },
	[RATE_XMIT_PACKETS] = { "txpkt", "TX pkt/s", "xmit_packets_per_second" },
	[RATE_WAIT] = { "wait", "WAIT/s", "xmit_wait_per_second" },
	[RATE_USE] = { "use", "USE", "use_percent" },
};

/* Besides the rates. */
enum { SORT_ERRORS = RATES, SORT_PORT, SORT_NEWS };

static unsigned int sort_by = SORT_NEWS;

static char *take_column(char ***at)
{
	for (sort_by = 0; sort_by < RATES; sort_by++)
		if (take(at, columns[sort_by].word))
			return NULL;
	if (take(at, "errors"))
		sort_by = SORT_ERRORS;
	else if (take(at, "port"))
		sort_by = SORT_PORT;
	else
		return g_strdup_printf("unexpected '%.200s'; expected: %s", value(at),
				       "sort rx|tx|rxpkt|txpkt|wait|use|errors|port");
	return NULL;
}

static double or_zero(double rate)
{
	return isnan(rate) ? 0 : rate;
}

static int descending(double a, double b)
{
	return (or_zero(a) < or_zero(b)) - (or_zero(a) > or_zero(b));
}

static double traffic(const struct meter *meter)
{
	return or_zero(meter->rates[RATE_RCV_BITS]) + or_zero(meter->rates[RATE_XMIT_BITS]);
}

/* By default the latest errors first, then the most, then the busiest. */
static int by_interest(const void *first, const void *second)
{
	const struct meter *a = first, *b = second;
	int order = 0;

	if (sort_by == SORT_PORT)
		return compare_ports(a, b);
	if (sort_by == SORT_NEWS)
		order = compare_u64(b->last_error, a->last_error);
	else if (sort_by < RATES)
		order = descending(a->rates[sort_by], b->rates[sort_by]);

	return order ?: compare_u64(b->all_errors, a->all_errors) ?:
	       descending(traffic(a), traffic(b)) ?: compare_ports(a, b);
}

/* A narrow terminal has no room for packets, unless they are sorted by. */
static bool is_shown(unsigned int column, bool narrow)
{
	return !narrow || column == sort_by ||
	       (column != RATE_RCV_PACKETS && column != RATE_XMIT_PACKETS);
}

static char *cell(const struct meter *meter, unsigned int column)
{
	if (is_stale(&meter->port) || isnan(meter->rates[column]))
		return g_strdup("-");
	return column == RATE_USE ? g_strdup_printf("%.0f%%", meter->rates[column]) :
				    prefixed_text(meter->rates[column]);
}

static const struct end *end_of(const struct ends *ends, const struct meter *meter)
{
	return search_first(ends, meter, compare_ports);
}

static char *row_name(const struct end *end)
{
	g_autofree char *far = far_end_name(end);
	g_autofree char *near = with_netdevs(end_name(&end->id), &end->netdevs);

	return g_strjoin(" <-> ", near, far, NULL);
}

static int widest_name(const struct meters *meters, size_t count, const struct ends *ends)
{
	int width = NAME_WIDTH;

	for (size_t i = 0; i < count; i++) {
		g_autofree char *name = row_name(end_of(ends, &meters->at[i]));

		width = MAX(width, g_utf8_strlen(name, -1));
	}
	return width;
}

/* Of what the driver counts: errors that the module has not told of, drops and pauses. */
static bool is_news(const struct meter *meter, const struct gain *gain)
{
	const struct counter *counter = &counters[gain->counter];

	return gain->count > (gain->part[0] ? 0 : meter->errors[gain->counter]) &&
	       (counter->kind == PMACTR_KIND_ERROR || counter->kind == PMACTR_KIND_CONGESTION) &&
	       strcmp(counter->name, "port_xmit_wait");
}

/* With no width, the name gets a line of its own. */
static void print_row(const struct meter *meter, const struct end *end, int width, bool narrow)
{
	g_autofree char *name = row_name(end);

	if (width)
		printf("%s%*s", name, width - (int)g_utf8_strlen(name, -1), "");
	else
		printf("%s\n", name);
	for (unsigned int i = 0; i < RATES; i++) {
		g_autofree char *text = cell(meter, i);

		if (is_shown(i, narrow))
			printf("%*s", COLUMN_WIDTH, text);
	}
	printf(" %7llu", meter->all_errors);

	if (is_stale(&meter->port))
		printf("  [%s]", state_text(meter->port.state));
	for (unsigned int i = 0; i < nr_counters; i++)
		if (meter->errors[i])
			printf("  %s +%llu", counters[i].name, meter->errors[i]);
	for_each(gain, &meter->gains) {
		g_autofree char *counter = counter_text(gain->counter, gain->part);

		if (is_news(meter, gain))
			printf("  %s +%llu", counter, gain->count);
	}
	putchar('\n');
}

static void print_text(const struct meters *meters, const struct ends *ends)
{
	struct winsize window = {};
	bool screen = !ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) && window.ws_row > 3;
	size_t count = screen ? MIN(meters->count, window.ws_row - 2U) : meters->count;
	int width = widest_name(meters, count, ends), needed = width + ERRORS_WIDTH;
	bool narrow = screen && window.ws_col < width + FULL_WIDTH;
	unsigned int lines = 1;

	for (size_t i = 0; i < RATES; i++)
		needed += is_shown(i, narrow) ? COLUMN_WIDTH : 0;
	if (screen && width > NAME_WIDTH && needed > window.ws_col) {
		narrow = window.ws_col < FULL_WIDTH;
		width = 0;
		lines = 2;
	}

	/* Clear the screen, and cut long lines while drawing. */
	if (screen)
		fputs("\033[H\033[J\033[?7l", stdout);
	if (screen && lines * meters->count + 2 > window.ws_row)
		count = (window.ws_row - 3) / lines;

	printf("%-*s", width, width ? "PORT" : "");
	for (size_t i = 0; i < RATES; i++)
		if (is_shown(i, narrow))
			printf("%*s", COLUMN_WIDTH, columns[i].heading);
	printf(" %7s\n", "ERRORS");
	for (size_t i = 0; i < count; i++)
		print_row(&meters->at[i], end_of(ends, &meters->at[i]), width, narrow);
	if (count < meters->count)
		printf("... and %zu more\n", meters->count - count);
	fputs(screen ? "\033[?7h" : "\n", stdout);
}

static void print_json(const struct meters *meters, const struct ends *ends)
{
	struct port_id far;

	for_each(meter, meters) {
		struct json_object *object = port_json(&meter->port);
		struct json_object *errors = json_object_new_object();
		const struct end *end = end_of(ends, meter);
		__u64 sampled[ALL_COUNTERS] = {};

		for (unsigned int i = 0; i < RATES; i++)
			add_double(object, columns[i].key,
				   i == RATE_USE ? meter->rates[i] : or_zero(meter->rates[i]));
		for_each(gain, &meter->gains)
			sampled[gain->counter] += is_news(meter, gain) ? gain->count : 0;
		for (unsigned int i = 0; i < ALL_COUNTERS; i++) {
			__u64 count = MAX(meter->errors[i], sampled[i]);

			if (count && counters[i].kind == PMACTR_KIND_ERROR)
				add_u64(errors, counters[i].name, count);
		}
		add_json(object, "errors", errors);
		add_gains_json(object, &meter->gains, false);
		add_json(object, "far", name_far_end(end, &far) ? port_name_json(&far) : NULL);
		add_bool(object, "far_unchecked", is_far_end_unchecked(end));
		json_list_add(object);
	}
	json_list_end();
}

/* Each frame has a survey of its own. The first frame is not shown. */
static char *show_frame(struct meters *meters, const struct selection *selection,
			unsigned int frame, bool json)
{
	struct survey survey __cleanup(free_survey) = {
		*selection, ASKS_OF_FIGURES | ASK_ONLY_RATES | ASK_LOSSES
	};
	g_autofree char *name = target_text(&selection->target);
	char *problem = take_survey(&survey);

	if (problem)
		return problem;

	update_meters(meters, port_figures(&survey), frame);
	if (!meters->count && survey.no_module)
		return g_steal_pointer(&survey.no_module);
	if (!meters->count && *name)
		return g_strdup_printf("%s: " NO_AGENT, name);

	sort(meters, by_interest);
	if (frame)
		(json ? print_json : print_text)(meters, &survey.ends);
	return NULL;
}

int cmd_top(char **words, bool json)
{
	unsigned int interval_ms = 1000, count = UINT_MAX - 1;
	struct meters meters __cleanup(free_meters) = {};
	struct selection selection = SELECT_ALL;
	char **at = words, *problem = NULL;

	while (*at && !problem) {
		if (take(&at, "interval"))
			problem = parse_seconds("interval", value(&at), &interval_ms);
		else if (take(&at, "count"))
			problem = parse_number("count", value(&at), 1, INT_MAX, &count);
		else if (take(&at, "sort"))
			problem = take_column(&at);
		else
			problem = take_selection(&at, at == words, &selection);
	}
	if (problem)
		return usage_error(problem);

	for (unsigned int frame = 0; !problem && frame <= count && !fflush(stdout); frame++) {
		pause_ms(frame ? interval_ms : 0);
		problem = show_frame(&meters, &selection, frame, json);
	}
	return status_of(problem);
}
