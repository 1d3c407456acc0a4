// SPDX-License-Identifier: GPL-2.0
/* The cables that "pmactr discover" has found. */
#include <stdlib.h>

#include "base/array.h"
#include "base/text.h"
#include "cabling.h"
#include "file.h"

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

static void write_cables(FILE *file, const void *cables)
{
	const struct cable *cable;
	char text[TEXT_SIZE];

	for_each(cable, (const struct cables *)cables)
		fprintf(file, "%#llx\t%d\t%#llx\t%d\t%d\t%u\t%u\t%s\n", cable->near.guid,
			cable->near.port, cable->far.guid, cable->far.port, cable->missing,
			cable->far_lanes, cable->far_lane_mbps,
			as_printable(cable->far_description, text));
}

/* One's own, or else root's, in the order of compare_plugs(). */
struct cables load_cabling(void)
{
	struct cables cables = {};
	enum owner owner;

	for (owner = 0; owner < OWNERS; owner++)
		if (load_file(stored_path(owner, CABLING), CABLING, read_cable, &cables))
			break;
	return cables;
}

/*
 * What was known before stays, unless one of its ports now has another cable. It may
 * be of another fabric, or have just failed, and then its far end is worth knowing.
 */
void remember_cabling(const struct fabric *fabric)
{
	struct cables old = {}, cables = {};
	struct cable *cable;

	lock_store();
	load_file(stored_path(OWNER_SELF, CABLING), CABLING, read_cable, &old);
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
	save_file(CABLING, CABLING, write_cables, &cables);
	free(cables.at);
	free(old.at);
}
