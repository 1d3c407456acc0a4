// SPDX-License-Identifier: GPL-2.0
/*
 * Puts the times of all boots on one line. Within a boot, its monotonic clock decides. The wall
 * clock tells only how far apart two boots were. Of all that it has said about that, the least
 * holds, so setting it later ages nothing.
 *
 * Rows of the samples that name no device hold such facts of a boot, and of the whole history.
 */
#include "database.h"
#include "kernel/kernel.h"

/* The wall clock's time of a boot is stored again once the clock is set by more than this. */
#define STEP_MS		1000

struct boot {
	__s64 row;
	__u64 id;
	__s64 began_at;
	__s64 first_at;		/* from when it is on record */
	__s64 last_at;		/* the last time at which something was recorded */
	__s64 ended_at;		/* at the latest */
	bool is_old;		/* release 0.2 recorded it, and did not note what was counted */
};

/* The latest comes first. They stay when the history is closed. */
static DECLARE_ARRAY(boots, struct boot);

#define OF_BOOT(name) \
	"(SELECT read_ms FROM samples WHERE (device, number, counter) = ('', id, '" name "'))"

void load_boots(void)
{
	struct query query = start_query("SELECT boot, id, wall_ms, last_ms,\n"
					 "coalesce(" OF_BOOT("began") ", -1),\n"
					 "coalesce(" OF_BOOT("gap") ", -1)\n"
					 "FROM boots ORDER BY boot DESC");
	__s64 next_began_at = 0, next_wall = boot_wall_ms(), next_gap = NONE;

	boots.count = 0;
	while (next_row(&query)) {
		struct boot *boot = append(&boots);
		__s64 wall, gap;

		pass(&query, boot->row);
		pass(&query, boot->id);
		wall = pass_number(&query, 0);
		pass(&query, boot->last_at);
		boot->is_old = pass(&query, boot->first_at) < 0;
		boot->first_at = MAX(boot->first_at, 0);
		boot->ended_at = FAR_AHEAD;
		if (boot->id != this_boot()) {
			gap = next_wall - wall - boot->last_at;
			if (gap < 0 || (next_gap != NONE && next_gap < gap))
				gap = next_gap;
			boot->ended_at = next_began_at - 1;
			boot->began_at = next_began_at - MAX(gap, 2) - boot->last_at;
			boot->first_at += boot->began_at;
			boot->last_at += boot->began_at;
			next_began_at = boot->began_at;
			next_wall = wall;
		}
		next_gap = pass_number(&query, 0);
	}
}

/* Store a figure of this boot, unless one is stored that is not clearly more. */
void note_least(const char *name, __s64 ms)
{
	struct query query;

	query = start_query("INSERT INTO samples VALUES ('', ?, ?, 0, 0, 0, ?)\n"
			    "ON CONFLICT(device, number, counter) DO UPDATE SET read_ms = ?3\n"
			    "WHERE ?3 < read_ms - " G_STRINGIFY(STEP_MS));
	pass_number(&query, this_boot());
	give_text(&query, name);
	pass(&query, ms);
	next_row(&query);
}

/* Store when this boot began, unless that is known and nothing else has @changed. */
void note_this_boot(bool changed)
{
	struct query query;
	__s64 ended_ms;

	query = start_query("INSERT INTO boots(id, wall_ms, last_ms) VALUES (?, ?, ?)\n"
			    "ON CONFLICT(id) DO UPDATE SET wall_ms = ?2, last_ms = ?3\n"
			    "WHERE ? OR abs(wall_ms - ?2) > " G_STRINGIFY(STEP_MS));
	pass_number(&query, this_boot());
	pass_number(&query, boot_wall_ms());
	pass_number(&query, uptime_ms());
	pass_number(&query, changed);
	next_row(&query);

	/* A clock by which this boot began before the last one ended is wrong. */
	query = start_query("SELECT wall_ms + last_ms FROM boots WHERE id != ?\n"
			    "ORDER BY boot DESC LIMIT 1");
	pass_number(&query, this_boot());
	ended_ms = first_number(&query);
	if (ended_ms && ended_ms <= boot_wall_ms())
		note_least("gap", boot_wall_ms() - ended_ms);
}

