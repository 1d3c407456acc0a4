/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_H
#define PMACTR_H

#include <libmnl/libmnl.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include <rdma/pmactr_netlink.h>

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))

#define EXIT_USAGE		2
#define DEVICE_SIZE		64
#define DESCRIPTION_SIZE	64
/* Each byte of a string can become four. */
#define TEXT_SIZE		(4 * DEVICE_SIZE + 1)
#define MAX_COUNTERS		32
#define NONE			(-1)

/* DEV[/PORT]; an empty device stands for all. */
struct target {
	char device[DEVICE_SIZE];
	int port;
};

struct port_set {
	__u8 bits[PMACTR_PORT_SET_SIZE];
};

/* A local or remote port, or the sum of a node's. Counters are indexed as counter_names. */
struct port {
	struct target local;
	enum pmactr_state state;
	__u64 age_ms;
	unsigned int data_octets;
	bool direct;

	bool remote;
	bool peer;
	unsigned int lid;
	__u64 guid;
	int remote_port;
	char description[DESCRIPTION_SIZE + 1];

	bool is_sum;
	struct port_set summed;

	__u32 present;
	__u32 lower_bound;
	__u64 totals[MAX_COUNTERS];
	__u8 widths[MAX_COUNTERS];
};

struct ports {
	struct port *at;
	size_t count;
};

struct json_object;

/* The commands return an exit status. */
int cmd_show(int argc, char **argv, bool json);
int cmd_top(int argc, char **argv, bool json);
int cmd_metrics(int argc, char **argv, bool json);
int cmd_watch(int argc, char **argv, bool json);

/* netlink.c */
struct nlmsghdr *request_start(int cmd, int flags, const struct target *target);
const char *request_send(mnl_cb_t callback, void *data);
void dump(int cmd, const struct target *target, mnl_cb_t callback, void *data);
void parse_message(const struct nlmsghdr *message, const struct nlattr **attrs);
void parse_nest(const struct nlattr *nest, const struct nlattr **attrs, int max);

/* ports.c */
extern char *counter_names[MAX_COUNTERS];
extern unsigned int nr_counters;
int counter_index(const char *name);
bool is_traffic(unsigned int counter);
bool is_stale(const struct port *port);
int compare_nodes(const struct port *a, const struct port *b);
int compare_ports(const void *a, const void *b);
struct ports fetch_ports(const struct target *target);
void sum_ports(struct ports *ports);

/* parse.c; each returns NULL or what is wrong */
const char *parse_number(const char *what, const char *text, unsigned int least, unsigned int most,
			 unsigned int *number);
const char *parse_target(const char *text, struct target *target);
const char *parse_port_set(const char *text, struct port_set *set);

/* text.c */
const char *format_line(const char *fmt, ...);
/* The compiler checks the arguments as it does those of printf(). */
#define format(...)	((void)sizeof(printf(__VA_ARGS__)), format_line(__VA_ARGS__))
const char *state_name(enum pmactr_state state);
const char *as_utf8(const char *bytes, char *text);
const char *as_printable(const char *bytes, char *text);
const char *target_text(const struct target *target);
const char *port_set_text(const struct port_set *set);
const char *port_name(const struct port *port);

/* json.c */
struct json_object *port_set_json(const struct port_set *set);
struct json_object *target_json(const struct target *target);
struct json_object *port_json(const struct port *port);
void json_list_add(struct json_object *object);
void json_list_end(void);

static inline bool has_counter(__u32 set, unsigned int counter)
{
	return set >> counter & 1;
}

static inline bool has_port(const struct port_set *set, unsigned int port)
{
	return set->bits[port / 8] >> port % 8 & 1;
}

static inline void add_port(struct port_set *set, unsigned int port)
{
	set->bits[port / 8] |= 1 << port % 8;
}

#endif
