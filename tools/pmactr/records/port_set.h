/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_PORT_SET_H
#define PMACTR_RECORDS_PORT_SET_H

#include <linux/types.h>
#include <rdma/pmactr_netlink.h>
#include <stdbool.h>

struct port_set {
	__u8 bits[PMACTR_PORT_SET_SIZE];
};

const char *port_set_text(const struct port_set *set);
bool has_ports(const struct port_set *set);

static inline bool has_port(const struct port_set *set, unsigned int port)
{
	return set->bits[port / 8] >> port % 8 & 1;
}

static inline void add_port(struct port_set *set, unsigned int port)
{
	set->bits[port / 8] |= 1 << port % 8;
}

#endif