/* Store a time of the whole history, or remove it with FAR_AHEAD. */
void note_time(const char *name, __s64 at)
{
	struct query query;

	query = start_query(at == FAR_AHEAD ?
			    "DELETE FROM samples WHERE (device, number, counter) = ('', 0, ?)" :
			    "REPLACE INTO samples VALUES ('', 0, ?, 0, 0, ?, ?)");
	give_text(&query, name);
	if (at != FAR_AHEAD)
		pass_time(&query, &at);
	next_row(&query);
}

__s64 noted_time(const char *name, __s64 otherwise)
{
	struct query query = start_query("SELECT boot, read_ms FROM samples\n"
					 "WHERE (device, number, counter) = ('', 0, ?)");

	give_text(&query, name);
	if (next_row(&query))
		pass_time(&query, &otherwise);
	finish_query(&query);
	return otherwise;
}

/* The disk may be a clone of another machine's. */
bool is_of_another_machine(void)
{
	__s64 id = ask("SELECT read_ms FROM samples\n"
		       "WHERE (device, number, counter) = ('', 0, 'machine')");

	return id && machine_id() && id != machine_id();
}

void note_machine(void)
{
	struct query query = start_query("INSERT OR IGNORE INTO samples\n"
					 "SELECT '', 0, 'machine', 0, 0, 0, ?1 WHERE ?1");

	pass_number(&query, machine_id());
	next_row(&query);
}

/* Pass a time as two columns, and return the ID of its boot. */
__u64 pass_time(struct query *query, __s64 *at)
{
	const struct boot *found = &(struct boot){};
	__s64 row = query->has_row ? pass_number(query, 0) : 0;

	for_each(boot, &boots) {
		found = boot;
		if (query->has_row ? boot->row <= row : boot->began_at <= *at)
			break;
	}
	if (!query->has_row)
		pass_number(query, found->row);
	*at = found->began_at + pass_number(query, *at - found->began_at);
	return found->id;
}

/* Without an open history, an earlier boot is placed by the wall clock alone. */
__s64 place_moment(const struct moment *moment)
{
	__s64 by_wall = moment->wall_ms - boot_wall_ms();

	if (moment->boot == this_boot())
		return moment->uptime_ms;
	for_each(boot, &boots)
		if (boot->id == moment->boot)
			return MIN(boot->began_at + moment->uptime_ms, boot->ended_at);
	return MIN(by_wall, moment->boot ? -1 : uptime_ms());
}

/* The times of which the history has a record. */
struct spans recorded_spans(bool only_old)
{
	struct spans spans = {};

	for_each(boot, &boots) {
		struct span span = {
			MAX(boot->first_at, uptime_ms() - KEPT_MS),
			boot->id == this_boot() ? FAR_AHEAD : boot->last_at
		};

		if (span.from <= span.until && (boot->is_old || !only_old))
			*append(&spans) = span;
	}
	return spans;
}

__s64 last_time_off(void)
{
	for_each(boot, &boots)
		if (boot->id != this_boot())
			return -boot->last_at;
	return 0;
}

__s64 boot_began_at(__u64 id)
{
	return place_moment(&(struct moment){ .boot = id });
}

/* Until when an earlier boot is known to have lasted. */
__s64 last_recorded_at(__u64 id)
{
	for_each(boot, &boots)
		if (boot->id == id)
			return boot->last_at;
	return LONG_AGO;
}

/* The same for any boot. A recorder that is at work would have written if anything had changed. */
__s64 recorded_until(__u64 id)
{
	return id == this_boot() && is_recorder_at_work() ? FAR_AHEAD : last_recorded_at(id);
}
