/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_PRINT_H
#define PMACTR_PRINT_PRINT_H

#include "json.h"
#include "judge/judge.h"
#include "judge/recabling.h"

/* words.c */
char *count_text(unsigned long long count);
char *plural_text(unsigned long long count, const char *noun);
char *prefixed_text(double value);
char *duration_text(unsigned long long ms);
char *age_text(unsigned long long ms);
char *time_text(unsigned long long time_ms);
char *counter_text(int counter, const char *part);
char *pace_text(struct pace pace, const struct link *link);
char *rate_text(const struct link *link);
char *best_text(const struct link *link);
const char *state_text(enum pmactr_state state);
char *link_text(const struct link *link);
char *with_netdevs(char *name, const struct netdevs *netdevs);
char *episode_text(const struct episode *episode);

/* port_name.c */
char *port_name(const struct port_id *port);
char *port_title(const struct port_id *port);
char *end_name(const struct port_id *port);
char *far_end_name(const struct end *end);
char *cable_name(const struct end *end, const struct finding *finding);

/* finding.c */
char *subject_text(const struct end *end, const struct finding *finding);
void print_excuses(const char *separator, const struct end *end);
char *span_text(struct span span);
char *finding_text(const struct end *end, const struct finding *finding);

/* verdict.c */
char *verdict_text(const struct survey *survey);

/* cable.c: each takes a cable by its worse end. */
void print_cable_heading(const struct end *end);
void print_cable(const struct end *end, bool with_excuses, bool on_terminal);
struct json_object *finding_json(const struct end *end, const struct finding *finding);
struct json_object *cable_json(const struct end *end);
char *advice_text(const struct cause *cause);

/* change.c */
void print_change(const struct change *change, bool json);

/* congestion.c */
struct congestion;
struct past_roots;

void print_congestion_text(const struct congestion *congestion);
void print_congestion_json(const struct congestion *congestion);
void print_past_roots_text(const struct past_roots *roots);
void print_past_roots_json(const struct past_roots *roots);

/* event.c */
void print_event(const struct event *event, bool json);
void print_ack(const struct remembered *ack, bool json);
void print_lost(__u64 time_ms, __u64 count, bool json);

/* totals.c and group.c */
const char *since_excuse(const struct port *port);
void print_totals_text(const struct port *port);
void add_gains_json(struct json_object *parent, const struct gains *gains, bool with_zeros);
void print_totals_json(const struct port *port);
void print_group_excuses(const struct port *port);
void add_groups_json(struct json_object *object, const struct port *port);

/* watch.c */
void print_watch(const struct watch *watch, bool json);

/* sample.c: Prometheus samples: in its text format, or as elements of a JSON list. */
void samples_as_json(void);
void start_family(const char *metric, const char *type, const char *help);
void start_sample(const struct port_id *port);
void add_label(const char *name, const char *bytes);
void add_number_label(const char *name, int number);
void end_sample(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
