// SPDX-License-Identifier: GPL-2.0
/* pmactr top */
#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/format.h"
#include "kernel/ports.h"
#include "print/json.h"
#include "print/port_name.h"
#include "select/parse.h"
#include "top.h"

#define NAME_WIDTH	30

static const struct {
	const char *counter, *heading, *key;
} columns[] = {
	{ "port_rcv_data", "RX bit/s", "rcv_bits_per_second" },
	{ "port_xmit_data", "TX bit/s", "xmit_bits_per_second" },
	{ "port_rcv_packets", "RX pkt/s", "rcv_packets_per_second" },
	{ "port_xmit_packets", "TX pkt/s", "xmit_packets_per_second" },
};

struct row {
	struct port port;	/* first, for compare_ports() */
	double read_at;		/* when the module read it, in seconds */
	double rates[ARRAY_SIZE(columns)];
	__u64 errors[MAX_COUNTERS];	/* since top started */
	__u64 all_errors;
	unsigned int last_error;	/* the frame in which one came */
};

struct table {
	struct row *rows;
	size_t count;
};

static __u64 gain(const struct port *old, const struct port *new, int counter)
{
	if (counter == NONE || !has_counter(old->present, counter) ||
	    new->totals[counter] < old->totals[counter])
		return 0;
	return new->totals[counter] - old->totals[counter];
}

static void advance(struct row *row, const struct port *port, double read_at, unsigned int frame)
{
	/* A remote port is read at the module's pace, not ours. Allow for rounding. */
	double seconds = read_at - row->read_at;
	bool changed = memcmp(row->port.totals, port->totals, sizeof(port->totals));
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(columns); i++) {
		int counter = counter_index(columns[i].counter, 0);
		double amount = gain(&row->port, port, counter);

		if (counter != NONE && counters[counter].unit == PMACTR_UNIT_DATA)
			amount *= 8 * port->data_octets;

		if (is_stale(port))
			row->rates[i] = 0;
		else if (seconds > (changed ? 0 : 0.25))
			row->rates[i] = amount / seconds;
	}

	for (i = 0; i < nr_counters; i++) {
		bool is_error = counters[i].kind == PMACTR_KIND_ERROR;
		__u64 errors = is_error ? gain(&row->port, port, i) : 0;

		row->errors[i] += errors;
		row->all_errors += errors;
		if (errors)
			row->last_error = frame;
	}

	row->port = *port;
	row->read_at = read_at;
}

static void update(struct table *table, const struct target *target, unsigned int frame)
{
	struct ports ports = fetch_ports(target);
	struct row *rows = calloc(ports.count + 1, sizeof(*rows)), *old;
	double fetched_at = now();
	size_t i;

	if (!rows)
		err(EXIT_FAILURE, NULL);

	if (table->count)
		qsort(table->rows, table->count, sizeof(*rows), compare_ports);
	for (i = 0; i < ports.count; i++) {
		old = table->count ? bsearch(&ports.at[i], table->rows, table->count, sizeof(*rows),
					     compare_ports) : NULL;
		if (old)
			rows[i] = *old;
		advance(&rows[i], &ports.at[i], fetched_at - ports.at[i].age_ms / 1e3, frame);
	}

	free(ports.at);
	free(table->rows);
	*table = (struct table){ rows, ports.count };
}

/* The latest errors first, then the most, then the busiest. */
static int by_interest(const void *first, const void *second)
{
	const struct row *a = first, *b = second;
	double a_bits = a->rates[0] + a->rates[1], b_bits = b->rates[0] + b->rates[1];

	if (a->last_error != b->last_error)
		return a->last_error > b->last_error ? -1 : 1;
	if (a->all_errors != b->all_errors)
		return a->all_errors > b->all_errors ? -1 : 1;
	return (a_bits < b_bits) - (a_bits > b_bits) ?: compare_ports(a, b);
}

static const char *with_prefix(double value)
{
	const char *prefix = " kMGTPE";

	for (; value >= 999.95 && prefix[1]; prefix++)
		value /= 1000;
	return *prefix == ' ' ? format("%.0f", value) : format("%.1f%c", value, *prefix);
}

static void print_row(const struct row *row)
{
	unsigned int i;

	printf("%-*s", NAME_WIDTH, port_name(&row->port));
	for (i = 0; i < ARRAY_SIZE(columns); i++)
		printf(" %8s", is_stale(&row->port) ? "-" : with_prefix(row->rates[i]));
	printf(" %7llu", row->all_errors);

	if (is_stale(&row->port))
		printf("  [%s]", state_name(row->port.state));
	for (i = 0; i < nr_counters; i++)
		if (row->errors[i])
			printf("  %s +%llu", counters[i].name, row->errors[i]);
	putchar('\n');
}

static void print_text(const struct table *table)
{
	struct winsize window = {};
	size_t i, count = table->count;
	bool screen = !ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) && window.ws_row > 3;

	/* Clear the screen, and cut long lines while drawing. */
	if (screen)
		fputs("\033[H\033[J\033[?7l", stdout);
	if (screen && count + 2 > window.ws_row)
		count = window.ws_row - 3;

	printf("%-*s", NAME_WIDTH, "PORT");
	for (i = 0; i < ARRAY_SIZE(columns); i++)
		printf(" %8s", columns[i].heading);
	printf(" %7s\n", "ERRORS");
	for (i = 0; i < count; i++)
		print_row(&table->rows[i]);
	if (count < table->count)
		printf("... and %zu more\n", table->count - count);
	fputs(screen ? "\033[?7h" : "\n", stdout);
}

static void print_json(const struct table *table)
{
	const struct row *row;
	unsigned int i;

	for (row = table->rows; row < table->rows + table->count; row++) {
		struct json_object *object = port_json(&row->port);
		struct json_object *errors = json_object_new_object();

		for (i = 0; i < ARRAY_SIZE(columns); i++)
			json_object_object_add(object, columns[i].key,
					       json_object_new_double(row->rates[i]));
		for (i = 0; i < nr_counters; i++)
			if (row->errors[i])
				json_object_object_add(errors, counters[i].name,
						       u64_json(row->errors[i]));
		json_object_object_add(object, "errors", errors);
		json_list_add(object);
	}
	json_list_end();
}

int cmd_top(int argc, char **argv, bool json)
{
	unsigned int frame, interval = 1, count = UINT_MAX - 1;
	struct target target = { .port = NONE };
	const char *problem = NULL;
	struct table table = {};
	int i;

	for (i = 0; !problem && i < argc; i++) {
		if (!strcmp(argv[i], "interval"))
			problem = parse_number("interval", argv[++i] ?: "", 1, 3600, &interval);
		else if (!strcmp(argv[i], "count"))
			problem = parse_number("count", argv[++i] ?: "", 1, INT_MAX, &count);
		else if (!i)
			problem = parse_target(argv[i], &target);
		else
			problem = "expected: top [DEV[/PORT]] [interval SECONDS] [count N]";
	}
	if (problem)
		errx(EXIT_USAGE, "%s", problem);

	update(&table, &target, 0);
	for (frame = 1; frame <= count && !fflush(stdout); frame++) {
		sleep(interval);
		update(&table, &target, frame);
		qsort(table.rows, table.count, sizeof(*table.rows), by_interest);
		(json ? print_json : print_text)(&table);
	}

	free(table.rows);
	return EXIT_SUCCESS;
}
