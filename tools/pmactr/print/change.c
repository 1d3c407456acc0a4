// SPDX-License-Identifier: GPL-2.0
/* A row of "pmactr cabling". */
#include "print.h"

static const char * const kinds[] = {
	[CHANGE_MISSING] = "missing", [CHANGE_SWAPPED] = "swapped", [CHANGE_MOVED] = "moved",
	[CHANGE_NEW] = "new", [CHANGE_UNCHECKED] = "unchecked",
};

static void print_text(const struct change *change)
{
	g_autofree char *cables = plural_text(change->nr_cables, "cable");
	g_autofree char *kind = g_ascii_strup(kinds[change->kind], -1);
	g_autofree char *port = end_name(&change->port);
	g_autofree char *rail = end_name(&change->rail);
	g_autofree char *was = end_name(&change->was);
	g_autofree char *now = end_name(&change->now);

	printf("%-9s %s", kind, port);
	if (change->kind == CHANGE_SWAPPED)
		printf(" and %s, %s: the first belongs at %s, the second at %s\n", rail,
		       "two rails of one host", was, now);
	else if (change->kind == CHANGE_MOVED)
		printf(": from %s to %s\n", was, now);
	else if (change->kind == CHANGE_UNCHECKED)
		printf(" <-> %s: the link has been down since; run pmactr discover\n", was);
	else if (change->was.guid || change->now.guid)
		printf(" <-> %s\n", change->was.guid ? was : now);
	else
		printf(", a switch with %s\n", cables);
}

/* The cabling does not depend on a local port, so the ends are named by their keys alone. */
static void add_plug(struct json_object *object, const char *key, const struct port_id *id)
{
	struct plug plug = port_key(id);
	struct json_object *value = plug.guid ? json_object_new_object() : NULL;

	if (value) {
		add_json(value, "guid", guid_json(plug.guid));
		add_string(value, "name", id->remote ? node_name(id) : id->local.device);
		add_json(value, "port", number_or_null(plug.port));
	}
	add_json(object, key, value);
}

void print_change(const struct change *change, bool json)
{
	struct json_object *object = json ? json_object_new_object() : NULL;

	if (!json) {
		print_text(change);
		return;
	}

	add_string(object, "change", kinds[change->kind]);
	add_plug(object, "end", &change->port);
	add_plug(object, "was", &change->was);
	add_plug(object, "now", &change->now);
	add_plug(object, "swapped_with", &change->rail);
	add_u64(object, "cables", change->nr_cables + (change->kind == CHANGE_SWAPPED));
	end_row(object);
}
