// SPDX-License-Identifier: GPL-2.0
/* Learning what a PMA has, from its ClassPortInfo. No locks, I/O or clock. */
#include "pma/probe.h"
#include "pma/quirks.h"

/**
 * pmactr_probe_ask() - ask for ClassPortInfo
 * @query: receives the query
 * @port: the port to name in logs; the attribute is the node's
 *
 * Return: PMACTR_MORE.
 */
int pmactr_probe_ask(struct pmactr_query *query, u8 port)
{
	*query = (struct pmactr_query) {
		IB_MGMT_CLASS_PERF_MGMT, port, PMACTR_ATTR_CLASS_PORT_INFO
	};
	return PMACTR_MORE;
}

/**
 * pmactr_probe_step() - take a reply
 * @pma: one that is not probed
 * @data: a ClassPortInfo attribute
 *
 * False masks would have junk counted, or the wrong counters cleared, for
 * good. So two replies in a row must agree.
 *
 * Return: 0 if the PMA is now probed, PMACTR_MORE to ask again, or -EBADMSG.
 */
int pmactr_probe_step(struct pmactr_pma *pma, const u8 *data)
{
	u64 caps = pmactr_wire_caps(data);

	if (!pma->replies || caps != pma->caps) {
		pma->caps = caps;
		pma->replies = (pma->replies + 1) % PMACTR_MAX_DOUBTS;
		return pma->replies ? PMACTR_MORE : -EBADMSG;
	}

	pma->replies = 0;
	pma->probed = true;
	pma->clears = !pmactr_quirk(pma->driver, caps)->no_clear;
	pma->group = NULL;
	return 0;
}

/**
 * pmactr_probe_plan() - tell where a PMA keeps a group's counters
 * @pma: one that is probed
 * @group: the group
 *
 * Return: the plan.
 */
struct pmactr_plan pmactr_probe_plan(struct pmactr_pma *pma, const struct pmactr_group *group)
{
	if (pma->group != group) {
		const struct pmactr_quirk *quirk = pmactr_quirk(pma->driver, pma->caps);

		pma->plan = pmactr_plan(group, pma->caps | quirk->more_caps,
					group == &pmactr_standard_group ? quirk->fake : 0);
		pma->group = group;
	}
	return pma->plan;
}
