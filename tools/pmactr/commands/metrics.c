// SPDX-License-Identifier: GPL-2.0
/*
 * pmactr metrics
 *
 * The brief form has every error counter, even at 0, or its first rise would be
 * lost to increase(). Of the gauges it has only those that tell of trouble.
 */
#include <ctype.h>

#include "commands.h"
#include "print/print.h"
#include "select/select.h"

static void put(const struct port *port, __u64 value)
{
	start_sample(&port->id);
	end_sample("%llu", value);
}

static void start_for_counter(const struct port *port, unsigned int counter)
{
	start_sample(&port->id);
	add_label("counter", counters[counter].name);
}

static void put_of_counter(const struct port *port, unsigned int counter, __u64 value)
{
	start_for_counter(port, counter);
	end_sample("%llu", value);
}

static void end_with_seconds(__u64 ms)
{
	end_sample("%llu.%03llu", ms / 1000, ms % 1000);
}

/* The product can pass 64 bits. */
static void put_product(const struct port *port, __u64 total, unsigned int factor)
{
	const __u64 base = 10000000000ULL;
	__u64 low = total % base * factor, high = total / base * factor + low / base;

	start_sample(&port->id);
	if (high)
		end_sample("%llu%010llu", high, low % base);
	else
		end_sample("%llu", low);
}

static void put_counter(const struct ports *ports, unsigned int counter)
{
	g_autofree char *metric = NULL;
	bool is_data = counters[counter].unit == PMACTR_UNIT_DATA;
	const char *name = counters[counter].name;
	g_autofree char *lower = g_ascii_strdown(name, -1);
	g_autofree char *help = NULL;

	metric = g_strdup_printf("pmactr_%s%s_total", lower, is_data ? "_bytes" : "");
	help = g_strdup_printf("Free-running total of %s%s.", name, is_data ? ", in bytes" : "");
	start_family(metric, "counter", help);
	for_each(port, ports)
		if (has_counter(port->present, counter))
			put_product(port, port->totals[counter], is_data ? port->data_octets : 1);
}

static void put_info(const struct port *port)
{
	start_sample(&port->id);
	if (port->id.guid) {
		add_number_label("lid", port->id.lid);
		add_label("description", port->id.description);
	}
	add_label("transport", port->direct ? "direct" : "agent");
	add_label("state", state_name(port->state));
	end_sample("1");
}

static void put_up(const struct port *port)
{
	put(port, !is_stale(port));
}

static void put_age(const struct port *port)
{
	start_sample(&port->id);
	end_with_seconds(port->age_ms);
}

static void put_lower_bounds(const struct port *port)
{
	for_each_counter(i, port->present)
		put_of_counter(port, i, has_counter(port->lower_bound, i));
}

static void put_start_time(const struct port *port)
{
	if (port->start_time_ms) {
		start_sample(&port->id);
		end_with_seconds(port->start_time_ms);
	}
}

static void put_initial(const struct port *port)
{
	for_each_counter(i, port->present)
		if (port->initial[i] && counters[i].kind != PMACTR_KIND_TRAFFIC)
			put_of_counter(port, i, port->initial[i]);
}

static void put_rise_ages(const struct port *port)
{
	for_each_counter(i, port->risen) {
		start_for_counter(port, i);
		end_with_seconds(port->rise_age_ms[i]);
	}
}

static void put_saturated(const struct port *port)
{
	for_each_counter(i, port->saturated)
		put_of_counter(port, i, 1);
}

static void put_link_up(const struct port *port)
{
	if (port->link.state[0])
		put(port, is_active(&port->link));
}

static void put_link_info(const struct port *port)
{
	const struct link *link = &port->link;

	if (!link->state[0])
		return;

	start_sample(&port->id);
	add_label("state", link->state);
	add_label("phys_state", link->phys_state);
	if (link->lanes) {
		add_number_label("lanes", link->lanes);
		add_label("speed", link->speed);
	}
	end_sample("1");
}

static void put_link_rate(const struct port *port)
{
	if (port->link.lanes)
		put(port, port->link.mbps * 125000ULL);
}

static void put_degraded(const struct port *port)
{
	if (port->link.state[0])
		put(port, port->link.degraded);
}

static bool is_degraded(const struct port *port)
{
	return port->link.degraded;
}

static bool is_lost(const struct port *port)
{
	return is_down(&port->link) && port->link.best.lanes;
}

static void put_lost(const struct port *port)
{
	if (is_lost(port))
		put(port, 1);
}

