// SPDX-License-Identifier: GPL-2.0
/* What people call a port. */
#include "base/format.h"
#include "base/text.h"
#include "port_name.h"
#include "records/node_names.h"

/* Such as "mlx5_0/1" and "mlx5_0/1 lid 5 port 3". */
const char *port_name(const struct port_id *port)
{
	const char *name = target_text(&port->local);

	if (port->peer)
		name = format("%s peer", name);
	if (port->lid)
		name = format("%s lid %u", name, port->lid);
	if (port->remote_port != NONE)
		name = format("%s port %d", name, port->remote_port);
	if (port->is_sum && *port_set_text(&port->summed))
		name = format("%s sum of ports %s", name, port_set_text(&port->summed));
	return name;
}

/* The same, with its node's name, or else its GUID. */
const char *port_title(const struct port_id *port)
{
	char text[TEXT_SIZE];

	if (*node_name(port))
		return format("%s \"%s\"", port_name(port), as_printable(node_name(port), text));
	return port->guid ? format("%s 0x%016llx", port_name(port), port->guid) : port_name(port);
}

/* As on the label of a cable: "mlx5_0/1", or a node and its port. */
const char *end_name(const struct port_id *port)
{
	char text[TEXT_SIZE];
	const char *node;

	if (!port->remote)
		return target_text(&port->local);

	if (*node_name(port))
		node = format("\"%s\"", as_printable(node_name(port), text));
	else if (port->guid)
		node = format("0x%016llx", port->guid);
	else
		return port_name(port);
	return port->remote_port == NONE ? node : format("%s port %d", node, port->remote_port);
}
