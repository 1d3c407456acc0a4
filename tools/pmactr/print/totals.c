// SPDX-License-Identifier: GPL-2.0
/* A port's totals, or what was added to them since a mark. */
#include "print.h"

static const struct {
	const char *name;
	const char *excuse;
} sinces[] = {
	[SINCE_MARK] = { "mark" },
	[SINCE_RESTARTED] = { "restarted", "its totals have restarted, so there is no difference" },
	[SINCE_UNMARKED] = { "unmarked", "it was not counted then, so there is no difference" },
};

/* Why a port has no difference to show, or NULL. */
const char *since_excuse(const struct port *port)
{
	return sinces[port->since].excuse;
}

/* This adds nothing if there is nothing to list. */
void add_gains_json(struct json_object *parent, const struct gains *gains, bool with_zeros)
{
	struct json_object *object, *list = NULL;

	for_each(gain, gains) {
		if (!with_zeros && !gain->count)
			continue;
		list = list ?: json_object_new_array();
		object = json_object_new_object();
		add_string(object, "counter", counters[gain->counter].name);
		if (gain->part[0])
			add_string(object, "part", gain->part);
		add_u64(object, "count", gain->count);
		json_object_array_add(list, object);
	}
	if (list)
		add_json(parent, "sampled", list);
}

void print_totals_json(const struct port *port)
{
	struct json_object *object = port_json(port), *widths = json_object_new_object();

	for_each_counter(i, port->present)
		add_json(widths, counters[i].name, json_object_new_int(port->widths[i]));
	add_json(object, "counters", values_json(port->present, port->totals));
	add_json(object, "widths", widths);
	add_json(object, "lower_bound", names_json(port->lower_bound));
	add_json(object, "start_time_ms",
		 port->start_time_ms ? u64_json(port->start_time_ms) : NULL);
	add_json(object, "initial", values_json(port->present, port->initial));
	add_json(object, "rise_age_ms", values_json(port->risen, port->rise_age_ms));
	add_json(object, "saturated", names_json(port->saturated));
	add_json(object, "link", link_json(&port->link));
	add_groups_json(object, port);
	if (port->since)
		add_string(object, "since", sinces[port->since].name);
	add_gains_json(object, &port->gains, !port->since);
	json_list_add(object);
}

static void print_heading(const struct port *port)
{
	g_autofree char *node = printable(node_name(&port->id));
	g_autofree char *start = time_text(port->start_time_ms);
	g_autofree char *age = duration_text(port->age_ms);
	g_autofree char *link = link_text(&port->link);
	g_autofree char *name = with_netdevs(port_name(&port->id), &port->netdevs);

	fputs(name, stdout);
	if (port->id.guid)
		printf(" \"%s\" 0x%016llx", node, port->id.guid);
	printf(": %s, ", port->uncounted ? "uncounted" : state_text(port->state));

	if (since_excuse(port))
		fputs(since_excuse(port), stdout);
	else if (port->uncounted)
		fputs("only its driver's counters", stdout);
	else if (!port->present)
		fputs("never read", stdout);
	else
		printf("%sread %s ago", is_stale(port) ? "last " : "", age);
	if (port->link.state[0])
		printf("; link %s", link);
	if (port->start_time_ms)
		printf("; counted since %s", start);
	putchar('\n');
}

static void print_rise(const struct port *port, unsigned int i)
{
	g_autofree char *count = count_text(port->totals[i] - port->initial[i]);
	g_autofree char *age = duration_text(port->rise_age_ms[i]);

	if (port->since)
		printf("  last %s ago", age);
	else
		printf("  %s new, last %s ago", count, age);
}

static void print_counter(const struct port *port, unsigned int i)
{
	bool lower_bound = has_counter(port->lower_bound, i);
	g_autofree char *total = g_strdup_printf("%s%llu", lower_bound ? ">= " : "",
						 port->totals[i]);

	printf("  %-31s %23s", counters[i].name, total);
	if (lower_bound)
		fputs("  (lower bound)", stdout);
	if (has_counter(port->saturated, i))
		fputs("  SATURATED", stdout);
	if (has_counter(port->risen, i))
		print_rise(port, i);
	else if (port->initial[i] && counters[i].kind != PMACTR_KIND_TRAFFIC)
		fputs("  all older", stdout);
	putchar('\n');
}

static void print_gain(const struct gain *gain)
{
	g_autofree char *name = counter_text(gain->counter, gain->part);

	printf("  %-40s %14llu  the driver's own\n", name, gain->count);
}

void print_totals_text(const struct port *port)
{
	print_heading(port);
	for_each_counter(i, port->present)
		if (!port->since || port->totals[i] || has_counter(port->saturated, i))
			print_counter(port, i);
	for_each(gain, &port->gains)
		if (!port->since || gain->count)
			print_gain(gain);
	print_group_excuses(port);
}
