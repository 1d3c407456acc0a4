// SPDX-License-Identifier: GPL-2.0
/* [DEV[/PORT]] [local | peer | lid L | guid G | name GLOB | hosts LIST] [ports A-B,C] */
#include "select.h"

/* Take a word that is not one of the command's own, with its value. Only the first is a device. */
char *take_selection(char ***at, bool first, struct selection *selection)
{
	bool has_node = names_node(selection);

	selection->syntax = command_syntax;
	if (!strstr(command_syntax, "since") && take(at, "since"))
		return g_strdup_printf("unexpected 'since'; " TRY_LINKS, **at ?: "10m");
	if (take(at, "ports"))
		return parse_port_set(value(at), &selection->ports);
	if (!has_node && take(at, "lid"))
		return parse_number("LID", value(at), 1, PMACTR_MAX_LID, &selection->lid);
	if (!has_node && take(at, "guid"))
		return parse_guid(value(at), &selection->guid);
	if (!has_node && take(at, "hosts"))
		return parse_host_list(value(at), &selection->hosts);

	if (!has_node && take(at, "local"))
		selection->local = true;
	else if (!has_node && take(at, "peer"))
		selection->peer = true;
	else if (!has_node && take(at, "name"))
		selection->name = value(at);
	else
		return first ? parse_target(value(at), &selection->target) : unexpected(**at);

	if (selection->name && !*selection->name)
		return g_strdup("expected a name after 'name', such as 'leaf*'");
	return NULL;
}
