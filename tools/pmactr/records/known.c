// SPDX-License-Identifier: GPL-2.0
/* Matches the ports that a host has with those that it has had. */
#include "adapter.h"

struct known_port *find_known_port(const struct known_ports *known, const struct port_id *id)
{
	return find_in(port, known, is_same_port(&port->port.id, id));
}

static bool is_present(const struct known_port *known, const struct local_ports *present)
{
	return find_in(port, present, is_same_port(&known->port.id, &port->id));
}

/* A card that has moved keeps what is known of it. A new card takes over its slot's cables. */
struct known_port *place_of_port(const struct known_ports *known, const struct local_ports *present,
				 const struct local_port *port)
{
	return find_known_port(known, &port->id) ?:
	       find_in(place, known, place->port.bus_path[0] &&
		       place->port.id.local.port == port->id.local.port &&
		       !strcmp(bus_address(&place->port), bus_address(port)) &&
		       !is_present(place, present));
}

const struct netdev *find_netdev(const struct netdevs *netdevs, const char *name)
{
	return find_in(netdev, netdevs, !strcmp(netdev->name, name));
}

/* What a netdev adds to the link of its port: whether it is set up, and a member's carrier. */
struct link netdev_link(const struct netdev *netdev)
{
	if (!netdev->enabled)
		return (struct link){ "down", "disabled", true };
	if (netdev->is_member && !netdev->carrier)
		return (struct link){ "down", "polling", true };
	return (struct link){ "active", "link_up", true };
}
