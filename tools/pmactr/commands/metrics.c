// SPDX-License-Identifier: GPL-2.0
/* pmactr metrics: the Prometheus text format. */
#include <ctype.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "kernel/ports.h"
#include "metrics.h"
#include "select/parse.h"

static void put_label(const char *separator, const char *name, const char *value)
{
	char text[TEXT_SIZE];

	printf("%s%s=\"", separator, name);
	for (value = as_utf8(value, text); *value; value++) {
		/* The format has no escape for other control characters. */
		if (*value == '\\' || *value == '"' || *value == '\n')
			printf("\\%c", *value == '\n' ? 'n' : *value);
		else if (iscntrl((unsigned char)*value))
			fputs("\ufffd", stdout);
		else
			putchar(*value);
	}
	putchar('"');
}

/* Only labels that stay the same for as long as the totals do. */
static void start_sample(const char *metric, const struct port *port)
{
	fputs(metric, stdout);
	put_label("{", "device", port->local.device);
	printf(",port=\"%d\"", port->local.port);
	if (port->guid)
		printf(",guid=\"0x%016llx\"", port->guid);
	else if (port->remote)
		printf(",lid=\"%u\"", port->lid);
	if (port->remote_port != NONE)
		printf(",remote_port=\"%d\"", port->remote_port);
}

static void start_family(const char *metric, const char *type, const char *help)
{
	printf("# HELP %s %s\n# TYPE %s %s\n", metric, help, metric, type);
}

/* The product can pass 64 bits. */
static void put_product(__u64 total, unsigned int factor)
{
	const __u64 base = 10000000000ULL;
	__u64 low = total % base * factor, high = total / base * factor + low / base;

	if (high)
		printf("} %llu%010llu\n", high, low % base);
	else
		printf("} %llu\n", low);
}

static void put_counter(const struct ports *ports, unsigned int counter)
{
	bool is_data = counters[counter].unit == PMACTR_UNIT_DATA;
	const char *name = counters[counter].name;
	char metric[128], *c;
	size_t i;

	snprintf(metric, sizeof(metric), "pmactr_%s%s_total", name, is_data ? "_bytes" : "");
	for (c = metric; *c; c++)
		*c = tolower(*c);

	start_family(metric, "counter",
		     format("Free-running total of %s%s.", name, is_data ? ", in bytes" : ""));
	for (i = 0; i < ports->count; i++) {
		const struct port *port = &ports->at[i];

		if (!has_counter(port->present, counter))
			continue;
		start_sample(metric, port);
		put_product(port->totals[counter], is_data ? port->data_octets : 1);
	}
}

static void put_info(const char *metric, const struct port *port)
{
	start_sample(metric, port);
	if (port->guid) {
		printf(",lid=\"%u\"", port->lid);
		put_label(",", "description", port->description);
	}
	printf(",transport=\"%s\",state=\"%s\"} 1\n", port->direct ? "direct" : "agent",
	       state_name(port->state));
}

static void put_up(const char *metric, const struct port *port)
{
	start_sample(metric, port);
	printf("} %d\n", !is_stale(port));
}

static void put_seconds(__u64 ms)
{
	printf("} %llu.%03llu\n", ms / 1000, ms % 1000);
}

static void put_age(const char *metric, const struct port *port)
{
	start_sample(metric, port);
	put_seconds(port->age_ms);
}

static void start_counter_sample(const char *metric, const struct port *port, unsigned int i)
{
	start_sample(metric, port);
	printf(",counter=\"%s\"", counters[i].name);
}

static void put_lower_bounds(const char *metric, const struct port *port)
{
	unsigned int i;

	for_each_counter(i, port->present) {
		start_counter_sample(metric, port, i);
		printf("} %d\n", has_counter(port->lower_bound, i));
	}
}

static void put_start_time(const char *metric, const struct port *port)
{
	if (port->start_time_ms) {
		start_sample(metric, port);
		put_seconds(port->start_time_ms);
	}
}

