/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_ADAPTER_H
#define PMACTR_RECORDS_ADAPTER_H

#include "link.h"
#include "port_id.h"
#include "sample.h"

#define BUS_PATH_SIZE	256

/* A port of one of this host's RDMA devices, as sysfs shows it. */
struct local_port {
	struct port_id id;
	char bus_path[BUS_PATH_SIZE];	/* its adapter's folder under /sys, if it has one */
	bool is_function;		/* a virtual function or a subfunction of this host */
	bool is_virtual;		/* that or software, which come and go by design */
	bool infiniband;
	int uplink;			/* the port that has its link, if that is another; or 0 */
};

DEFINE_ARRAY_TYPE(local_ports, struct local_port);

/* A port that the host has had, as the recorder remembers it. */
struct known_port {
	struct local_port port;	/* a software device's has no bus_path */
	struct port_id far;	/* "remote" is false if it has had no peer */
	/* As last seen. "fastest" is the best that it has run at, "best" what both ends enabled. */
	struct link link;
	bool present;
	__s64 found_at;		/* when it last appeared */
	__s64 up_at;		/* when its link last came up */
	__s64 fastest_at;	/* when that last came to its best rate */
	unsigned int bus_share;	/* bus_link_share() as last seen, in thousandths */
	__s64 bus_rose_at;	/* when that last rose */
};

DEFINE_ARRAY_TYPE(known_ports, struct known_port);

/* known.c */
struct known_port *find_known_port(const struct known_ports *known, const struct port_id *id);
struct known_port *place_of_port(const struct known_ports *known, const struct local_ports *present,
				 const struct local_port *port);

/* Such as 0000:3b:00.0, or empty. */
static inline const char *bus_address(const struct local_port *port)
{
	return basename(port->bus_path);
}

/* One link on the way from an adapter to the PCIe root. */
struct bus_link {
	char address[16];	/* of its lower end */
	unsigned int width;
	unsigned int most_width;	/* the lower of the two ends' maxima */
	double speed;			/* in GT/s */
	double most_speed;
};

/* A share is stored in thousandths. */
#define FULL_BUS	1000

static inline double bus_link_share(const struct bus_link *link)
{
	return link->width ? link->width * link->speed / link->most_width / link->most_speed : 1;
}

/* The network device of an Ethernet port, or a member of its bond. */
struct netdev {
	char name[16];
	bool is_member;
	bool enabled;		/* someone has set it up */
	bool carrier;
	bool is_left_out;	/* of the aggregator that its bond uses */
	bool has_had_carrier;	/* since its driver started */
	unsigned int changes;	/* of the carrier */
	__u64 source;		/* as in struct sample */
};

DEFINE_ARRAY_TYPE(netdevs, struct netdev);

const struct netdev *find_netdev(const struct netdevs *netdevs, const char *name);
struct link netdev_link(const struct netdev *netdev);

#endif