/* Silence because the local link is down is no trouble, since that link may be unused. */
static bool is_unanswering(const struct port *port)
{
	return is_stale(port) && port->state != PMACTR_STATE_LINK_DOWN;
}

static bool has_saturated(const struct port *port)
{
	return port->saturated & counters_of_kind(PMACTR_KIND_ERROR);
}

static const struct gauge {
	const char *metric;
	const char *help;
	void (*put)(const struct port *port);
	bool (*in_brief)(const struct port *port);	/* or NULL, for never */
} gauges[] = {
	{ "pmactr_port_info", "What may change about a port; always 1.", put_info, is_unanswering },
	{ "pmactr_port_up", "1 if the last reading of the port was good.", put_up, is_unanswering },
	{ "pmactr_port_age_seconds", "Time since the last good reading.", put_age, is_unanswering },
	{ "pmactr_lower_bound", "1 if this total may have missed events.", put_lower_bounds },
	{ "pmactr_port_start_time_seconds", "When the port was first read.", put_start_time },
	{ "pmactr_initial", "What this total began at, unless 0.", put_initial },
	{ "pmactr_rise_age_seconds", "Time since this total last rose.", put_rise_ages },
	{ "pmactr_saturated", "1 while this counter stands at its ceiling.", put_saturated,
	  has_saturated },
	{ "pmactr_link_up", "1 if the link is active.", put_link_up },
	{ "pmactr_link_info", "The state, width and speed of the link; always 1.", put_link_info },
	{ "pmactr_link_rate_bytes_per_second", "The rate of the link.", put_link_rate },
	{ "pmactr_link_degraded", "1 if the link runs below its best.", put_degraded, is_degraded },
	{ "pmactr_link_lost", "1 while a link that has been up is down.", put_lost, is_lost },
};

static void put_gauge(const struct ports *ports, const struct gauge *gauge, bool brief)
{
	if (brief && !gauge->in_brief)
		return;

	start_family(gauge->metric, "gauge", gauge->help);
	for_each(port, ports)
		if (!brief || gauge->in_brief(port))
			gauge->put(port);
}

static void put_nodes(const struct ports *ports)
{
	struct port_id node;

	start_family("pmactr_node_info", "gauge", "The name of a remote node; always 1.");
	for_each(port, ports) {
		if (!port->id.guid || (port > ports->at && !compare_nodes(&port[-1].id, &port->id)))
			continue;

		node = port->id;
		node.remote_port = NONE;
		start_sample(&node);
		add_label("name", node_name(&node));
		end_sample("1");
	}
}

static void put_all(const struct ports *ports, bool brief)
{
	__u64 present = 0;

	for_each(port, ports)
		present |= port->present;
	for_each_counter(i, present)
		if (!brief || counters[i].kind != PMACTR_KIND_TRAFFIC ||
		    counters[i].unit == PMACTR_UNIT_DATA)
			put_counter(ports, i);
	for (unsigned int i = 0; i < ARRAY_SIZE(gauges); i++)
		put_gauge(ports, &gauges[i], brief);
	put_nodes(ports);
}

/* The drivers' counters can restart or wrap, so they have other names than the totals. */
static void put_sampled(const struct ports *ports, unsigned int counter)
{
	g_autofree char *lower = g_ascii_strdown(counters[counter].name, -1);
	g_autofree char *metric = g_strdup_printf("pmactr_driver_%s_total", lower);
	bool has_begun = false;

	for_each(port, ports) {
		for_each(gain, &port->gains) {
			if (gain->counter != (int)counter)
				continue;
			if (!has_begun)
				start_family(metric, "counter",
					     "The driver's own count, which can restart.");
			has_begun = true;
			start_sample(&port->id);
			if (gain->part[0])
				add_label("part", gain->part);
			end_sample("%llu", gain->count);
		}
	}
}

static void put_error_ratios(const struct ends *ends)
{
	start_family("pmactr_link_bit_error_ratio", "gauge",
		     "The estimated share of bad bits, before FEC (raw) and after it (effective).");
	for_each(end, ends) {
		for_each(finding, &end->findings) {
			for (int raw = 1; raw >= 0 && finding->fault == FAULT_BIT_ERRORS; raw--) {
				start_sample(&end->id);
				if (finding->part[0])
					add_label("part", finding->part);
				add_label("stage", raw ? "raw" : "effective");
				end_sample("%.3g",
					   raw ? finding->fec.raw : finding->effective_rate);
			}
		}
	}
}

static void put_link_layers(const struct ends *ends)
{
	start_family("pmactr_port_link_layer", "gauge", "The kind of a local port; always 1.");
	for_each(end, ends) {
		if (end->id.remote || end->missing || end->is_node)
			continue;
		start_sample(&end->id);
		add_label("link_layer", end->infiniband ? "infiniband" : "ethernet");
		end_sample("1");
	}
}

