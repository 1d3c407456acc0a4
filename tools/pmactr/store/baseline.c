// SPDX-License-Identifier: GPL-2.0
/* Remembers totals, and tells what has been added to them since. */
#include "store.h"

static __u64 optional_counters(const struct port *port)
{
	__u64 set = 0;
	unsigned int i;

	for (i = 0; i < PMACTR_GROUPS; i++)
		set |= port->groups[i].counters;
	return set;
}

/* Note the counters in @which. An optional one is noted even at 0, since it can be absent. */
struct remembered remember(const struct port *port, __u64 which, __u64 time_ms)
{
	struct remembered then = { port->id, time_ms, port->start_time_ms, is_down(&port->link) };
	GString *gains = g_string_new(NULL);
	unsigned int i;

	for_each_counter(i, port->present & which)
		if (port->totals[i] != port->initial[i] || has_counter(optional_counters(port), i))
			g_string_append_printf(gains, "%s=%llu ", counters[i].name,
					       port->totals[i] - port->initial[i]);
	then.gains = g_string_free(gains, false);
	return then;
}

/* Note all totals as they are now. The ports must be in order. */
struct baseline make_baseline(const struct ports *ports)
{
	struct baseline baseline = { .time_ms = wall_ms() };
	const struct port *port;

	for_each(port, ports)
		append(&baseline)[0] = remember(port, ~0ULL, baseline.time_ms);
	return baseline;
}

/* Returns NULL for a port that it does not have. */
const struct remembered *recall(const struct baseline *baseline, const struct port_id *id)
{
	return search_first(baseline, id, compare_ports);
}

/* Returns false if a total is lower than it was. Adds to a set the counters that are named. */
static bool subtract_gains(struct port *port, const char *gains, __u64 *named)
{
	__u64 before[MAX_COUNTERS] = {};
	unsigned int i;
	char name[64];
	int length, at = 0;
	__u64 gain;

	for (; sscanf(gains, " %63[^=]=%llu%n", name, &gain, &length) == 2; gains += length) {
		at = counter_index(name, at + 1);
		if (at == NONE || !has_counter(port->present, at))
			continue;
		if (gain > port->totals[at])
			return false;
		before[at] = gain;
		*named |= 1ULL << at;
	}

	for_each_counter(i, port->present)
		port->totals[i] -= before[i];
	return true;
}

/*
 * Leave in a port's totals only what was added after "then". If that cannot be
 * told, it is what was added after the port's start, and port->since says why.
 * Returns the counters of which "then" has a value.
 */
__u64 subtract(struct port *port, const struct remembered *then)
{
	__u64 named = 0;
	unsigned int i;

	for_each_counter(i, port->present) {
		port->totals[i] -= port->initial[i];
		port->initial[i] = 0;
	}

	if (!then || (!then->start_time_ms && port->start_time_ms))
		port->since = SINCE_UNMARKED;
	else if (then->start_time_ms == port->start_time_ms &&
		 subtract_gains(port, then->gains, &named))
		port->since = SINCE_MARK;
	else
		port->since = SINCE_RESTARTED;

	for_each_counter(i, port->risen)
		if (!port->totals[i])
			port->risen &= ~(1ULL << i);
	return named;
}

/* Subtract the baseline, and drop each counter whose difference is not known. */
void keep_difference(struct port *port, const struct baseline *baseline)
{
	__u64 named = subtract(port, recall(baseline, &port->id));
	__u64 unknown = port->since == SINCE_MARK ? 0 : port->present;
	unsigned int i;

	/* An optional counter may have been counted before then, and been turned off. */
	for (i = 0; i < PMACTR_GROUPS; i++)
		if (port->groups[i].start_time_ms < baseline->time_ms)
			unknown |= port->groups[i].counters & ~named;

	port->present &= ~unknown;
	port->lower_bound &= ~unknown;
	port->risen &= ~unknown;
	for_each_counter(i, unknown)
		port->totals[i] = 0;
}

void free_baseline(struct baseline *baseline)
{
	struct remembered *then;

	for_each(then, baseline)
		free(then->gains);
	free(baseline->at);
}

/* The first row has the time alone. */
bool read_baseline_row(char *row, void *data)
{
	struct baseline *baseline = data;
	struct remembered then = {};

	if (!strchr(row, '\t')) {
		baseline->time_ms = number_field(&row);
		return true;
	}

	text_field(&row, then.id.local.device, DEVICE_SIZE);
	then.id.local.port = number_field(&row);
	then.id.remote = number_field(&row);
	then.id.guid = number_field(&row);
	then.id.lid = number_field(&row);
	then.id.remote_port = number_field(&row);
	then.time_ms = number_field(&row);
	then.start_time_ms = number_field(&row);
	then.down = number_field(&row);
	then.gains = g_strdup(row);
	if (then.gains)
		*append(baseline) = then;
	return then.gains;
}

void write_baseline(GString *text, const void *data)
{
	const struct baseline *baseline = data;
	const struct remembered *then;

	g_string_append_printf(text, "%llu\n", baseline->time_ms);
	for_each(then, baseline) {
		g_autofree char *device = printable(then->id.local.device);

		g_string_append_printf(text, "%s\t%d\t%d\t%#llx\t%u\t%d\t%llu\t%llu\t%d\t%s\n",
				       device, then->id.local.port, then->id.remote, then->id.guid,
				       then->id.lid, then->id.remote_port, then->time_ms,
				       then->start_time_ms, then->down, then->gains);
	}
}
