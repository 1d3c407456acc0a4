// SPDX-License-Identifier: GPL-2.0
/* The site's names for its nodes, from the map that the diagnostic tools read. */
#include <ctype.h>

#include "port_id.h"

#define MAP	"/etc/rdma/ib-node-name-map"
#define EXAMPLE	"0x2c90300001234 \"leaf 3\""
#define BLANKS	" \t"

struct entry {
	__u64 guid;
	unsigned int line;
	char *name;
};

static DECLARE_ARRAY(map, struct entry);

/* The quotes around a name are optional. */
static char *read_entry(char *line, unsigned int number, void *data)
{
	char *name;
	__u64 guid = strtoull(line, &name, 0);
	size_t length;

	if (!line[strspn(line, BLANKS)])
		return NULL;
	if (!guid || !isblank((unsigned char)*name))
		return g_strdup("expected a node's GUID and its name, as in: " EXAMPLE);

	name += strspn(name, BLANKS);
	name += *name == '"';
	for (length = strcspn(name, "\""); length && isblank((unsigned char)name[length - 1]); )
		length--;
	if (length)
		*append(&map) = (struct entry){ guid, number, g_strndup(name, length) };
	return NULL;
}

static int by_guid_and_line(const void *first, const void *second)
{
	const struct entry *a = first, *b = second;

	return compare_guids(a, b) ?: compare_u64(a->line, b->line);
}

/* Read the map once. A bad line is named, and costs only itself. */
char *load_node_names(void)
{
	char *problem = NULL, *bad_line = NULL;
	static bool is_read;
	const char *path;

	if (is_read)
		return NULL;

	is_read = true;
	path = getenv("PMACTR_NODE_NAME_MAP");
	if (path || !access(MAP, R_OK))
		problem = read_lines(path ?: MAP, read_entry, NULL, &bad_line);
	complain(bad_line);
	sort(&map, by_guid_and_line);
	return problem;
}

/* Returns NULL if the map has none, or cannot be read. The first line for a GUID wins. */
const char *mapped_name(__u64 guid)
{
	const struct entry *entry;

	if (!guid)
		return NULL;

	complain(load_node_names());
	entry = search_first(&map, &guid, compare_guids);
	return entry ? entry->name : NULL;
}

/* From the map, or else what the node calls itself, which may be nothing. */
const char *node_name(const struct port_id *port)
{
	return mapped_name(port->guid) ?: port->description;
}
