// SPDX-License-Identifier: GPL-2.0
/* JSON output: single objects, and an array that is written an element at a time. */
#include <math.h>

#include "json.h"
#include "records/hosts.h"

static bool list_started, as_lines;

/* json-c leaves all that is beyond ASCII as it is. */
static void put_escaped(const char *text)
{
	for (const char *at = text; *at; at = g_utf8_next_char(at)) {
		gunichar code = (unsigned char)*at < 0x7f ? 0 : g_utf8_get_char(at);

		if (code && code <= 0xffff && steers_terminal(code)) {
			printf("%.*s\\u%04x", (int)(at - text), text, code);
			text = g_utf8_next_char(at);
		}
	}
	fputs(text, stdout);
}

static void put(const char *before, struct json_object *object, const char *after)
{
	const char *text = json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE);

	if (!object || !text)
		g_error("out of memory");

	fputs(before, stdout);
	put_escaped(text);
	fputs(after, stdout);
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

/* From now on, each row is a line of its own, and no element of a list. */
void json_as_lines(void)
{
	as_lines = true;
}

void end_row(struct json_object *row)
{
	if (row)
		(as_lines ? json_line : json_list_add)(row);
	else
		putchar('\n');
}

void json_list_end(void)
{
	puts(list_started ? "]" : "[]");
	list_started = false;
}

/* json-c 0.13 has no unsigned type. It prints these digits, not the double, so none is lost. */
struct json_object *u64_json(unsigned long long number)
{
	g_autofree char *digits = g_strdup_printf("%llu", number);

	return json_object_new_double_s(number, digits);
}

struct json_object *port_set_json(const struct port_set *set)
{
	struct json_object *array = json_object_new_array();

	for (int port = 0; port <= PMACTR_MAX_PORT; port++)
		if (has_port(set, port))
			json_object_array_add(array, json_object_new_int(port));
	return array;
}

struct json_object *number_or_null(int number)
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
	g_autofree char *text = g_strdup_printf("0x%016llx", guid);

	return guid ? json_object_new_string(text) : NULL;
}

/* This takes any bytes, and replaces those that are not UTF-8. NULL gives null. */
struct json_object *text_json(const char *bytes)
{
	g_autofree char *text = bytes ? g_utf8_make_valid(bytes, -1) : NULL;

	return text ? json_object_new_string(text) : NULL;
}

void add_string(struct json_object *object, const char *key, const char *bytes)
{
	add_json(object, key, text_json(bytes));
}

void add_u64(struct json_object *object, const char *key, unsigned long long number)
{
	add_json(object, key, u64_json(number));
}

void add_bool(struct json_object *object, const char *key, bool value)
{
	add_json(object, key, json_object_new_boolean(value));
}

/* What is not a number is null. */
void add_double(struct json_object *object, const char *key, double number)
{
	add_json(object, key, isfinite(number) ? json_object_new_double(number) : NULL);
}

/* This adds nothing for a port that has none. */
void add_netdevs_json(struct json_object *object, const struct netdevs *netdevs)
{
	struct json_object *names = netdevs->count ? json_object_new_array() : NULL;

	for_each(netdev, netdevs)
		json_object_array_add(names, text_json(netdev->name));
	if (names)
		add_json(object, "netdevs", names);
}

void add_episode_json(struct json_object *object, const struct episode *episode)
{
	add_string(object, "episode", episode_names[episode->kind]);
	if (episode->octets >= 0)
		add_u64(object, "xmit_bits_per_second", 8 * episode->octets + 0.5);
	add_u64(object, episode->kind < EPISODE_PAUSED ? "xmit_wait_per_second" :
		"pauses_per_second", episode->waits + 0.5);
	if (episode->kind <= ROOT_UNKNOWN)
		add_u64(object, "links_behind", episode->links_behind);
}

struct json_object *target_json(const struct target *target)
{
	struct json_object *object = json_object_new_object();

	add_string(object, "device", target->device);
	add_json(object, "port", number_or_null(target->port));
	return object;
}

static void add_remote(struct json_object *object, const struct port_id *port)
{
	add_bool(object, "peer", port->peer);
	add_json(object, "lid", nonzero_json(port->lid));
	add_json(object, "guid", guid_json(port->guid));
	add_string(object, "description", port->guid ? port->description : NULL);
	add_string(object, "name", port->is_host ? host_of_adapter(port) :
				   port->guid ? node_name(port) : NULL);
	add_json(object, "remote_port", number_or_null(port->remote_port));
}

/* The names of a set of counters. */
struct json_object *names_json(__u64 set)
{
	struct json_object *array = json_object_new_array();

	for_each_counter(i, set)
		json_object_array_add(array, json_object_new_string(counters[i].name));
	return array;
}

/* A value for each of them, by name. */
struct json_object *values_json(__u64 set, const __u64 *values)
{
	struct json_object *object = json_object_new_object();

	for_each_counter(i, set)
		add_u64(object, counters[i].name, values[i]);
	return object;
}

struct json_object *link_json(const struct link *link)
{
	g_autofree char *digits = g_strdup_printf("%g", link->mbps / 1e3);
	struct json_object *object, *speed = NULL, *gbps = NULL;

	if (!link->state[0])
		return NULL;

	if (link->lanes) {
		speed = json_object_new_string(link->speed);
		gbps = json_object_new_double_s(link->mbps / 1e3, digits);
	}
	object = json_object_new_object();
	add_string(object, "state", link->state);
	add_string(object, "phys_state", link->phys_state);
	add_json(object, "lanes", nonzero_json(link->lanes));
	add_json(object, "speed", speed);
	add_json(object, "gbps", gbps);
	add_bool(object, "degraded", link->degraded);
	if (link->ethernet)
		add_bool(object, "ethernet", true);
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

/* Which port it is and how it is doing, without its counters. */
struct json_object *port_json(const struct port *port)
{
	struct json_object *object = port_name_json(&port->id);

	if (port->id.is_sum)
		add_json(object, "ports", port_set_json(&port->id.summed));
	add_string(object, "state", port->uncounted ? "uncounted" : state_name(port->state));
	add_u64(object, "age_ms", port->age_ms);
	add_netdevs_json(object, &port->netdevs);
	return object;
}
