// SPDX-License-Identifier: GPL-2.0
/* The words of a watch, on the command line and in a file. */
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "parse.h"
#include "records/schema.h"
#include "watch_syntax.h"
#include "words.h"

static const char *parse_node(char ***at, struct watch *watch)
{
	const char *problem = NULL;

	if (take(at, "peer"))
		return NULL;
	if (take(at, "guid"))
		problem = parse_guid(value(at), &watch->guid);
	if (!problem && take(at, "lid"))
		problem = parse_number("LID", value(at), 1, PMACTR_MAX_LID, &watch->lid);
	if (!problem && is_peer(watch))
		problem = "expected 'peer', 'lid LID' or 'guid GUID' after the port";
	return problem;
}

/* GROUP[,GROUP] */
static const char *parse_groups(const char *text, unsigned int *groups)
{
	char printable[TEXT_SIZE];
	const char *name = text;
	size_t length, i;

	do {
		length = strcspn(name, ",");
		for (i = 0; i < PMACTR_GROUPS; i++)
			if (strlen(group_names[i]) == length &&
			    !strncmp(name, group_names[i], length))
				break;
		if (i == PMACTR_GROUPS)
			return format("unexpected '%s'; expected details, fec or details,fec",
				      as_printable(text, printable));
		*groups |= 1U << i;
		name += length;
	} while (*name++);
	return NULL;
}

static const char *parse_option(char ***at, struct watch *watch, bool *clear)
{
	char printable[TEXT_SIZE];

	if (take(at, "interval"))
		return parse_seconds("interval", value(at), &watch->interval_ms);
	if (take(at, "with"))
		return parse_groups(value(at), &watch->groups);
	if (take(at, "sl"))
		return parse_number("sl", value(at), 0, PMACTR_MAX_SL, (unsigned int *)&watch->sl);
	if (!is_peer(watch) && take(at, "ports"))
		return parse_port_set(value(at), &watch->ports);
	if (!take(at, "clear"))
		return format("unexpected '%s'; expected %sclear, interval, sl or with",
			      as_printable(**at, printable), is_peer(watch) ? "" : "ports, ");

	*clear = true;
	return NULL;
}

/* TARGET NODE [OPTION...], up to a NULL. Returns NULL, or what is wrong. */
const char *parse_watch(char **word, struct watch *watch)
{
	const char *problem = NULL;
	bool clear = false;

	*watch = (struct watch){ .target.port = NONE, .sl = NONE };
	if (!*word)
		return "expected DEV/PORT";
	if (!take(&word, "all"))
		problem = parse_target(*word++, &watch->target);

	problem = problem ?: parse_node(&word, watch);
	if (!problem && watch->target.port == NONE && !is_peer(watch))
		problem = format("expected DEV/PORT, such as %s/1; only 'peer' takes more ports",
				 watch->target.device[0] ? target_text(&watch->target) : "mlx5_0");
	while (!problem && *word)
		problem = parse_option(&word, watch, &clear);

	watch->all = !has_ports(&watch->ports);
	watch->clear_all = clear && watch->all;
	if (clear)
		watch->clear_ports = watch->ports;
	return problem;
}
