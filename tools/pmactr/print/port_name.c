// SPDX-License-Identifier: GPL-2.0
/* What people call a port. */
#include "base/format.h"
#include "base/text.h"
#include "port_name.h"

/* Such as "mlx5_0/1" and "mlx5_0/1 lid 5 port 3". */
const char *port_name(const struct port *port)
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

/* The same, with what the node calls itself, or else its GUID. */
const char *port_title(const struct port *port)
{
	char text[TEXT_SIZE];

	if (port->description[0])
		return format("%s \"%s\"", port_name(port), as_printable(port->description, text));
	return port->guid ? format("%s 0x%016llx", port_name(port), port->guid) : port_name(port);
}
