// SPDX-License-Identifier: GPL-2.0
/* The tables of the history, and the records that their rows hold. */
#include "database.h"

#define VERSION		1
#define NR_OBJECTS	7	/* tables and indexes */
#define APPLICATION	1886216547	/* "pmac" */

/* A time is the number of a boot, and the milliseconds since that boot began. */
static const char tables[] =
	"CREATE TABLE boots(boot INTEGER PRIMARY KEY, id UNIQUE, wall_ms, last_ms);"

	/* A port gets a new row when one of its labels changes. */
	"CREATE TABLE ports(port INTEGER PRIMARY KEY, " PORT_COLUMNS ",\n"
	"UNIQUE(" PORT_COLUMNS "));"
	"CREATE INDEX ports_by_lid ON ports(lid, number);"

	"CREATE TABLE events(port, " EVENT_COLUMNS ", UNIQUE(id, time_ms));"
	/* This has all the RISE_COLUMNS, so that a verdict need not read the table too. */
	"CREATE INDEX events_by_port ON events(port, counter, boot, made_ms,\n"
	"growing_ms, id, time_ms, type, count, unread_ms, link_lost);"

	/* The host's own ports, and the last reading of each counter that is sampled. */
	"CREATE TABLE known(port, far, " KNOWN_COLUMNS ");"
	"CREATE TABLE samples(device, number, counter, source, value, boot, read_ms,\n"
	"PRIMARY KEY(device, number, counter)) WITHOUT ROWID;"

	"PRAGMA application_id = " G_STRINGIFY(APPLICATION) ";"
	"PRAGMA user_version = " G_STRINGIFY(VERSION);

void make_tables(void)
{
	run_script(tables);
}

/*
 * A history can be read without these, and gets them from its recorder. The first two tables have
 * the figures of an event, under its ID; see pass_figures(). The third is for coverage.c.
 */
void make_later_tables(void)
{
	run_script("CREATE INDEX IF NOT EXISTS bursts\n"
		   "ON events(port, counter, boot, made_ms, count) WHERE " IS_BURST ";"
		   "CREATE TABLE IF NOT EXISTS episodes(id INTEGER PRIMARY KEY, kind, octets,\n"
		   "waits, links_behind, behind);"
		   "CREATE TABLE IF NOT EXISTS fec_rates(id INTEGER PRIMARY KEY, is_known, raw,\n"
		   "usual, usual_ms, has_risen, risen_boot, risen_ms, lane, lane_count, lane_usual);"
		   "CREATE TABLE IF NOT EXISTS counted(guid, first, last, boot, from_ms, until_ms,\n"
		   "PRIMARY KEY(guid, first, boot, from_ms)) WITHOUT ROWID");
}

/* SQLite keeps the text of each table and index, which must be ours in all but its line breaks. */
static bool has_our_tables(void)
{
	struct query query = start_query("SELECT count(*) FROM sqlite_master WHERE\n"
					 "instr(replace(?, x'0a', ''),\n"
					 "replace(replace(sql, x'0a', ''), x'09', '') || ';')");

	give_text(&query, tables);
	return first_number(&query) == NR_OBJECTS;
}

/* A history comes into being whole, so even an empty file is a damaged one. */
char *check_format(void)
{
	__s64 application = ask("PRAGMA application_id"), version = ask("PRAGMA user_version");

	if (application != APPLICATION || version < VERSION)
		note_damage("it is not a history of pmactr");
	else if (version != VERSION)
		return g_strdup_printf("it has format version %lld; this pmactr knows %d", version,
				       VERSION);
	else if (!has_our_tables())
		note_damage("a table is missing or has changed");
	return take_database_problem();
}

void pass_port(struct query *query, struct port_id *id)
{
	struct plug key = port_key(id);

	pass(query, key.guid);
	pass(query, key.port);
	pass(query, id->lid);
	pass(query, id->remote);
	pass(query, id->peer);
	pass(query, id->local_guid);
	pass_text(query, id->local.device, sizeof(id->local.device));
	pass(query, id->local.port);
	pass_text(query, id->description, sizeof(id->description));

	id->guid = id->remote ? key.guid : 0;
	id->remote_port = id->remote ? CLAMP(key.port, NONE, PMACTR_MAX_PORT) : NONE;
	id->local.port = CLAMP(id->local.port, NONE, PMACTR_MAX_PORT);
}

