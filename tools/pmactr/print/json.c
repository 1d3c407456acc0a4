// SPDX-License-Identifier: GPL-2.0
/* JSON output: single objects, and an array that is written an element at a time. */
#include <err.h>
#include <stdlib.h>

#include "base/format.h"
#include "base/text.h"
#include "json.h"
#include "records/node_names.h"

static bool list_started;

static void put(const char *before, struct json_object *object, const char *after)
{
	const char *text = json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE);

	if (!object || !text)
		errx(EXIT_FAILURE, "out of memory");

	printf("%s%s%s", before, text, after);
	json_object_put(object);
}

void json_line(struct json_object *object)
{
	put("", object, "\n");
}

void json_list_add(struct json_object *object)
{
	put(list_started ? "," : "[", object, "");
	list_started = true;
}

void json_list_end(void)
{
	puts(list_started ? "]" : "[]");
	list_started = false;
}

/* json-c 0.13 has no unsigned type. It prints these digits, not the double, so none is lost. */
struct json_object *u64_json(unsigned long long number)
{
	return json_object_new_double_s(number, format("%llu", number));
}

struct json_object *port_set_json(const struct port_set *set)
{
	struct json_object *array = json_object_new_array();
	int port;

	for (port = 0; port <= PMACTR_MAX_PORT; port++)
		if (has_port(set, port))
			json_object_array_add(array, json_object_new_int(port));
	return array;
}

static struct json_object *number_or_null(int number)
{
	return number == NONE ? NULL : json_object_new_int(number);
}

/* These two give null for 0. */
struct json_object *nonzero_json(unsigned int number)
{
	return number ? json_object_new_int64(number) : NULL;
}

struct json_object *guid_json(__u64 guid)
{
	return guid ? json_object_new_string(format("0x%016llx", guid)) : NULL;
}

/* One that is text already, or NULL. */
void add_string(struct json_object *object, const char *key, const char *string)
{
	json_object_object_add(object, key, string ? json_object_new_string(string) : NULL);
}

/* A name or description that someone else chose. */
struct json_object *text_json(const char *bytes)
{
	char text[TEXT_SIZE];

	return json_object_new_string(as_utf8(bytes, text));
}

struct json_object *target_json(const struct target *target)
{
	struct json_object *object = json_object_new_object();

	json_object_object_add(object, "device", text_json(target->device));
	json_object_object_add(object, "port", number_or_null(target->port));
	return object;
}

static void add_remote(struct json_object *object, const struct port_id *port)
{
	json_object_object_add(object, "peer", json_object_new_boolean(port->peer));
	json_object_object_add(object, "lid", nonzero_json(port->lid));
	json_object_object_add(object, "guid", guid_json(port->guid));
	json_object_object_add(object, "description",
			       port->guid ? text_json(port->description) : NULL);
	json_object_object_add(object, "name", port->guid ? text_json(node_name(port)) : NULL);
	json_object_object_add(object, "remote_port", number_or_null(port->remote_port));
}

/* The names of a set of counters. */
struct json_object *names_json(__u64 set)
{
	struct json_object *array = json_object_new_array();
	unsigned int i;

	for_each_counter(i, set)
		json_object_array_add(array, json_object_new_string(counters[i].name));
	return array;
}

/* A value for each of them, by name. */
struct json_object *values_json(__u64 set, const __u64 *values)
{
	struct json_object *object = json_object_new_object();
	unsigned int i;

	for_each_counter(i, set)
		json_object_object_add(object, counters[i].name, u64_json(values[i]));
	return object;
}

struct json_object *link_json(const struct link *link)
{
	struct json_object *object, *speed = NULL, *gbps = NULL;

	if (!link->state[0])
		return NULL;

	if (link->lanes) {
		speed = json_object_new_string(link->speed);
		gbps = json_object_new_double_s(link->mbps / 1e3, format("%g", link->mbps / 1e3));
	}
	object = json_object_new_object();
	json_object_object_add(object, "state", json_object_new_string(link->state));
	json_object_object_add(object, "phys_state", json_object_new_string(link->phys_state));
	json_object_object_add(object, "lanes", nonzero_json(link->lanes));
	json_object_object_add(object, "speed", speed);
	json_object_object_add(object, "gbps", gbps);
	json_object_object_add(object, "degraded", json_object_new_boolean(link->degraded));
	return object;
}

/* Which port it is. */
struct json_object *port_name_json(const struct port_id *port)
{
	struct json_object *object = target_json(&port->local);

	if (port->remote)
		add_remote(object, port);
	return object;
}

/* That, and how it is doing, without its counters. */
struct json_object *port_json(const struct port *port)
{
	struct json_object *object = port_name_json(&port->id);

	if (port->id.is_sum)
		json_object_object_add(object, "ports", port_set_json(&port->id.summed));
	json_object_object_add(object, "state", json_object_new_string(state_name(port->state)));
	json_object_object_add(object, "age_ms", u64_json(port->age_ms));
	return object;
}
