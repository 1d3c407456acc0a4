// SPDX-License-Identifier: GPL-2.0
/* Some of the ports. */
#include <fnmatch.h>

#include "selection.h"

bool names_node(const struct selection *selection)
{
	return selection->local || selection->peer || selection->lid || selection->guid ||
	       selection->name;
}

static bool has_name(const struct port_id *port, const char *glob)
{
	return !fnmatch(glob, port->description, 0) || !fnmatch(glob, node_name(port), 0);
}

static bool selects_node(const struct selection *selection, const struct port_id *port)
{
	if (!port->remote)
		return !selection->peer && !selection->lid && !selection->guid && !selection->name;

	return !selection->local && (port->peer || !(selection->peer || selection->own_cables)) &&
	       (!selection->lid || selection->lid == port->lid) &&
	       (!selection->guid || selection->guid == port->guid) &&
	       (!selection->name || has_name(port, selection->name));
}

/* A remote node that has no port number stands for all its ports. */
bool selects(const struct selection *selection, const struct port_id *port)
{
	const struct target *target = &selection->target;
	int number = port->remote ? port->remote_port : port->local.port;

	return (!target->device[0] || !strcmp(target->device, port->local.device)) &&
	       (target->port == NONE || target->port == port->local.port) &&
	       (number == NONE || !has_ports(&selection->ports) ||
		has_port(&selection->ports, number)) && selects_node(selection, port);
}
