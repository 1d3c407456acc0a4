// SPDX-License-Identifier: GPL-2.0
/* Matches the ports that a host has with those that it has had. */
#include "adapter.h"

struct known_port *find_known_port(const struct known_ports *known, const struct port_id *id)
{
	struct known_port *port;

	for_each(port, known)
		if (is_same_port(&port->port.id, id))
			return port;
	return NULL;
}

static bool is_present(const struct known_port *known, const struct local_ports *present)
{
	const struct local_port *port;

	for_each(port, present)
		if (is_same_port(&known->port.id, &port->id))
			return true;
	return false;
}

/* A card that has moved keeps what is known of it. A new card takes over its slot's cables. */
struct known_port *place_of_port(const struct known_ports *known, const struct local_ports *present,
				 const struct local_port *port)
{
	struct known_port *place = find_known_port(known, &port->id);

	if (place)
		return place;

	for_each(place, known)
		if (place->port.bus_path[0] && place->port.id.local.port == port->id.local.port &&
		    !strcmp(bus_address(&place->port), bus_address(port)) &&
		    !is_present(place, present))
			return place;
	return NULL;
}

const struct netdev *find_netdev(const struct netdevs *netdevs, const char *name)
{
	const struct netdev *netdev;

	for_each(netdev, netdevs)
		if (!strcmp(netdev->name, name))
			return netdev;
	return NULL;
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
