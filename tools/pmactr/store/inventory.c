// SPDX-License-Identifier: GPL-2.0
/* What the history knows of the host's own ports: their links, and their sampled counters. */
#include "database.h"
#include "records/schema.h"

static void load_port(__s64 row, struct port_id *id)
{
	struct query query = start_query("SELECT " PORT_COLUMNS " FROM ports WHERE port = ?");

	pass(&query, row);
	if (next_row(&query))
		pass_port(&query, id);
	finish_query(&query);
}

struct known_ports load_known_ports(void)
{
	struct query query = start_query("SELECT port, far, " KNOWN_COLUMNS " FROM known");
	struct known_ports ports = {};

	while (next_row(&query)) {
		struct known_port *known = append(&ports);

		load_port(pass_number(&query, 0), &known->port.id);
		load_port(pass_number(&query, 0), &known->far);
		pass_known(&query, known);
	}
	return ports;
}

/* Store these in place of all the ports that were known. */
void record_known_ports(const struct known_ports *ports)
{
	struct query query;

	begin_recording();
	run_script("DELETE FROM known");
	for_each(known, ports) {
		__s64 port = port_row(&known->port.id);
		__s64 far = known->far.remote ? port_row(&known->far) : 0;

		query = start_query("INSERT INTO known(port, far, " KNOWN_COLUMNS ") VALUES\n"
				    "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,\n"
				    "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
		pass(&query, port);
		pass(&query, far);
		pass_known(&query, known);
		next_row(&query);
	}
}

static void give_sample_key(struct query *query, const struct port_id *id, const char *key)
{
	if (id->local_guid)
		pass_number(query, id->local_guid);
	else
		give_text(query, id->local.device);
	pass_number(query, id->local.port);
	give_text(query, key);
}

/* Fill in the last recorded reading of the counter that @sample names, whatever its source. */
bool load_sample(const struct port_id *id, struct sample *sample, __s64 *read_at)
{
	struct query query = start_query("SELECT source, value, boot, read_ms FROM samples\n"
					 "WHERE (device, number, counter) = (?, ?, ?)");
	g_autofree char *key = sample_key(sample);

	give_sample_key(&query, id, key);
	if (!next_row(&query))
		return false;

	pass(&query, sample->source);
	pass(&query, sample->value);
	pass_time(&query, read_at);
	finish_query(&query);
	return true;
}

static void keep_latest(const struct event *event, void *data)
{
	struct event *rise = data;

	if (is_own_event(event) && !event->unread_ms && event->boot == this_boot() &&
	    !strcmp(event->port.description, rise->port.description) &&
	    event->link_lost == rise->link_lost &&
	    event->made_at > rise->grown_at - MINUTE_MS) {
		rise->id = event->id;
		rise->time_ms = event->time_ms;
		rise->made_at = event->made_at;
		rise->count += event->count;
	}
}

/* Fill in the latest event of a type that a port has under exactly these labels, if it has any. */
bool load_latest(const struct port_id *id, unsigned int type, struct event *event)
{
	struct query query = start_query("SELECT " EVENT_COLUMNS " FROM events WHERE port =\n"
					 "(SELECT +port FROM ports WHERE (" PORT_COLUMNS ") =\n"
					 "(?, ?, ?, ?, ?, ?, ?, ?, ?)) AND counter = '' AND type = ?\n"
					 "ORDER BY boot DESC, made_ms DESC LIMIT 1");
	struct port_id copy = *id;

	pass_port(&query, &copy);
	pass(&query, type);
	if (!next_row(&query))
		return false;

	pass_event(&query, event);
	finish_query(&query);
	return true;
}

void record_beginning(__s64 at)
{
	begin_recording();
	note_least("began", at);
}

void record_stop(bool has_stopped)
{
	begin_recording();
	note_time("stopped", has_stopped ? uptime_ms() : FAR_AHEAD);
}

/* An idle recorder writes nothing. So one that did not stop in order may have run until now. */
__s64 recorder_stopped_at(void)
{
	return noted_time("stopped", uptime_ms());
}

/* An event that the recorder makes itself. */
struct event own_event(const struct port_id *id, unsigned int type)
{
	struct event event = { *id, .type = type, .time_ms = wall_ms(), .made_at = uptime_ms() };

	event.id = -1 - ((__s64)g_random_int() << 24 ^ g_random_int());
	event.grown_at = event.made_at;
	return event;
}

/*
 * Record a reading, and what it has gained as a rise. As in the module's log, the rises of a
 * minute share an entry.
 */
void record_sample(const struct port_id *id, const struct sample *sample)
{
	struct event rise = own_event(id, PMACTR_EVENT_RISE);
	g_autofree char *key = sample_key(sample);
	struct sample before = *sample;
	struct query query;
	__s64 read_at = 0;
	bool is_known;

	begin_recording();
	is_known = load_sample(id, &before, &read_at) && is_same_source(&before, sample);
	if (is_known && before.value == sample->value && before.source == sample->source)
		return;

	/* mlx5 gives 0 losses when its firmware fails to answer, and then the old count again. */
	if (is_known && !sample->value && !strcmp(counters[sample->counter].name, "link_downed"))
		return;

	g_strlcpy(rise.counter, counters[sample->counter].name, sizeof(rise.counter));
	g_strlcpy(rise.port.description, sample->part, sizeof(rise.port.description));
	rise.count = sample_gain(is_known ? &before : NULL, sample);
	rise.link_lost = came_with_loss(is_known ? &before : NULL, sample);
	rise.unread_ms = is_known ? MAX(rise.made_at - MAX(read_at, recorder_stopped_at()), 0) :
				    rise.made_at ?: 1;
	if (rise.count && !rise.unread_ms)
		walk_port_history(id, rise.counter, rise.made_at, keep_latest, &rise);
	if (rise.count)
		record_event(&rise, NULL);

	query = start_query("REPLACE INTO samples VALUES (?, ?, ?, ?, ?, ?, ?)");
	give_sample_key(&query, id, key);
	pass_number(&query, sample->source);
	pass_number(&query, sample->value);
	pass_time(&query, &rise.grown_at);
	next_row(&query);
}
