// SPDX-License-Identifier: GPL-2.0
/* Some of the ports. */
#include <fnmatch.h>
#include <string.h>

#include "selection.h"

static bool selects_node(const struct selection *selection, const struct port *port)
{
	if (!port->remote)
		return !selection->peer && !selection->lid && !selection->guid && !selection->name;

	return !selection->local && (!selection->peer || port->peer) &&
	       (!selection->lid || selection->lid == port->lid) &&
	       (!selection->guid || selection->guid == port->guid) &&
	       (!selection->name || !fnmatch(selection->name, port->description, 0));
}

/* A remote node that has no port number stands for all its ports. */
bool selects(const struct selection *selection, const struct port *port)
{
	const struct target *target = &selection->target;
	int number = port->remote ? port->remote_port : port->local.port;

	return (!target->device[0] || !strcmp(target->device, port->local.device)) &&
	       (target->port == NONE || target->port == port->local.port) &&
	       (number == NONE || !has_ports(&selection->ports) ||
		has_port(&selection->ports, number)) && selects_node(selection, port);
}
