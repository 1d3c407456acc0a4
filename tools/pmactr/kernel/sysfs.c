// SPDX-License-Identifier: GPL-2.0
/* The host's RDMA ports as ib_core shows them, which needs no module and no privilege. */
#include "kernel.h"

char *sysfs_path(const char *name)
{
	return g_build_filename(getenv("PMACTR_SYSFS") ?: "/sys", name, NULL);
}

char *device_path(const char *device)
{
	g_autofree char *name = g_strconcat("class/infiniband/", device, NULL);

	return sysfs_path(name);
}

struct paths find_devices(void)
{
	g_autofree char *folder = device_path("");

	return find_paths(folder, "*");
}

char *port_path(const struct target *port)
{
	g_autofree char *name = g_strdup_printf("%s/ports/%d", port->device, port->port);

	return device_path(name);
}

bool has_file(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return !access(path, F_OK);
}

/* Returns false unless the file holds a number, which may be in hex. */
bool read_count(const char *folder, const char *name, __u64 *count)
{
	g_autofree char *text = read_value(folder, name);
	char *end;

	*count = strtoull(text, &end, 0);
	return g_ascii_isdigit(*text) && !*end;
}

/* This holds for every port that is there and is not InfiniBand. EFA's link layer is "Unknown". */
bool is_ethernet(const struct target *port)
{
	g_autofree char *path = port_path(port);
	g_autofree char *layer = read_value(path, "link_layer");

	return *layer && strcmp(layer, "InfiniBand");
}

bool device_exists(const char *device)
{
	g_autofree char *path = device_path(device);

	return !access(path, F_OK);
}

/* Returns the GUID of the device's node, or 0. */
__u64 device_guid(const char *device)
{
	g_autofree char *path = device_path(device);
	g_autofree char *text = read_value(path, "node_guid");
	const char *at = text;
	unsigned int part;
	__u64 guid = 0;
	int length;

	for (; sscanf(at, "%4x%n", &part, &length) == 1; at += length + (at[length] == ':'))
		guid = guid << 16 | part;
	return guid;
}

/* Virtual functions, subfunctions and software devices come and go as the host's users please. */
static void find_adapter(const char *folder, struct local_port *port)
{
	g_autofree char *link = g_build_filename(folder, "device", NULL);
	g_autofree char *description = read_value(folder, "node_desc");
	g_autofree char *path = realpath(link, NULL);
	const char *place = path ? strstr(path, "/devices/") : NULL;

	g_strlcpy(port->bus_path, place ? place + 1 : "", sizeof(port->bus_path));
	port->is_virtual = !place || !strcmp(description, "rxe") ||
			   g_str_has_prefix(description, "Software iWARP");
	port->is_function = !port->is_virtual &&
			    (has_file(link, "physfn") || has_file(link, "sfnum"));
	port->is_virtual |= port->is_function;
}

/* In switchdev mode no port has GIDs. The first stands for the card, and the last has its link. */
static void add_switchdev_port(struct local_port *port, struct local_ports *ports)
{
	struct target next = port->id.local;

	for (; is_ethernet(&next); next.port++)
		port->uplink = next.port;
	if (port->uplink && !port->is_virtual)
		*append(ports) = *port;
}

static void add_ports(const char *folder, struct local_ports *ports)
{
	struct local_port port = { .id.remote_port = NONE };

	g_strlcpy(port.id.local.device, basename(folder), DEVICE_SIZE);
	port.id.local_guid = device_guid(port.id.local.device);
	find_adapter(folder, &port);

	for (port.id.local.port = 1; port.id.local.port <= PMACTR_MAX_PORT; port.id.local.port++) {
		g_autofree char *path = port_path(&port.id.local);

		/* Representors and the planes of a port have no GIDs, and no links. */
		if (!has_file(path, "gids/0")) {
			if (port.id.local.port == 1)
				add_switchdev_port(&port, ports);
			break;
		}
		port.infiniband = !is_ethernet(&port.id.local);
		*append(ports) = port;
	}
}

/* They come in the order of compare_ports(). Only the module's companions have an "ibdev". */
struct local_ports list_local_ports(void)
{
	struct paths folders __cleanup(free_paths) = find_devices();
	struct local_ports ports = {};

	for_each(folder, &folders)
		if (!has_file(*folder, "ibdev"))
			add_ports(*folder, &ports);
	sort(&ports, compare_ports);
	return ports;
}

/* Returns the local port that a port is or is watched through, whatever it is called now. */
const struct local_port *find_local_port(const struct local_ports *ports, const struct port_id *id)
{
	const struct local_port *found = NULL;
	struct port_id local = local_id(id);

	/* Virtual functions can share a GUID. */
	for_each(port, ports)
		if (is_same_route(&port->id, &local) && (!found || !compare_ports(port, &local)))
			found = port;
	return found;
}

/* Give a stored port the name that its device has now. */
void use_present_name(struct port_id *id, const struct local_ports *ports)
{
	const struct local_port *port = find_local_port(ports, id);

	if (port)
		id->local = port->id.local;
}

static const char *name_of_number(const char *text, const char * const *names, size_t count)
{
	size_t number = atoi(text);

	return number < count && names[number] ? names[number] : "";
}

/* This asks the driver. The state stays empty if that fails. */
struct link read_link(const struct local_port *port)
{
	static const char * const states[] = { NULL, "down", "init", "armed", "active", "active" };
	static const char * const phys_states[] = {
		"unknown", "sleep", "polling", "disabled", "training", "link_up", "error_recovery",
		"phy_test",
	};
	g_autofree char *name = g_strdup_printf("%s/ports/%d", port->id.local.device,
						port->uplink ?: port->id.local.port);
	g_autofree char *path = device_path(name);
	g_autofree char *phys_state = read_value(path, "phys_state");
	g_autofree char *state = read_value(path, "state");
	g_autofree char *rate = read_value(path, "rate");
	struct link link = {};

	strcpy(link.state, name_of_number(state, states, ARRAY_SIZE(states)));
	strcpy(link.phys_state, name_of_number(phys_state, phys_states, ARRAY_SIZE(phys_states)));
	if (!link.state[0] || is_down(&link))
		return link;

	/* Older kernels do not name SDR. */
	if (sscanf(rate, "%*f Gb/sec (%2uX %7[A-Z0-9]", &link.lanes, link.speed) == 1)
		strcpy(link.speed, "SDR");
	link.mbps = pace_mbps(link_pace(&link));
	return link;
}

/* A number that differs between machines, or 0 if the firmware or the user's rights give none. */
unsigned int machine_id(void)
{
	g_autofree char *folder = sysfs_path("class/dmi/id");
	g_autofree char *uuid = read_value(folder, "product_uuid");

	return *uuid ? g_str_hash(uuid) : 0;
}