static void pass_pace(struct query *query, struct pace *pace)
{
	pass(query, pace->lanes);
	pass_text(query, pace->speed, sizeof(pace->speed));
}

static void pass_link(struct query *query, struct link *link)
{
	pass_text(query, link->state, sizeof(link->state));
	pass_text(query, link->phys_state, sizeof(link->phys_state));
	pass(query, link->lanes);
	pass_text(query, link->speed, sizeof(link->speed));
	pass(query, link->degraded);
	pass_pace(query, &link->best);
	pass_pace(query, &link->fastest);
	link->mbps = pace_mbps(link_pace(link));
}

void pass_figures(struct query *query, struct event *event)
{
	struct episode *episode = &event->episode;
	struct fec *fec = &event->fec;

	pass(query, event->id);
	if (event->type == EVENT_EPISODE) {
		pass(query, episode->kind);
		episode->kind = MIN(episode->kind, EPISODE_KINDS - 1);
		pass_real(query, &episode->octets);
		pass_real(query, &episode->waits);
		pass(query, episode->links_behind);
		return;
	}

	pass(query, fec->is_known);
	pass_real(query, &fec->raw);
	pass_real(query, &fec->usual);
	pass(query, fec->usual_ms);
	pass(query, fec->has_risen);
	pass_time(query, &fec->risen_at);
	pass(query, fec->lane);
	pass(query, fec->lane_count);
	pass(query, fec->lane_usual);
}

static void load_figures(struct event *event)
{
	struct query query = start_query(event->type == EVENT_EPISODE ?
					 "SELECT * FROM episodes WHERE rowid = ?" :
					 "SELECT * FROM fec_rates WHERE rowid = ?");

	pass(&query, event->id);
	if (next_row(&query))
		pass_figures(&query, event);
	finish_query(&query);
}

/* Of an event about a counter, only the RISE_COLUMNS are read. */
void pass_event(struct query *query, struct event *event)
{
	__s64 growing_ms = event->grown_at - event->made_at;

	event->boot = pass_time(query, &event->made_at);
	pass(query, growing_ms);
	event->grown_at = event->made_at + growing_ms;
	pass(query, event->id);
	pass(query, event->time_ms);
	pass(query, event->type);
	pass_text(query, event->counter, sizeof(event->counter));
	pass(query, event->count);
	pass(query, event->unread_ms);
	pass(query, event->link_lost);
	if (query->has_row && (event->type == EVENT_EPISODE || event->type == EVENT_FEC))
		load_figures(event);
	if (query->has_row && event->counter[0])
		return;

	pass(query, event->old_guid);
	pass(query, event->old_lid);
	pass_link(query, &event->link);
}

void pass_known(struct query *query, struct known_port *known)
{
	pass_text(query, known->port.bus_path, sizeof(known->port.bus_path));
	pass(query, known->port.infiniband);
	pass(query, known->present);
	pass_time(query, &known->found_at);
	pass_time(query, &known->up_at);
	pass_time(query, &known->fastest_at);
	pass(query, known->bus_share);
	pass_time(query, &known->bus_rose_at);
	pass_link(query, &known->link);
}

/* Returns the number of a port's row, which is added if need be. */
__s64 port_row(const struct port_id *id)
{
	struct query query = start_query("SELECT port FROM ports WHERE (" PORT_COLUMNS ") =\n"
					 "(?, ?, ?, ?, ?, ?, ?, ?, ?)");
	struct port_id copy = *id;
	__s64 row;

	pass_port(&query, &copy);
	row = first_number(&query);
	if (row)
		return row;

	query = start_query("INSERT INTO ports(" PORT_COLUMNS ")\n"
			    "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
	pass_port(&query, &copy);
	next_row(&query);
	return ask("SELECT last_insert_rowid()");
}
