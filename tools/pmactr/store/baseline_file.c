// SPDX-License-Identifier: GPL-2.0
/* The rows of a mark, and of the acknowledgments. An old row ends after its gains. */
#include "store.h"

static void read_later_fields(char *row, struct remembered *then)
{
	char note[MAX_NOTE + 1] = "";

	then->id.local_guid = number_field(&row);
	then->id.peer = number_field(&row);
	text_field(&row, then->id.description, sizeof(then->id.description));
	then->when.boot = number_field(&row);
	then->when.uptime_ms = number_field(&row);
	then->growing = g_strdup(strsep(&row, "\t"));
	then->samples = g_strdup(strsep(&row, "\t"));
	then->missing = number_field(&row);
	then->accepted_mbps = number_field(&row);
	then->accepted_bus = number_field(&row);
	then->far.guid = number_field(&row);
	then->far.port = number_field(&row);
	text_field(&row, note, sizeof(note));
	then->note = *note ? g_strdup(note) : NULL;
	then->dead_members = g_strdup(strsep(&row, "\t"));
}

/* The first row has the time alone. */
bool read_baseline_row(char *row, void *data)
{
	struct baseline *baseline = data;
	struct moment *when = &baseline->when;
	struct remembered then = {};

	if (!strchr(row, '\t'))
		return sscanf(row, "%llu %llx %lld", &when->wall_ms, &when->boot,
			      &when->uptime_ms) > 0;

	text_field(&row, then.id.local.device, DEVICE_SIZE);
	then.id.local.port = number_field(&row);
	then.id.remote = number_field(&row);
	then.id.guid = number_field(&row);
	then.id.lid = number_field(&row);
	then.id.remote_port = number_field(&row);
	then.when.wall_ms = number_field(&row);
	then.start_time_ms = number_field(&row);
	then.down = number_field(&row);
	if (!row || then.id.local.port < NONE || then.id.local.port > PMACTR_MAX_PORT ||
	    then.id.remote_port < NONE || then.id.remote_port > PMACTR_MAX_PORT)
		return false;

	then.gains = g_strdup(strsep(&row, "\t"));
	read_later_fields(row, &then);
	/* In release 0.1, which stored no boot, an ack did not retire a local port. */
	then.down &= then.id.remote || then.when.boot;
	*append(baseline) = then;
	return true;
}

static void write_row(GString *text, const struct remembered *then)
{
	g_autofree char *description = printable(then->id.description);
	g_autofree char *device = printable(then->id.local.device);
	g_autofree char *note = printable(then->note ?: "");
	const struct port_id *id = &then->id;

	g_string_append_printf(text, "%s\t%d\t%d\t%#llx\t%u\t%d\t%llu\t%llu\t%d\t%s\t", device,
			       id->local.port, id->remote, id->guid, id->lid, id->remote_port,
			       then->when.wall_ms, then->start_time_ms, then->down,
			       then->gains ?: "");
	g_string_append_printf(text, "%#llx\t%d\t%s\t%#llx\t%lld\t%s\t%s\t", id->local_guid,
			       id->peer, description, then->when.boot, then->when.uptime_ms,
			       then->growing ?: "", then->samples ?: "");
	g_string_append_printf(text, "%d\t%u\t%u\t%#llx\t%d\t%s\t%s\n", then->missing,
			       then->accepted_mbps, then->accepted_bus, then->far.guid,
			       then->far.port, note, then->dead_members ?: "");
}

void write_baseline(GString *text, const void *data)
{
	const struct baseline *baseline = data;
	const struct moment *when = &baseline->when;

	g_string_append_printf(text, "%llu %llx %lld\n", when->wall_ms, when->boot,
			       when->uptime_ms);
	for_each(then, baseline)
		write_row(text, then);
}
