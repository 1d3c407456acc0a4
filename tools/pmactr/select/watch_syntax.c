// SPDX-License-Identifier: GPL-2.0
/* The words of a watch, on the command line and in a file. */
#include "records/schema.h"
#include "select.h"

static char *parse_node(char ***at, struct watch *watch)
{
	char *problem = NULL;

	if (take(at, "peer"))
		return NULL;
	if (take(at, "guid"))
		problem = parse_guid(value(at), &watch->guid);
	if (!problem && take(at, "lid"))
		problem = parse_number("LID", value(at), 1, PMACTR_MAX_LID, &watch->lid);
	if (!problem && is_peer(watch))
		problem = g_strdup("expected 'peer', 'lid LID' or 'guid GUID' after the port");
	return problem;
}

/* GROUP[,GROUP] */
static char *parse_groups(const char *text, unsigned int *groups)
{
	const char *name = text;
	size_t length, i;

	do {
		length = strcspn(name, ",");
		for (i = 0; i < PMACTR_GROUPS; i++)
			if (strlen(group_names[i]) == length &&
			    !strncmp(name, group_names[i], length))
				break;
		if (i == PMACTR_GROUPS)
			return g_strdup_printf("unexpected '%.200s'; expected %s", text,
					       "details, fec or details,fec");
		*groups |= 1U << i;
		name += length;
	} while (*name++);
	return NULL;
}

static char *parse_option(char ***at, struct watch *watch, bool *clear)
{
	if (take(at, "interval"))
		return parse_seconds("interval", value(at), &watch->interval_ms);
	if (take(at, "with"))
		return parse_groups(value(at), &watch->groups);
	if (take(at, "sl"))
		return parse_number("sl", value(at), 0, PMACTR_MAX_SL, (unsigned int *)&watch->sl);
	if (!is_peer(watch) && take(at, "ports"))
		return parse_port_set(value(at), &watch->ports);
	if (!take(at, "clear"))
		return g_strdup_printf("unexpected '%.200s'; expected %s%s", **at,
				       is_peer(watch) ? "" : "ports, ",
				       "clear, interval, sl or with");

	*clear = true;
	return NULL;
}

/* TARGET NODE [OPTION...], up to a NULL. */
char *parse_watch(char **word, struct watch *watch)
{
	char *problem = NULL;
	bool clear = false;

	*watch = (struct watch){ .target.port = NONE, .sl = NONE };
	if (!*word)
		return g_strdup("expected DEV/PORT");
	if (!take(&word, "all"))
		problem = parse_target(*word++, &watch->target);

	problem = problem ?: parse_node(&word, watch);
	if (!problem && watch->target.port == NONE && !is_peer(watch))
		problem = g_strdup_printf("expected DEV/PORT, such as %s/1; %s",
					  watch->target.device[0] ? watch->target.device : "mlx5_0",
					  "only 'peer' takes more ports");
	while (!problem && *word)
		problem = parse_option(&word, watch, &clear);

	watch->all = !has_ports(&watch->ports);
	watch->clear_all = clear && watch->all;
	if (clear)
		watch->clear_ports = watch->ports;
	return problem;
}
