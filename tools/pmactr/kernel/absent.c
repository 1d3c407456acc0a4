// SPDX-License-Identifier: GPL-2.0
/* What sysfs tells of an adapter that the host has had, and that has no RDMA device now. */
#include "kernel.h"

static bool has_bonded_netdev(const char *folder)
{
	struct paths bonded __cleanup(free_paths) = find_paths(folder, "net/*/bonding_slave");

	return bonded.count;
}

/* Another function of the same card serves this one in a bond, or as its second port. */
static bool is_part_of_sibling(const struct local_port *port, const char *folder,
			       const struct local_ports *present)
{
	const char *address = bus_address(port), *dot = strrchr(address, '.');

	if (port->infiniband || !dot || !has_file(folder, "net"))
		return false;

	for_each(other, present) {
		g_autofree char *path = device_path(other->id.local.device);

		if (!strncmp(bus_address(other), address, dot - address) &&
		    (has_bonded_netdev(folder) || has_file(path, "ports/2")))
			return true;
	}
	return false;
}

/* Hyper-V names each function's bus by a UUID. It takes Ethernet away to service its host. */
static bool is_lent_by_hyper_v(const struct local_port *port)
{
	return !port->infiniband &&
	       g_regex_match_simple("/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/", port->bus_path,
				    0, 0);
}

/*
 * Tell whether an adapter that is not among the @present ones is still at work: in another
 * network namespace, in a virtual machine, or as a part of another device.
 */
bool is_elsewhere(const struct local_port *port, const struct local_ports *present)
{
	g_autofree char *folder = sysfs_path(port->bus_path);

	return has_file(folder, "infiniband") || is_lent_by_hyper_v(port) ||
	       has_file(folder, "driver/module/drivers/pci:vfio-pci") ||
	       is_part_of_sibling(port, folder, present);
}

/* A card whose driver has failed is still on the bus, with the PCI class of a network adapter. */
static bool is_in_its_slot(const struct local_port *port)
{
	g_autofree char *folder = sysfs_path(port->bus_path);
	g_autofree char *class = read_value(folder, "class");

	return g_str_has_prefix(class, "0x02") || g_str_has_prefix(class, "0x0c06");
}

/*
 * If a boot finds adapters, but no trace of one that is known, then the disk has moved to another
 * host, as an image does. Returns true if the known ports were dropped for that reason.
 */
bool forget_other_host(struct known_ports *known, const struct local_ports *present)
{
	bool has_adapters = false;

	for_each(old, known)
		if (old->port.bus_path[0] && (old->found_at >= 0 || is_in_its_slot(&old->port)))
			return false;
	for_each(port, present) {
		if (!port->is_virtual && place_of_port(known, present, port))
			return false;
		has_adapters |= !port->is_virtual;
	}
	if (has_adapters)
		known->count = 0;
	return has_adapters;
}
