/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PRINT_JSON_H
#define PMACTR_PRINT_JSON_H

#include <json-c/json.h>

#include "records/event.h"
#include "records/port.h"

#define add_json	json_object_object_add

struct json_object *u64_json(unsigned long long number);
struct json_object *nonzero_json(unsigned int number);
struct json_object *number_or_null(int number);
struct json_object *guid_json(__u64 guid);
struct json_object *text_json(const char *bytes);
struct json_object *port_set_json(const struct port_set *set);
struct json_object *target_json(const struct target *target);
struct json_object *names_json(__u64 set);
struct json_object *values_json(__u64 set, const __u64 *values);
struct json_object *link_json(const struct link *link);
struct json_object *port_name_json(const struct port_id *port);
struct json_object *port_json(const struct port *port);
void add_string(struct json_object *object, const char *key, const char *bytes);
void add_u64(struct json_object *object, const char *key, unsigned long long number);
void add_bool(struct json_object *object, const char *key, bool value);
void add_double(struct json_object *object, const char *key, double number);
void add_netdevs_json(struct json_object *object, const struct netdevs *netdevs);
void add_episode_json(struct json_object *object, const struct episode *episode);

/*
 * One call prints a field in either form. A @row is an object for JSON, or NULL for a line of text.
 * JSON always gets the @value, and the text gets the rest only if it is @shown.
 */
#define put_field(row, key, value, shown, ...) ({ \
	struct json_object *row_ = (row); \
	row_ ? add_json(row_, key, value) : (shown) ? printf(__VA_ARGS__) : 0; })

void end_row(struct json_object *row);
void json_as_lines(void);
void json_line(struct json_object *object);
void json_list_add(struct json_object *object);
void json_list_end(void);

#endif
