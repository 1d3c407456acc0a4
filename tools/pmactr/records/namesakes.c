// SPDX-License-Identifier: GPL-2.0
/* Finds the names that several nodes have, as unmanaged switches do. */
#include "port_id.h"

struct named {
	__u64 guid;
	char description[DESCRIPTION_SIZE + 1];
};

static GHashTable *nodes;	/* each that this command has heard of, by GUID */
static GHashTable *counts;	/* of those, by name; it is made when it is needed */

void note_node(__u64 guid, const char *description)
{
	static __u64 last_guid;
	struct named *node;

	if (!guid || guid == last_guid || !*description)
		return;

	last_guid = guid;
	nodes = nodes ?: g_hash_table_new(g_int64_hash, g_int64_equal);
	node = g_hash_table_lookup(nodes, &guid);
	if (node && !strcmp(node->description, description))
		return;

	node = node ?: g_new(struct named, 1);
	node->guid = guid;
	g_strlcpy(node->description, description, sizeof(node->description));
	g_hash_table_add(nodes, node);
	g_clear_pointer(&counts, g_hash_table_destroy);
}

static void count_name(void *key, void *value, void *unused)
{
	const struct named *node = key;
	char *name = (char *)(mapped_name(node->guid) ?: node->description);
	size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, name));

	g_hash_table_insert(counts, name, GSIZE_TO_POINTER(count + 1));
}

bool is_shared_name(const char *name)
{
	if (nodes && !counts) {
		counts = g_hash_table_new(g_str_hash, g_str_equal);
		g_hash_table_foreach(nodes, count_name, NULL);
	}
	return counts && GPOINTER_TO_SIZE(g_hash_table_lookup(counts, name)) > 1;
}
