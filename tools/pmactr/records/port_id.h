/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_PORT_ID_H
#define PMACTR_RECORDS_PORT_ID_H

#include <linux/types.h>
#include <rdma/pmactr_netlink.h>

#include "base/base.h"

#define DEVICE_SIZE		64
#define DESCRIPTION_SIZE	64

/* DEV[/PORT]; an empty device stands for all. */
struct target {
	char device[DEVICE_SIZE];
	int port;
};

struct port_set {
	__u8 bits[PMACTR_PORT_SET_SIZE];
};

static inline bool has_port(const struct port_set *set, unsigned int port)
{
	return set->bits[port / 8] >> port % 8 & 1;
}

static inline void add_port(struct port_set *set, unsigned int port)
{
	set->bits[port / 8] |= 1 << port % 8;
}

/* Which port it is: a local or remote one, or the sum of a node's. */
struct port_id {
	struct target local;

	bool remote;
	bool peer;
	unsigned int lid;
	__u64 guid;
	int remote_port;
	char description[DESCRIPTION_SIZE + 1];

	bool is_host;		/* it stands for all adapters of this one's host */
	bool is_sum;
	struct port_set summed;

	__u64 local_guid;	/* of the local device, or 0 */
};

/* A port's key: the GUID of its node, and its number. Names and LIDs are only labels. */
struct plug {
	__u64 guid;
	int port;
};

/* The GUID is 0 if it is not known. */
static inline struct plug port_key(const struct port_id *id)
{
	return id->remote ? (struct plug){ id->guid, id->remote_port } :
			    (struct plug){ id->local_guid, id->local.port };
}

/* Takes any structure that starts with a plug. */
static inline int compare_plugs(const void *first, const void *second)
{
	const struct plug *a = first, *b = second;

	return compare_u64(a->guid, b->guid) ?: a->port - b->port;
}

/* The local port that a port is, or is watched through. */
static inline struct port_id local_id(const struct port_id *id)
{
	return (struct port_id){ id->local, .remote_port = NONE, .local_guid = id->local_guid };
}

char *target_text(const struct target *target);
char *port_set_text(const struct port_set *set);
bool has_ports(const struct port_set *set);
int compare_nodes(const struct port_id *a, const struct port_id *b);
/* Takes any structure that starts with a port_id. */
int compare_ports(const void *first, const void *second);

/* same_port.c: an index is of structures that start with a port_id, which must stay in place. */
struct port_index {
	struct port_slot *at;
	size_t count;
	bool lacks_keys;	/* some have no GUID */
};

DEFINE_ARRAY_TYPE(matches, void *);

bool is_same_route(const struct port_id *a, const struct port_id *b);
bool is_same_port(const struct port_id *a, const struct port_id *b);
struct port_index index_ports(void *first, size_t count, size_t size);
struct matches find_ports(const struct port_index *index, const struct port_id *id);

#define make_port_index(array)	({ \
	typeof(array) array_ = (array); \
	index_ports(array_->at, array_->count, sizeof(array_->at[0])); })

/* node_names.c */
char *load_node_names(void);
const char *mapped_name(__u64 guid);
const char *node_name(const struct port_id *port);

/* namesakes.c */
void note_node(__u64 guid, const char *description);
bool is_shared_name(const char *name);

#endif
