// SPDX-License-Identifier: GPL-2.0
/* [DEV[/PORT]] [local | peer | lid L | guid G | name GLOB] [ports A-B,C] */
#include "base/format.h"
#include "parse.h"
#include "selection.h"
#include "words.h"

#define SELECT_SYNTAX	"[DEV[/PORT]] [local | peer | lid L | guid G | name GLOB] [ports A-B,C]"

/*
 * Take a word that the command has no other use for, with its value. Only the
 * first word can be a device. Exits with the command's syntax on a mistake.
 */
void take_selection(char ***at, bool first, struct selection *selection, const char *syntax)
{
	bool has_node = names_node(selection);

	selection->syntax = syntax;
	if (take(at, "ports"))
		usage_if(parse_port_set(value(at), &selection->ports));
	else if (!has_node && take(at, "local"))
		selection->local = true;
	else if (!has_node && take(at, "peer"))
		selection->peer = true;
	else if (!has_node && take(at, "lid"))
		usage_if(parse_number("LID", value(at), 1, PMACTR_MAX_LID, &selection->lid));
	else if (!has_node && take(at, "guid"))
		usage_if(parse_guid(value(at), &selection->guid));
	else if (!has_node && take(at, "name"))
		selection->name = value(at);
	else if (first)
		usage_if(parse_target(value(at), &selection->target));
	else
		unexpected(**at, format("%s, where SELECT is " SELECT_SYNTAX, syntax));

	if (selection->name && !*selection->name)
		usage_if("expected a name after 'name', such as 'leaf*'");
}