static const char *counter_label(const struct finding *finding)
{
	return finding->counter == NONE ? "" : counters[finding->counter].name;
}

/* A state that has passed, and is still held against the link. */
static bool is_over(const struct finding *finding)
{
	return finding->ended && finding->fault != FAULT_RISE;
}

/* Two findings can differ in nothing that a label has, and a series must come only once. */
static bool repeats_labels(const struct end *end, const struct finding *finding)
{
	return finding > end->findings.at && finding[-1].fault == finding->fault &&
	       finding[-1].level == finding->level && finding[-1].counter == finding->counter &&
	       is_over(finding - 1) == is_over(finding);
}

static void put_findings(const struct end *end)
{
	for_each(finding, &end->findings) {
		g_autofree char *there = NULL;
		g_autofree char *cable = NULL;
		g_autofree char *here = NULL;

		if (finding->level <= LEVEL_NOTE || repeats_labels(end, finding))
			continue;

		here = subject_text(end, finding);
		there = far_end_name(end);
		cable = cable_name(end, finding);
		start_sample(&end->id);
		add_label("kind", checks[finding->fault].name);
		add_label("level", level_names[finding->level]);
		add_label("counter", counter_label(finding));
		add_label("end", here);
		add_label("far_end", there ?: "");
		if (cable)
			add_label("cable", cable);
		if (is_over(finding))
			add_label("ended", "true");
		end_sample("1");
	}
}

/* As a label of the findings, advice that changes would end their alerts and start new ones. */
static void put_advice(const struct ends *ends)
{
	g_autofree struct rows rows = rank_cables(ends, LEVEL_UNKNOWN);

	start_family("pmactr_advice", "gauge", "What to do about a port's findings; always 1.");
	for_each(row, &rows) {
		const struct end *both[] = { *row, (*row)->far };
		struct cause cause = find_cause(*row);
		g_autofree char *advice = cause.advice ? advice_text(&cause) : NULL;

		for (int i = 0; advice && i < 2 && both[i] && both[i]->level > LEVEL_NOTE; i++) {
			start_sample(&both[i]->id);
			add_label("advice", advice);
			end_sample("1");
		}
	}
}

/* It comes last, so a file that ends with it is complete. */
static void put_check_status(void)
{
	struct survey survey __cleanup(free_survey) = { SELECT_ALL };
	const struct port_id host = { .local.port = NONE, .remote_port = NONE };
	g_autofree char *problem = NULL;

	survey.selection.own_cables = true;
	problem = take_survey(&survey);
	start_family("pmactr_check_incomplete", "gauge",
		     "1 if pmactr check cannot say OK, for a reason that is no finding.");
	start_sample(&host);
	end_sample("%d", problem || verdict_doubt(&survey));
	start_family("pmactr_check_status", "gauge",
		     "The status of pmactr check: 0 good, 1 warning, 2 critical, 3 unknown.");
	start_sample(&host);
	end_sample("%d", verdict_status(problem ? LEVEL_UNKNOWN : verdict_level(&survey)));
}

int cmd_metrics(char **words, bool json)
{
	struct survey survey __cleanup(free_survey) = { SELECT_ALL, ASKS_OF_FIGURES };
	char **at = words, *problem = NULL;
	bool brief = false;

	while (*at && !problem) {
		if (take(&at, "brief"))
			brief = true;
		else
			problem = take_selection(&at, at == words, &survey.selection);
	}
	if (problem)
		return usage_error(problem);

	problem = take_survey(&survey);
	if (problem)
		return status_of(problem);

	if (json)
		samples_as_json();
	if (survey.ports.count)
		put_all(judged_ports(&survey), brief);
	port_figures(&survey);
	for (unsigned int i = 0; i < ALL_COUNTERS; i++)
		if (counters[i].name)
			put_sampled(&survey.ports, i);
	put_error_ratios(&survey.ends);
	put_link_layers(&survey.ends);
	start_family("pmactr_finding", "gauge", "1 for each thing that is wrong with a port.");
	for_each(end, &survey.ends)
		put_findings(end);
	put_advice(&survey.ends);
	/* Files with different selections must not share a series. */
	if (is_whole_host(&survey.selection))
		put_check_status();
	if (json)
		json_list_end();

	complain(g_steal_pointer(&survey.no_history));
	return status_of(survey.limits.module_optional ? NULL : g_steal_pointer(&survey.no_module));
}
