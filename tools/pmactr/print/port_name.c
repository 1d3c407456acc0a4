// SPDX-License-Identifier: GPL-2.0
/* What people call a port. */
#include "print.h"

/* Such as "mlx5_0/1" and "mlx5_0/1 lid 5 port 3". */
char *port_name(const struct port_id *port)
{
	g_autofree char *summed = port->is_sum ? port_set_text(&port->summed) : NULL;
	g_autofree char *local = target_text(&port->local);
	GString *name = g_string_new(local);

	if (port->peer)
		g_string_append(name, " peer");
	if (port->lid)
		g_string_append_printf(name, " lid %u", port->lid);
	if (port->remote_port != NONE)
		g_string_append_printf(name, " port %d", port->remote_port);
	if (summed && *summed)
		g_string_append_printf(name, " sum of ports %s", summed);
	return g_string_free(name, false);
}

/* The node's name in quotes, or else its GUID, or else NULL. */
static char *node_text(const struct port_id *port)
{
	g_autofree char *name = printable(port->is_host ? host_of_adapter(port) : node_name(port));

	if (*name)
		return g_strdup_printf("\"%s\"", name);
	return port->guid ? g_strdup_printf("0x%016llx", port->guid) : NULL;
}

/* The port's name, followed by that of its node. */
char *port_title(const struct port_id *port)
{
	g_autofree char *name = port_name(port);
	g_autofree char *node = node_text(port);

	return g_strjoin(" ", name, node, NULL);
}

/* As on the label of a cable: "mlx5_0/1", or a node and its port. Namesakes get their GUID. */
char *end_name(const struct port_id *port)
{
	g_autofree char *node = node_text(port);
	GString *name;

	if (!port->remote && !port->local.device[0])
		return g_strdup("this host");
	if (!port->remote)
		return target_text(&port->local);
	if (!node)
		return port_name(port);

	name = g_string_new(node);
	if (is_shared_name(node_name(port)))
		g_string_append_printf(name, " 0x%016llx", port->guid);
	if (port->remote_port != NONE)
		g_string_append_printf(name, " port %d", port->remote_port);
	return g_string_free(name, false);
}

/* Returns NULL if the far end is unknown. */
char *far_end_name(const struct end *end)
{
	g_autofree char *name = NULL;
	struct port_id far;

	if (!name_far_end(end, &far))
		return NULL;

	name = end_name(&far);
	return g_strconcat(is_far_end_unchecked(end) ? "formerly " : "", name, NULL);
}
