// SPDX-License-Identifier: GPL-2.0
/* The module's ports: fetching, ordering and adding up. */
#include <err.h>
#include <linux/genetlink.h>
#include <stdlib.h>
#include <string.h>

#include "pmactr.h"

/* The module names its counters; these are the ones seen so far. */
char *counter_names[MAX_COUNTERS];
unsigned int nr_counters;

int counter_index(const char *name)
{
	unsigned int i;

	for (i = 0; i < nr_counters; i++)
		if (!strcmp(counter_names[i], name))
			return i;
	return NONE;
}

/* Counters that rise on a healthy link. */
bool is_traffic(unsigned int counter)
{
	const char *suffix = strrchr(counter_names[counter], '_') ?: "";

	return !strcmp(suffix, "_data") || !strcmp(suffix, "_packets") || !strcmp(suffix, "_wait");
}

bool is_stale(const struct port *port)
{
	return port->state != PMACTR_STATE_OK;
}

static void get_counter(const struct nlattr *nest, struct port *port)
{
	const struct nlattr *attrs[PMACTR_A_COUNTER_MAX + 1];
	const char *name;
	int i;

	parse_nest(nest, attrs, PMACTR_A_COUNTER_MAX);
	name = mnl_attr_get_str(attrs[PMACTR_A_COUNTER_NAME]);
	i = counter_index(name);
	if (i == NONE) {
		if (nr_counters == MAX_COUNTERS)
			errx(EXIT_FAILURE, "the module has more counters than this command knows");
		i = nr_counters++;
		counter_names[i] = strdup(name);
		if (!counter_names[i])
			err(EXIT_FAILURE, NULL);
	}

	port->present |= 1U << i;
	if (attrs[PMACTR_A_COUNTER_LOWER_BOUND])
		port->lower_bound |= 1U << i;
	port->totals[i] = mnl_attr_get_u64(attrs[PMACTR_A_COUNTER_TOTAL]);
	port->widths[i] = mnl_attr_get_u32(attrs[PMACTR_A_COUNTER_WIDTH]);
}

static int got_attr(const struct nlattr *attr, void *data)
{
	struct port *port = data;

	switch (mnl_attr_get_type(attr)) {
	case PMACTR_A_DEVICE:
		snprintf(port->local.device, DEVICE_SIZE, "%s", mnl_attr_get_str(attr));
		break;
	case PMACTR_A_PORT:
		port->local.port = mnl_attr_get_u32(attr);
		break;
	case PMACTR_A_STATE:
		port->state = mnl_attr_get_u32(attr);
		break;
	case PMACTR_A_AGE_MS:
		port->age_ms = mnl_attr_get_u64(attr);
		break;
	case PMACTR_A_DIRECT:
		port->direct = true;
		break;
	case PMACTR_A_DATA_OCTETS:
		port->data_octets = mnl_attr_get_u32(attr);
		break;
	case PMACTR_A_COUNTER:
		get_counter(attr, port);
		break;
	case PMACTR_A_LID:
		port->remote = true;
		port->lid = mnl_attr_get_u32(attr);
		break;
	case PMACTR_A_PEER:
		port->peer = true;
		break;
	case PMACTR_A_GUID:
		port->guid = mnl_attr_get_u64(attr);
		break;
	case PMACTR_A_DESCRIPTION:
		snprintf(port->description, sizeof(port->description), "%.*s",
			 mnl_attr_get_payload_len(attr), mnl_attr_get_str(attr));
		break;
	case PMACTR_A_REMOTE_PORT:
		port->remote_port = mnl_attr_get_u32(attr);
		break;
	}
	return MNL_CB_OK;
}

static int got_port(const struct nlmsghdr *message, void *data)
{
	struct ports *ports = data;

	/* Double the room at each power of two. */
	if (!(ports->count & (ports->count - 1))) {
		ports->at = reallocarray(ports->at, 2 * ports->count + 1, sizeof(*ports->at));
		if (!ports->at)
			err(EXIT_FAILURE, NULL);
	}

	ports->at[ports->count] = (struct port){ .remote_port = NONE };
	return mnl_attr_parse(message, GENL_HDRLEN, got_attr, &ports->at[ports->count++]);
}

static int compare_u64(__u64 a, __u64 b)
{
	return (a > b) - (a < b);
}

/* An adapter is one node; a remote one is its GUID or else its LID, behind one local port. */
int compare_nodes(const struct port *a, const struct port *b)
{
	int order = strverscmp(a->local.device, b->local.device) ?: a->remote - b->remote;

	if (order || !a->remote)
		return order;
	return a->local.port - b->local.port ?: compare_u64(a->guid, b->guid) ?:
	       a->guid ? 0 : compare_u64(a->lid, b->lid);
}

int compare_ports(const void *first, const void *second)
{
	const struct port *a = first, *b = second;

	return compare_nodes(a, b) ?: a->local.port - b->local.port ?:
	       a->remote_port - b->remote_port;
}

/* Returns them in order, each once. Exits on an error. */
struct ports fetch_ports(const struct target *target)
{
	struct ports ports = {};
	size_t i, kept = 0;

	dump(PMACTR_CMD_PORT_GET, target, got_port, &ports);
	if (!ports.count && target->device[0])
		errx(EXIT_FAILURE, "%s: no Performance Management Agent", target_text(target));
	if (!ports.count)
		return ports;

	/* A node that changes its LID in the middle of a dump can be in it twice. */
	qsort(ports.at, ports.count, sizeof(*ports.at), compare_ports);
	for (i = 0; i < ports.count; i++) {
		if (!kept || compare_ports(&ports.at[kept - 1], &ports.at[i]))
			ports.at[kept++] = ports.at[i];
		else if (ports.at[i].age_ms < ports.at[kept - 1].age_ms)
			ports.at[kept - 1] = ports.at[i];
	}
	ports.count = kept;
	return ports;
}

static void add_up(struct port *sum, const struct port *port)
{
	unsigned int i;

	/* A port that lacks a counter makes the sum of it a lower bound. */
	sum->lower_bound |= port->lower_bound | (sum->present ^ port->present);
	sum->present |= port->present;
	for (i = 0; i < nr_counters; i++) {
		if (__builtin_add_overflow(sum->totals[i], port->totals[i], &sum->totals[i])) {
			sum->totals[i] = ~0ULL;
			sum->lower_bound |= 1U << i;
		}
		if (port->widths[i] && (!sum->widths[i] || port->widths[i] < sum->widths[i]))
			sum->widths[i] = port->widths[i];
	}

	if (port->state != PMACTR_STATE_OK)
		sum->state = port->state;
	if (port->age_ms > sum->age_ms)
		sum->age_ms = port->age_ms;
}

/* Replace the ports of each node by their sum. */
void sum_ports(struct ports *ports)
{
	struct port *sum = NULL;
	size_t i, nodes = 0;

	for (i = 0; i < ports->count; i++) {
		struct port port = ports->at[i];
		int number = port.remote ? port.remote_port : port.local.port;

		if (sum && !compare_nodes(sum, &port)) {
			add_up(sum, &port);
		} else {
			sum = &ports->at[nodes++];
			*sum = port;
			sum->is_sum = true;
			sum->remote_port = NONE;
			if (!port.remote)
				sum->local.port = NONE;
		}
		if (number != NONE)
			add_port(&sum->summed, number);
	}
	ports->count = nodes;
}
