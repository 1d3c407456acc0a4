/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_STORE_DATABASE_H
#define PMACTR_STORE_DATABASE_H

/* What the files of the history share. The layers above see only history.h. */
#include <sqlite3.h>

#include "history.h"

#define HISTORY		"history"
#define SET_ASIDE	".damaged"

/* database.c: after a problem, queries do nothing and give no rows, until it is taken. */
struct query {
	sqlite3_stmt *statement;
	int place;
	bool has_row;
};

char *open_database(const char *path, bool to_write);
void close_database(void);
char *take_database_problem(void);
void note_damage(const char *how);
bool is_database_damaged(void);
bool is_recording(void);
bool has_database_moved(void);
bool has_database_changed(const char *path);
bool empty_log(void);
int database_changes(void);
void run_script(const char *sql);

struct query start_query(const char *sql);
bool next_row(struct query *query);
void finish_query(struct query *query);
__s64 first_number(struct query *query);
__s64 ask(const char *sql);

/* Each gives the query its next parameter or, once it has a row, takes the next column. */
__s64 pass_number(struct query *query, __s64 number);
void pass_text(struct query *query, char *text, size_t size);
void pass_real(struct query *query, double *number);
void give_text(struct query *query, const char *text);

#define pass(query, field) \
	({ typeof(field) *at_ = &(field); *at_ = pass_number(query, *at_); })

/* tables.c */
#define PORT_COLUMNS \
	"guid, number, lid, remote, peer, local_guid, device, local_port, description"
#define LINK_COLUMNS \
	"state, phys_state, lanes, speed, degraded, best_lanes, best_speed, " \
	"fastest_lanes, fastest_speed"
#define RISE_COLUMNS \
	"boot, made_ms, growing_ms, id, time_ms, type, counter, count, unread_ms, link_lost"
#define EVENT_COLUMNS	RISE_COLUMNS ", old_guid, old_lid, " LINK_COLUMNS
#define IS_BURST	"count > " G_STRINGIFY(FEW_ERRORS)
#define KNOWN_COLUMNS \
	"bus_path, infiniband, present, found_boot, found_ms, up_boot, up_ms, fastest_boot, " \
	"fastest_ms, bus_share, bus_rose_boot, bus_rose_ms, " LINK_COLUMNS

void make_tables(void);
void make_later_tables(void);
char *check_format(void);
void pass_port(struct query *query, struct port_id *id);
void pass_figures(struct query *query, struct event *event);
void pass_event(struct query *query, struct event *event);
void pass_known(struct query *query, struct known_port *known);
__s64 port_row(const struct port_id *id);

/* presence.c */
char *history_path(const char *name);

/* recording.c */
void begin_recording(void);

/* pruning.c */
void keep_within_bounds(own_ports_cb_t own_ports);

/* boots.c */
void load_boots(void);
void note_this_boot(bool changed);
bool is_of_another_machine(void);
void note_machine(void);
__s64 last_time_off(void);
void note_least(const char *name, __s64 ms);
void note_time(const char *name, __s64 at);
__s64 noted_time(const char *name, __s64 otherwise);
__u64 pass_time(struct query *query, __s64 *at);

#endif
