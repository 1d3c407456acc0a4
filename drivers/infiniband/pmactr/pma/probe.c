// SPDX-License-Identifier: GPL-2.0
/* Learning what a PMA has, from its ClassPortInfo. No locks, I/O or clock. */
#include "pma/probe.h"
#include "pma/quirks.h"

/**
 * pmactr_agree() - take the capability mask of one more reply
 * @agreement: all zeros before the first reply, and again once there is a result
 * @mask: the mask
 *
 * One false mask would have junk counted, or the wrong counters cleared, for good.
 * So a mask is believed only when two replies in a row agree.
 *
 * Return: 0 if @mask is believed, PMACTR_MORE to ask again, or -EBADMSG.
 */
int pmactr_agree(struct pmactr_agreement *agreement, u64 mask)
{
	bool agreed = agreement->replies && mask == agreement->mask;

	agreement->mask = mask;
	if (!agreed && ++agreement->replies < PMACTR_MAX_DOUBTS)
		return PMACTR_MORE;

	agreement->replies = 0;
	return agreed ? 0 : -EBADMSG;
}

/* Work out what a PMA has, from the masks that its ClassPortInfo gave. */
void pmactr_probe_done(struct pmactr_pma *pma, u64 caps, bool ethernet)
{
	const struct pmactr_group *standard = &pmactr_groups[PMACTR_STANDARD];
	const struct pmactr_quirk *quirk = pmactr_quirk(pma->driver, caps);
	unsigned long absent = quirk->fake;

	/*
	 * A PMA's errors and waiting are those of an InfiniBand link. On Ethernet their zeros
	 * would pass for a clean cable, so only traffic is taken, and what the driver counts.
	 */
	if (ethernet)
		absent |= ~(pmactr_of_kind(standard, PMACTR_KIND_TRAFFIC) | quirk->ethernet_errors);

	pma->caps = caps;
	pma->probed = true;
	pma->clears = !quirk->no_clear;
	pma->plan = pmactr_plan(standard, caps | quirk->more_caps, absent);
}
