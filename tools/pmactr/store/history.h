/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_STORE_HISTORY_H
#define PMACTR_STORE_HISTORY_H

#include "records/adapter.h"
#include "records/event.h"
#include "records/port.h"

/* reading.c: if there is no history, or it cannot be read, these find nothing. */
typedef __s64 (*since_cb_t)(const char *counter, __s64 row, void *data);

/* The history can quickly find the entries with a higher count than this. */
#define FEW_ERRORS	20

void open_history(void);
bool has_history_changed(void);
char *close_history(void);
__s64 history_lost_at(void);
void walk_history(__s64 since, event_cb_t callback, void *data);
void walk_port_past(const struct port_id *id, since_cb_t since, event_cb_t callback, void *data);
__s64 first_burst_at(__s64 row, const char *counter);
void walk_port_history(const struct port_id *id, const char *counter, __s64 since,
		       event_cb_t callback, void *data);
void walk_own_ports(void (*callback)(const struct port_id *id, void *data), void *data);
bool has_history(void);
void index_history(void);
bool has_port_history(const struct port_id *id);
bool has_device_history(const char *device);
__u64 count_recorded(__u64 first_id, __u64 last_id);

/* boots.c */
__s64 place_moment(const struct moment *moment);
__s64 boot_began_at(__u64 boot);
struct spans recorded_spans(bool only_old);
__s64 last_recorded_at(__u64 boot);
__s64 recorded_until(__u64 boot);

/* recording.c: what is recorded counts once commit_recording() has succeeded. */
typedef struct ports (*own_ports_cb_t)(void);

char *start_recording(void);
char *commit_recording(own_ports_cb_t own_ports, bool is_last);
void stop_recording(void);
void record_uptime(void);
void record_event(const struct event *event, void *unused);

/* presence.c */
void announce_recorder(void);
void withdraw_recorder(void);
bool is_recorder_at_work(void);

/* inventory.c */
struct known_ports load_known_ports(void);
void record_known_ports(const struct known_ports *ports);
bool load_sample(const struct port_id *id, struct sample *sample, __s64 *read_at);
bool load_latest(const struct port_id *id, unsigned int type, struct event *event);
struct event own_event(const struct port_id *id, unsigned int type);
void record_sample(const struct port_id *id, const struct sample *sample);
void record_beginning(__s64 at);
void record_stop(bool has_stopped);
__s64 recorder_stopped_at(void);

/* minutes.c */
void record_measure(const struct event *event, const char *behind);
char *load_behind(const struct event *episode);
__s64 latest_fec_at(__s64 row);
void record_look(enum look look, __s64 at, bool is_first);
struct spans looked_spans(enum look least);

/* coverage.c: neighboring ports of one node, whose totals began together. */
struct counted_run {
	__u64 guid;
	int first, last;
	__u64 start_time_ms;
};

DEFINE_ARRAY_TYPE(counted_runs, struct counted_run);

void note_counted(struct port *port, void *runs);
void record_counted(const struct counted_runs *runs, __s64 seen_at);
struct spans counted_spans(const struct port_id *id);

#endif
