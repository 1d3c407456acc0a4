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

/*
 * A host may know only its own end of a cable, so all hosts name a cable by its adapter's end.
 * Between two switches or two adapters, they take the end with the lower GUID.
 */
static struct plug naming_end(const struct end *end)
{
	bool near_is_adapter, far_is_adapter;
	struct plug near = port_key(&end->id);
	struct port_id id;
	struct plug far;

	if (!name_far_end(end, &id))
		return near;

	if (end->id.peer)
		id = local_id(&end->id);
	far = port_key(&id);
	if (!near.guid || !far.guid)
		return near.guid ? near : far;

	near_is_adapter = !end->id.remote || (end->cable && end->cable->near_kind == NODE_ADAPTER);
	far_is_adapter = !id.remote || (end->cable && end->cable->far_kind == NODE_ADAPTER);
	if (near_is_adapter != far_is_adapter)
		return near_is_adapter ? near : far;
	return compare_plugs(&near, &far) < 0 ? near : far;
}

/* "GUID/PORT" of the cable that a finding is about. Returns NULL for a whole node, or no GUID. */
char *cable_name(const struct end *end, const struct finding *finding)
{
	struct plug plug = naming_end(end);

	/* Several ports fall silent when their node does, or the local link that leads to them. */
	if (finding->fault == FAULT_SILENT && end->nr_silent > 1)
		plug = (struct plug){ end->state == PMACTR_STATE_LINK_DOWN ? end->id.local_guid : 0,
				      end->id.local.port };
	if (!plug.guid || plug.port == NONE)
		return NULL;
	return g_strdup_printf("0x%016llx/%d", plug.guid, plug.port);
}
