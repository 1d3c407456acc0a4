// SPDX-License-Identifier: GPL-2.0
/* The cables that "pmactr discover" has found and, while those differ, the accepted ones. */
#include <sys/stat.h>

#include "store.h"

#define CABLING		"cabling"
#define ACCEPTED	"accepted-cabling"

/* An old file does not say which nodes are switches. Few adapters have more ports than this. */
#define ADAPTER_PORTS	2

/* A row that has no time was found with the row before it. */
static bool read_cable(char *row, void *data)
{
	struct cables *cables = data;
	struct cable *cable = append(cables);

	cable->near.guid = number_field(&row);
	cable->near.port = number_field(&row);
	cable->far.guid = number_field(&row);
	cable->far.port = number_field(&row);
	cable->missing = number_field(&row);
	cable->far_lanes = number_field(&row);
	cable->far_lane_mbps = number_field(&row);
	if (!text_field(&row, cable->far_description, sizeof(cable->far_description)))
		return false;

	note_node(cable->far.guid, cable->far_description);
	cable->near_kind = number_field(&row);
	cable->far_kind = number_field(&row);
	if (!row && cables->count > 1)
		cable->found = cable[-1].found;
	if (row) {
		cable->found.boot = number_field(&row);
		cable->found.uptime_ms = number_field(&row);
		cable->found.wall_ms = number_field(&row);
	}
	return true;
}

static void write_cables(GString *text, const void *cables)
{
	const struct moment *last = NULL;

	for_each(cable, (const struct cables *)cables) {
		g_autofree char *description = printable(cable->far_description);

		g_string_append_printf(text, "%#llx\t%d\t%#llx\t%d\t%d\t%u\t%u\t%s\t%d\t%d",
				       cable->near.guid, cable->near.port, cable->far.guid,
				       cable->far.port, cable->missing, cable->far_lanes,
				       cable->far_lane_mbps, description, cable->near_kind,
				       cable->far_kind);
		if (!last || memcmp(last, &cable->found, sizeof(*last)))
			g_string_append_printf(text, "\t%#llx\t%lld\t%llu", cable->found.boot,
					       cable->found.uptime_ms, cable->found.wall_ms);
		g_string_append_c(text, '\n');
		last = &cable->found;
	}
}

static enum node_kind guess_kind(const struct cables *cables, __u64 guid)
{
	const struct cable *cable = search_first(cables, &guid, compare_guids);

	for (; cable && cable < cables->at + cables->count && cable->near.guid == guid; cable++)
		if (cable->near.port > ADAPTER_PORTS)
			return NODE_SWITCH;
	return NODE_ADAPTER;
}

static char *load(enum owner owner, const char *name, struct cables *cables)
{
	char *problem = load_file(owner, name, CABLING, read_cable, cables);

	if (problem)
		cables->count = 0;
	for_each(cable, cables) {
		cable->near_kind = cable->near_kind ?: guess_kind(cables, cable->near.guid);
		cable->far_kind = cable->far_kind ?: guess_kind(cables, cable->far.guid);
	}
	return problem;
}

static char *load_accepted(enum owner owner, struct cables *cables)
{
	g_autofree char *path = stored_path(owner, ACCEPTED);

	return load(owner, is_absent(path) ? CABLING : ACCEPTED, cables);
}

/* Load one's own, or else root's, in the order of compare_plugs(). A problem leaves none. */
char *load_cabling(struct cables *cables)
{
	return load(find_owner(CABLING), CABLING, cables);
}

/* A number that is another once load_cabling() would give other cables. */
__u64 cabling_stamp(void)
{
	g_autofree char *path = stored_path(find_owner(CABLING), CABLING);
	struct stat file;

	if (!path || stat(path, &file))
		return 0;
	return file.st_mtim.tv_sec * 1000000000ULL + file.st_mtim.tv_nsec + file.st_ino;
}

/* If not, the last discovery is the accepted one. */
bool has_other_accepted_cabling(void)
{
	g_autofree char *path = stored_path(find_owner(CABLING), ACCEPTED);

	return !is_absent(path);
}

char *load_accepted_cabling(struct cables *cables)
{
	return load_accepted(find_owner(CABLING), cables);
}

static void add_switch(GHashTable *switches, const struct plug *plug, enum node_kind kind)
{
	if (kind == NODE_SWITCH)
		g_hash_table_add(switches, (void *)&plug->guid);
}

/*
 * Of the cables that were not found, those are missing that lead to a switch of this fabric.
 * The others are of another fabric, to which an adapter with two ports may belong as well.
 */
static void mark_missing(struct cables *unseen, const struct cables *found)
{
	GHashTable *switches = g_hash_table_new(g_int64_hash, g_int64_equal);
	unsigned int count;

	for_each(cable, found)
		add_switch(switches, &cable->near, cable->near_kind);
	do {
		count = g_hash_table_size(switches);
		for_each(cable, unseen) {
			if (!g_hash_table_contains(switches, &cable->near.guid) &&
			    !g_hash_table_contains(switches, &cable->far.guid))
				continue;
			cable->missing = true;
			add_switch(switches, &cable->near, cable->near_kind);
		}
	} while (count != g_hash_table_size(switches));
	g_hash_table_destroy(switches);
}

static bool shares_a_port(const struct cables *cables, const struct cable *cable)
{
	return search_first(cables, &cable->near, compare_plugs) ||
	       search_first(cables, &cable->far, compare_plugs);
}

static void add_cables(struct cables *cables, const struct cables *more)
{
	for_each(cable, more)
		append(cables)[0] = *cable;
	sort(cables, compare_plugs);
}

static bool are_alike(const struct cables *cables, const struct cables *accepted)
{
	const struct cable *b = accepted->at;

	if (cables->count != accepted->count)
		return false;
	for_each(a, cables) {
		if (a->missing || compare_plugs(a, b) || compare_plugs(&a->far, &b->far))
			return false;
		b++;
	}
	return true;
}

static char *save(const struct cables *cables, const struct cables *accepted)
{
	g_autofree char *path = stored_path(OWNER_SELF, ACCEPTED);
	bool alike = are_alike(cables, accepted);
	char *problem = (alike ? NULL : save_file(ACCEPTED, CABLING, write_cables, accepted)) ?:
			save_file(CABLING, CABLING, write_cables, cables);

	if (!problem && alike && unlink(path) && errno != ENOENT)
		return g_strdup_printf("%s: %m", path);
	return problem;
}

/*
 * What was known before stays, unless one of its ports now has another cable. A fabric's first
 * discovery is accepted. The two lists must be empty, and get what is stored afterwards.
 */
char *remember_cabling(const struct cables *found, struct cables *cables, struct cables *accepted)
{
	g_autofree struct cables old = {};
	bool is_known = false;
	char *problem;

	problem = lock_store() ?: load(OWNER_SELF, CABLING, &old) ?:
		  (old.count ? load_accepted(OWNER_SELF, accepted) : NULL);
	if (problem)
		return problem;

	for_each(cable, &old)
		if (!shares_a_port(found, cable))
			*append(cables) = *cable;
	mark_missing(cables, found);
	add_cables(cables, found);

	for_each(cable, accepted)
		is_known = is_known || shares_a_port(found, cable);
	if (!is_known)
		add_cables(accepted, found);
	return save(cables, accepted);
}

/* This forgets the cables that are missing. The store must have been locked before the loading. */
char *accept_cabling(const struct cables *cables)
{
	g_autofree struct cables present = {};

	for_each(cable, cables)
		if (!cable->missing)
			*append(&present) = *cable;
	return save(&present, &present);
}
