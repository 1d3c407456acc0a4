// SPDX-License-Identifier: GPL-2.0
/* Gives each cable one row, and puts the worst first. */
#include "judge.h"

/* How bad an end is within its level: the greatest count among its worst findings. */
static __u64 weight(const struct end *end)
{
	__u64 most = 0, count;

	for_each(finding, &end->findings) {
		if (finding->level != end->level || end->level == LEVEL_OK)
			break;
		/* A link that is down or slow harms every job that crosses it. */
		if (finding->fault == FAULT_DOWN || finding->fault == FAULT_INACTIVE ||
		    finding->fault == FAULT_MISSING || finding->fault == FAULT_AWAY)
			return ~0ULL;
		count = finding->fault == FAULT_DEGRADED ? ~0ULL - 1 :
			finding->fault == FAULT_RISE && finding->recent ? finding->recent :
									  finding->count;
		most = count > most ? count : most;
	}
	return most;
}

static int by_severity(const void *first, const void *second)
{
	const struct end *a = *(const struct end **)first, *b = *(const struct end **)second;

	return (int)b->level - (int)a->level ?: compare_u64(weight(b), weight(a)) ?:
	       (a > b) - (a < b);
}

/* Only cables of the level @least or worse get a row. */
struct rows rank_cables(const struct ends *ends, enum level least)
{
	struct rows rows = {};

	for_each(end, ends)
		if (end->level >= least && (!end->far || by_severity(&end, &end->far) < 0))
			*append(&rows) = end;
	sort(&rows, by_severity);
	return rows;
}

/* Both ends see the same state of their link, which is worth saying once. */
bool repeats_far_end(const struct end *end, const struct finding *finding)
{
	return find_in(other, &end->far->findings,
		       finding->fault >= FAULT_DEGRADED && finding->fault <= FAULT_INACTIVE &&
		       other->fault == finding->fault && other->ended == finding->ended);
}
