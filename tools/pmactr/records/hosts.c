// SPDX-License-Identifier: GPL-2.0
/* Which ports belong to which host. By convention, an adapter is called "HOST DEVICE". */
#include "hosts.h"

#define SHOWN_NAMES	16UL

int compare_hosts(const void *first, const void *second)
{
	return strverscmp(first, second);
}

static int by_name(const void *first, const void *second)
{
	return compare_hosts(*(const char **)first, *(const char **)second);
}

/* This leaves each name once. */
void sort_names(struct names *names)
{
	sort(names, by_name);
	unique(names, by_name, NULL, NULL);
}

char *names_text(const struct names *names)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < MIN(names->count, SHOWN_NAMES); i++) {
		g_autofree char *name = printable(names->at[i]);

		g_string_append_printf(text, "%s%s", i ? "," : "", name);
	}
	if (names->count > SHOWN_NAMES)
		g_string_append_printf(text, " and %zu more", names->count - SHOWN_NAMES);
	return g_string_free(text, false);
}

/*
 * Returns the same pointer for all adapters of one host. A name of more than two words is that
 * of a model, which many hosts share, and gives NULL.
 */
const char *host_of_adapter(const struct port_id *adapter)
{
	g_autofree char *name = g_strstrip(g_strdup(node_name(adapter)));
	char *blank = strchr(name, ' ');

	if (!*name || blank != strrchr(name, ' '))
		return NULL;
	if (blank)
		*blank = '\0';
	return g_intern_string(name);
}

/* The first word of a node's name counts, with or without its domain. */
static struct host *find_by_name(const struct host_list *list, const char *name)
{
	char word[DESCRIPTION_SIZE + 1];
	struct host *host;

	g_strlcpy(word, name, sizeof(word));
	*strchrnul(word, ' ') = '\0';
	host = search_first(&list->hosts, word, compare_hosts);
	if (host || !strchr(word, '.'))
		return host;

	*strchr(word, '.') = '\0';
	return search_first(&list->hosts, word, compare_hosts);
}

static struct host *find_host(const struct host_list *list, __u64 guid, const char *description)
{
	const char *mapped = mapped_name(guid);

	return (mapped ? find_by_name(list, mapped) : NULL) ?: find_by_name(list, description);
}

void find_host_cables(struct host_list *list, const struct cables *cables)
{
	struct host *host;

	list->plugs.count = 0;
	for_each(cable, cables) {
		host = find_host(list, cable->far.guid, cable->far_description);
		if (host) {
			*append(&list->plugs) = (struct host_plug){ cable->near, host };
			*append(&list->plugs) = (struct host_plug){ cable->far, host };
		}
	}
	sort(&list->plugs, compare_plugs);
}

static bool note_match(struct host *host, bool is_its_own)
{
	if (host) {
		host->matched = true;
		host->counted |= is_its_own;
	}
	return host;
}

/* Is the port at either end of a cable of one of these hosts? That host has then matched. */
bool match_hosts(struct host_list *list, const struct port_id *port)
{
	const struct plug key = port_key(port);
	const struct host_plug *end = search_first(&list->plugs, &key, compare_plugs);
	bool found = false;

	for (; end && end < list->plugs.at + list->plugs.count && !compare_plugs(end, &key); end++)
		found |= note_match(end->host, false);
	if (port->remote)
		found |= note_match(find_host(list, port->guid, port->description), true);
	if (!port->remote || port->peer)
		found |= note_match(find_by_name(list, g_get_host_name()), true);
	return found;
}

/* Of the hosts with no counted adapter, name those that have @matched, or those that have not. */
static char *name_hosts(const struct host_list *list, const char *before, bool matched)
{
	GString *text;

	if (!list)
		return NULL;

	text = g_string_new(NULL);
	for_each(host, &list->hosts)
		if (host->matched == matched && !host->counted)
			g_string_append_printf(text, "%s%s", text->len ? "," : before, host->name);
	return g_string_free(text, !text->len);
}

/* Returns a problem that names each host which has not matched, or NULL. So does no list. */
char *unmatched_hosts(const struct host_list *list)
{
	return name_hosts(list, "no counted cable leads to ", false);
}

/* The same for the hosts of whose cables only the switch's end is counted. */
char *uncounted_hosts(const struct host_list *list)
{
	return name_hosts(list, "no adapter is watched of ", true);
}
