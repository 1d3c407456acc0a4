/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_RECABLING_H
#define PMACTR_JUDGE_RECABLING_H

#include "judge.h"

enum change_kind {
	CHANGE_MISSING,
	CHANGE_SWAPPED,		/* two rails of one host */
	CHANGE_MOVED,
	CHANGE_NEW,
	CHANGE_UNCHECKED,	/* the link has been down since it was discovered */
};

/* What has become of the cable at one port. Those of the ports that do not apply are zeros. */
struct change {
	struct port_id port;	/* with no number, it is a whole switch */
	enum change_kind kind;
	struct port_id was;	/* its far end in the reference */
	struct port_id now;
	struct port_id rail;	/* the port that it has traded places with */
	size_t nr_cables;
};

DEFINE_ARRAY_TYPE(changes, struct change);

struct changes compare_cabling(const struct cables *reference, const struct cables *cables);
void add_unchecked(struct changes *changes, const struct ends *ends);

#endif
