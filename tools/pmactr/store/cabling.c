// SPDX-License-Identifier: GPL-2.0
/* The cables that "pmactr discover" has found. */
#include "store.h"

#define CABLING	"cabling"

static bool read_cable(char *row, void *cables)
{
	struct cable *cable = append((struct cables *)cables);

	cable->near.guid = number_field(&row);
	cable->near.port = number_field(&row);
	cable->far.guid = number_field(&row);
	cable->far.port = number_field(&row);
	cable->missing = number_field(&row);
	cable->far_lanes = number_field(&row);
	cable->far_lane_mbps = number_field(&row);
	return text_field(&row, cable->far_description, sizeof(cable->far_description));
}

static void write_cables(GString *text, const void *cables)
{
	const struct cable *cable;

	for_each(cable, (const struct cables *)cables) {
		g_autofree char *description = printable(cable->far_description);

		g_string_append_printf(text, "%#llx\t%d\t%#llx\t%d\t%d\t%u\t%u\t%s\n",
				       cable->near.guid, cable->near.port, cable->far.guid,
				       cable->far.port, cable->missing, cable->far_lanes,
				       cable->far_lane_mbps, description);
	}
}

/* Load one's own, or else root's, in the order of compare_plugs(). A problem leaves none. */
char *load_cabling(struct cables *cables)
{
	char *problem = load_file(find_owner(CABLING), CABLING, CABLING, read_cable, cables);

	if (problem)
		cables->count = 0;
	return problem;
}

/*
 * What was known before stays, unless one of its ports now has another cable. It may
 * be of another fabric, or have just failed, and then its far end is worth knowing.
 */
char *remember_cabling(const struct fabric *fabric)
{
	g_autofree struct cables cables = {};
	g_autofree struct cables old = {};
	struct cable *cable;
	char *problem;

	problem = lock_store() ?: load_file(OWNER_SELF, CABLING, CABLING, read_cable, &old);
	if (problem)
		return problem;

	for_each(cable, &old) {
		if (search_first(&fabric->cables, &cable->near, compare_plugs) ||
		    search_first(&fabric->cables, &cable->far, compare_plugs))
			continue;
		if (search_first(&fabric->nodes, &cable->near.guid, compare_guids) ||
		    search_first(&fabric->nodes, &cable->far.guid, compare_guids))
			cable->missing = true;
		*append(&cables) = *cable;
	}
	for_each(cable, &fabric->cables)
		append(&cables)[0] = *cable;

	sort(&cables, compare_plugs);
	return save_file(CABLING, CABLING, write_cables, &cables);
}
