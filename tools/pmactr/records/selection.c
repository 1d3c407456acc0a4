// SPDX-License-Identifier: GPL-2.0
/* Some of the ports. */
#include <fnmatch.h>

#include "selection.h"

bool names_node(const struct selection *selection)
{
	return selection->local || selection->peer || selection->lid || selection->guid ||
	       selection->name || selection->hosts;
}

/* It selects all of the host's own ports. */
bool is_whole_host(const struct selection *selection)
{
	return !selection->target.device[0] && !has_ports(&selection->ports) &&
	       (selection->local || !names_node(selection));
}

/* Some firmware pads a description with blanks, which nobody can see or would type. */
static bool has_name(const struct port_id *port, const char *glob)
{
	const char *mapped = mapped_name(port->guid);
	char trimmed[sizeof(port->description)];

	if (!fnmatch(glob, port->description, 0) || (mapped && !fnmatch(glob, mapped, 0)))
		return true;

	strcpy(trimmed, port->description);
	return !fnmatch(glob, g_strchomp(trimmed), 0);
}

static bool selects_node(const struct selection *selection, const struct port_id *port)
{
	if (selection->hosts)
		return match_hosts(selection->hosts, port);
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
