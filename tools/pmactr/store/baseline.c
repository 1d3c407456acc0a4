// SPDX-License-Identifier: GPL-2.0
/* Remembers totals, and tells what has been added to them since. */
#include "store.h"

static __u64 optional_counters(const struct port *port)
{
	__u64 set = 0;

	for (unsigned int i = 0; i < PMACTR_GROUPS; i++)
		set |= port->groups[i].counters;
	return set;
}

/* An optional counter is noted even at 0, since it can be absent. */
char *gains_text(const struct port *port)
{
	GString *gains = g_string_new(NULL);

	for_each_counter(i, port->present)
		if (port->totals[i] != port->initial[i] || has_counter(optional_counters(port), i))
			g_string_append_printf(gains, "%s=%llu ", counters[i].name,
					       port->totals[i] - port->initial[i]);
	return g_string_free(gains, false);
}

void add_growing(GString *text, __u64 id, __u64 time_ms, __u64 count)
{
	g_string_append_printf(text, "%llu:%llu:%llu ", id, time_ms, count);
}

/* Tell whether an entry of the log was growing then, and what its count was. */
bool recall_growing(const struct remembered *then, __u64 id, __u64 time_ms, __u64 *count)
{
	const char *text = then ? then->growing : NULL;
	__u64 its_id, its_time;
	int length;

	for (; text && sscanf(text, "%llu:%llu:%llu%n", &its_id, &its_time, count, &length) == 3;
	     text += length)
		if (its_id == id && its_time == time_ms)
			return true;
	return false;
}

char *samples_text(const struct samples *samples)
{
	GString *text = g_string_new(NULL);

	for_each(sample, samples) {
		g_autofree char *key = sample_key(sample);

		g_string_append_printf(text, "%s:%llx:%llu ", key, sample->source, sample->value);
	}
	return g_string_free(text, false);
}

/* Replace a reading by that of then, whatever its source. Returns false if there was none. */
bool recall_sample(const struct remembered *then, struct sample *sample)
{
	const char *text = then ? then->samples : NULL;
	g_autofree char *key = sample_key(sample);
	__u64 source, value;
	char name[64];
	int length;

	for (; text && sscanf(text, " %63[^:]:%llx:%llu%n", name, &source, &value, &length) == 3;
	     text += length) {
		if (!strcmp(name, key)) {
			sample->source = source;
			sample->value = value;
			return true;
		}
	}
	return false;
}

/* The text is another once the member's carrier has changed, or its driver has restarted. */
static char *member_text(const struct netdev *member)
{
	return g_strdup_printf("<%llx:%u>", member->source, member->changes);
}

char *dead_members_text(const struct netdevs *netdevs)
{
	GString *text = g_string_new(NULL);

	for_each(netdev, netdevs) {
		g_autofree char *member = member_text(netdev);

		if (netdev->is_member && !netdev->carrier)
			g_string_append(text, member);
	}
	return g_string_free(text, false);
}

/* Tell whether a member of a bond had no link then, and has surely had none since. */
bool is_dead_since(const struct remembered *then, const struct netdev *member)
{
	g_autofree char *text = member_text(member);

	return then && then->dead_members && strstr(then->dead_members, text);
}

/* Call this once all rows are there, and after open_history(). */
void index_baseline(struct baseline *baseline)
{
	for_each(then, baseline)
		then->at = place_moment(&then->when);
	free(baseline->index.at);
	baseline->index = make_port_index(baseline);
}

/* The latest row of that port, or NULL. Of two from one moment, it is that of the same route. */
const struct remembered *recall(const struct baseline *baseline, const struct port_id *id)
{
	g_autofree struct matches matches = find_ports(&baseline->index, id);
	const struct remembered *best = NULL;

	for_each(match, &matches) {
		const struct remembered *then = *match;

		if (!best || then->at > best->at ||
		    (then->at == best->at && !is_same_route(&best->id, id)))
			best = then;
	}
	return best;
}

/* Returns false if a total is lower than it was. Adds to a set the counters that are named. */
static bool subtract_gains(struct port *port, const char *gains, __u64 *named)
{
	__u64 before[MAX_COUNTERS] = {};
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
 * Returns the counters whose difference is known.
 */
__u64 subtract(struct port *port, const struct remembered *then)
{
	__u64 named = 0, known = port->present;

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
	if (port->since != SINCE_MARK)
		return 0;

	/* An optional counter may have been counted before then, and been turned off. */
	for (unsigned int i = 0; i < PMACTR_GROUPS; i++)
		if (port->groups[i].start_time_ms < then->when.wall_ms)
			known &= named | ~port->groups[i].counters;
	return known;
}

/* Subtract the baseline, and drop each counter whose difference is not known. */
void keep_difference(struct port *port, const struct baseline *baseline)
{
	__u64 unknown = port->present & ~subtract(port, recall(baseline, &port->id));

	port->present &= ~unknown;
	port->lower_bound &= ~unknown;
	port->risen &= ~unknown;
	for_each_counter(i, unknown)
		port->totals[i] = 0;
}

void free_remembered(struct remembered *then)
{
	free(then->gains);
	free(then->growing);
	free(then->samples);
	free(then->note);
	free(then->dead_members);
}

void free_baseline(struct baseline *baseline)
{
	for_each(then, baseline)
		free_remembered(then);
	free(baseline->at);
	free(baseline->index.at);
}