static void put_initial(const char *metric, const struct port *port)
{
	unsigned int i;

	for_each_counter(i, port->present) {
		if (port->initial[i] && counters[i].kind != PMACTR_KIND_TRAFFIC) {
			start_counter_sample(metric, port, i);
			printf("} %llu\n", port->initial[i]);
		}
	}
}

static void put_rise_ages(const char *metric, const struct port *port)
{
	unsigned int i;

	for_each_counter(i, port->risen) {
		start_counter_sample(metric, port, i);
		put_seconds(port->rise_age_ms[i]);
	}
}

static void put_saturated(const char *metric, const struct port *port)
{
	unsigned int i;

	for_each_counter(i, port->saturated) {
		start_counter_sample(metric, port, i);
		puts("} 1");
	}
}

static void put_link_up(const char *metric, const struct port *port)
{
	if (port->link.state[0]) {
		start_sample(metric, port);
		printf("} %d\n", !strcmp(port->link.state, "active"));
	}
}

static void put_link_info(const char *metric, const struct port *port)
{
	const struct link *link = &port->link;

	if (link->state[0]) {
		start_sample(metric, port);
		printf(",state=\"%s\",phys_state=\"%s\"", link->state, link->phys_state);
		if (link->lanes)
			printf(",lanes=\"%u\",speed=\"%s\"", link->lanes, link->speed);
		puts("} 1");
	}
}

static void put_link_rate(const char *metric, const struct port *port)
{
	if (port->link.lanes) {
		start_sample(metric, port);
		printf("} %llu\n", port->link.mbps * 125000ULL);
	}
}

static void put_degraded(const char *metric, const struct port *port)
{
	if (port->link.state[0]) {
		start_sample(metric, port);
		printf("} %d\n", port->link.degraded);
	}
}

static const struct {
	const char *metric;
	const char *help;
	void (*put)(const char *metric, const struct port *port);
} gauges[] = {
	{ "pmactr_port_info", "What may change about a port; always 1.", put_info },
	{ "pmactr_port_up", "1 if the last reading of the port was good.", put_up },
	{ "pmactr_port_age_seconds", "Time since the last good reading.", put_age },
	{ "pmactr_lower_bound", "1 if this total may have missed events.", put_lower_bounds },
	{ "pmactr_port_start_time_seconds", "When the port was first read.", put_start_time },
	{ "pmactr_initial", "What this total began at, unless 0.", put_initial },
	{ "pmactr_rise_age_seconds", "Time since this total last rose.", put_rise_ages },
	{ "pmactr_saturated", "1 while this counter stands at its ceiling.", put_saturated },
	{ "pmactr_link_up", "1 if the link is active.", put_link_up },
	{ "pmactr_link_info", "The state, width and speed of the link; always 1.", put_link_info },
	{ "pmactr_link_rate_bytes_per_second", "The rate of the link.", put_link_rate },
	{ "pmactr_link_degraded", "1 if the link runs below its best.", put_degraded },
};

int cmd_metrics(int argc, char **argv, bool json)
{
	struct target target = { .port = NONE };
	const char *problem = NULL;
	struct ports ports;
	__u32 present = 0;
	size_t i, j;

	if (json)
		problem = "metrics has no JSON form; use: pmactr -j show";
	else if (argc > 1)
		problem = "expected: metrics [DEV[/PORT]]";
	else if (argc)
		problem = parse_target(argv[0], &target);
	if (problem)
		errx(EXIT_USAGE, "%s", problem);

	ports = fetch_ports(&target);
	for (i = 0; i < ports.count; i++)
		present |= ports.at[i].present;
	for (i = 0; i < nr_counters; i++)
		if (has_counter(present, i))
			put_counter(&ports, i);
	for (i = 0; ports.count && i < ARRAY_SIZE(gauges); i++) {
		start_family(gauges[i].metric, "gauge", gauges[i].help);
		for (j = 0; j < ports.count; j++)
			gauges[i].put(gauges[i].metric, &ports.at[j]);
	}

	free(ports.at);
	return EXIT_SUCCESS;
}
