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
	g_autofree char *copy = g_strdup(text);
	char *rest = copy, *name;
	size_t i;

	while ((name = strsep(&rest, ","))) {
		for (i = 0; i < PMACTR_GROUPS && strcmp(name, group_names[i]);)
			i++;
		if (i == PMACTR_GROUPS)
			return g_strdup_printf("unexpected '%.200s'; expected %s", text,
					       "details, fec or details,fec");
		*groups |= 1U << i;
	}
	return NULL;
}

/* Returns false if the next word is no option of a watch. */
bool take_watch_option(char ***at, struct watch *watch, char **problem)
{
	if (take(at, "interval"))
		*problem = parse_seconds("interval", value(at), &watch->interval_ms);
	else if (take(at, "with"))
		*problem = parse_groups(value(at), &watch->groups);
	else if (take(at, "sl"))
		*problem = parse_number("sl", value(at), 0, PMACTR_MAX_SL, (__u32 *)&watch->sl);
	else if (take(at, "clear"))
		watch->clear_all = true;
	else
		return false;
	return true;
}

/* TARGET NODE [OPTION...], up to a NULL. */
char *parse_watch(char **word, struct watch *watch)
{
	char *problem = NULL;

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
	while (!problem && *word) {
		if (!is_peer(watch) && take(&word, "ports"))
			problem = parse_port_set(value(&word), &watch->ports);
		else if (!take_watch_option(&word, watch, &problem))
			problem = g_strdup_printf("unexpected '%.200s'; expected %s%s", *word,
						  is_peer(watch) ? "" : "ports, ",
						  "clear, interval, sl or with");
	}

	if (watch->clear_all)
		watch->clear_ports = watch->ports;
	watch->all = !has_ports(&watch->ports);
	watch->clear_all &= watch->all;
	return problem;
}
