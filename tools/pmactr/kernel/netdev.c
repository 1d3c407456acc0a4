// SPDX-License-Identifier: GPL-2.0
/* The network devices that carry an Ethernet port's traffic, as sysfs shows them. */
#include <net/if.h>

#include "samples.h"

static char *netdev_path(const char *name)
{
	g_autofree char *place = g_strconcat("class/net/", name, NULL);

	return sysfs_path(place);
}

static __u64 read_or_zero(const char *folder, const char *name)
{
	__u64 count;

	return read_count(folder, name, &count) ? count : 0;
}

/* Read a file of the bond that a netdev is or is in. Returns nothing if there is no bond. */
static char *read_bond(const char *name, const char *file)
{
	g_autofree char *folder = netdev_path(name);
	const char *place = has_file(folder, "bonding_slave") ? "master/bonding" : "bonding";
	g_autofree char *bond = g_build_filename(folder, place, NULL);

	return read_value(bond, file);
}

/* A card in switchdev mode also has a netdev for each of its functions, such as pf0vf1. */
static bool is_representor(const char *folder)
{
	g_autofree char *name = read_value(folder, "phys_port_name");

	return strstr(name, "pf");
}

/* Returns the name of the netdev in a folder that has this port's number, or else nothing. */
static char *find_by_number(const char *folder, int number)
{
	struct paths paths __cleanup(free_paths) = find_paths(folder, "*");

	for_each(path, &paths)
		if (read_or_zero(*path, "dev_port") + 1 == (__u64)number && !is_representor(*path))
			return g_path_get_basename(*path);
	return g_strdup("");
}

/*
 * The first GID names the netdev, except that of an iWARP port on older kernels. It even names
 * one in another namespace, whose name means something else here. So the adapter has to list it
 * too, unless it is a bond, or may be of a second function that serves the second port.
 */
static char *find_name(const struct local_port *port)
{
	g_autofree char *path = port_path(&port->id.local);
	g_autofree char *name = read_value(path, "gid_attrs/ndevs/0");
	g_autofree char *own = g_build_filename(path, "../../device/net", NULL);
	g_autofree char *folder = netdev_path(name);

	if (*name && (!has_file(own, "") || has_file(own, name) || !has_file(folder, "device") ||
		      port->id.local.port > 1))
		return g_steal_pointer(&name);
	return find_by_number(own, port->id.local.port);
}

static void add_netdev(struct netdevs *netdevs, const char *name)
{
	g_autofree char *folder = netdev_path(name);
	struct netdev netdev = {
		.source = source_of(folder),
		.enabled = read_or_zero(folder, "flags") & IFF_UP,
		.carrier = read_or_zero(folder, "carrier"),
		.has_had_carrier = read_or_zero(folder, "carrier_up_count"),
		.changes = read_or_zero(folder, "carrier_changes"),
	};

	g_strlcpy(netdev.name, name, sizeof(netdev.name));
	if (netdev.source)
		*append(netdevs) = netdev;
}

/* In a bond that the adapter knows nothing of, each member keeps an RDMA device of its own. */
static bool is_of_another(const struct local_port *port, const char *member)
{
	g_autofree char *folder = netdev_path(member);
	g_autofree char *devices = g_build_filename(folder, "device/infiniband", NULL);

	return !port->is_virtual && has_file(devices, "") &&
	       !has_file(devices, port->id.local.device);
}

/* That is the port's one netdev, or the members of its bond. An InfiniBand port has none. */
struct netdevs find_netdevs(const struct local_port *port)
{
	g_autofree char *name = port->infiniband ? g_strdup("") : find_name(port);
	g_autofree char *text = *name ? read_bond(name, "slaves") : g_strdup("");
	g_autofree char *used = *text ? read_bond(name, "ad_aggregator") : g_strdup("");
	struct netdevs netdevs = {};
	char *member, *rest = text;

	while ((member = strsep(&rest, " ")))
		if (*member && !is_of_another(port, member))
			add_netdev(&netdevs, member);
	if (!netdevs.count && *name)
		add_netdev(&netdevs, name);

	for_each(netdev, &netdevs) {
		g_autofree char *folder = netdev_path(netdev->name);
		g_autofree char *own = read_value(folder, "bonding_slave/ad_aggregator_id");

		netdev->is_member = netdevs.count > 1;
		netdev->is_left_out = atoi(used) && atoi(own) && atoi(own) != atoi(used);
	}
	return netdevs;
}

/* The IPoIB netdev of an InfiniBand port, if it has one. */
struct netdevs find_ipoib(const struct local_port *port)
{
	g_autofree char *path = port_path(&port->id.local);
	g_autofree char *own = g_build_filename(path, "../../device/net", NULL);
	g_autofree char *name = find_by_number(own, port->id.local.port);
	struct netdevs netdevs = {};

	if (*name)
		add_netdev(&netdevs, name);
	return netdevs;
}

/* This asks the drivers. Returns the rate of the slowest link, or 0 if none is known. */
unsigned int netdev_mbps(const struct netdevs *netdevs)
{
	unsigned int slowest = 0;

	for_each(netdev, netdevs) {
		g_autofree char *folder = netdev_path(netdev->name);
		__u64 mbps = netdev->carrier ? read_or_zero(folder, "speed") : 0;

		if (mbps && mbps <= G_MAXINT && (!slowest || mbps < slowest))
			slowest = mbps;
	}
	return slowest;
}

/* What the bond has seen of a member. */
bool read_member_losses(const struct netdev *netdev, __u64 *count)
{
	g_autofree char *folder = netdev_path(netdev->name);

	return netdev->is_member && read_count(folder, "bonding_slave/link_failure_count", count);
}

/* A reading of damage or of corrections also tells how often the carrier has changed. */
struct sample netdev_sample(const struct netdev *netdev, enum sampled which, __u64 value)
{
	struct sample sample = {
		.term = g_str_hash(netdev->name), .value = value, .source = netdev->source,
		.is_damage = which == SYMBOL_ERROR || which == PORT_RCV_ERRORS ||
			     which == FEC_UNCORRECTABLE_BLOCKS,
	};

	sample.no_carrier = sample.is_damage && !netdev->carrier;
	if (sample.is_damage || which >= FEC_CORRECTED_BLOCKS)
		sample.source += netdev->changes % (1 << CARRIER_BITS);
	if (netdev->is_member)
		g_strlcpy(sample.part, netdev->name, sizeof(sample.part));
	return sample;
}
