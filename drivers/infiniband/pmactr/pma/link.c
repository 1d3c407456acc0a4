// SPDX-License-Identifier: GPL-2.0
/* Widths and speeds of a link, and whether it runs at its best. No locks, I/O or clock. */
#include <linux/bitops.h>
#include <linux/kernel.h>

#include "pma/link.h"

/* The index is fls() of a set of speeds. The rate of one lane is the one that sysfs shows. */
static const struct {
	const char *name;
	unsigned int mbps;
} pmactr_speeds[] = {
	{ "unknown" }, { "SDR", 2500 }, { "DDR", 5000 }, { "QDR", 10000 }, { "FDR10", 10000 },
	{ "FDR", 14000 }, { "EDR", 25000 }, { "HDR", 50000 }, { "NDR", 100000 }, { "XDR", 200000 },
};

static unsigned int pmactr_speed(struct pmactr_rates rates)
{
	return fls(rates.speeds) < ARRAY_SIZE(pmactr_speeds) ? fls(rates.speeds) : 0;
}

unsigned int pmactr_lanes(struct pmactr_rates rates)
{
	return fls(rates.lanes >> 1);
}

unsigned int pmactr_lane_mbps(struct pmactr_rates rates)
{
	return pmactr_speeds[pmactr_speed(rates)].mbps;
}

unsigned int pmactr_mbps(struct pmactr_rates rates)
{
	return pmactr_lanes(rates) * pmactr_lane_mbps(rates);
}

const char *pmactr_speed_name(struct pmactr_rates rates)
{
	return pmactr_speeds[pmactr_speed(rates)].name;
}

const char *pmactr_link_state_name(const struct pmactr_link *link)
{
	static const char * const names[] = { "unknown", "down", "init", "armed", "active" };

	return names[link->state];
}

const char *pmactr_phys_state_name(const struct pmactr_link *link)
{
	static const char * const names[] = {
		"unknown", "sleep", "polling", "disabled", "training", "link_up", "error_recovery",
		"phy_test",
	};

	return names[link->phys_state < ARRAY_SIZE(names) ? link->phys_state : 0];
}

/* Convert PortInfo's widths to a set of lanes. Its bit for 2X comes after that for 12X. */
u16 pmactr_link_lanes(u8 widths)
{
	static const u8 lanes[] = { 1, 4, 8, 12, 2 };
	unsigned int bit;
	u16 set = 0;

	for (bit = 0; bit < ARRAY_SIZE(lanes); bit++)
		if (widths & BIT(bit))
			set |= BIT(lanes[bit]);
	return set;
}

static bool pmactr_same_rates(struct pmactr_rates a, struct pmactr_rates b)
{
	return a.lanes == b.lanes && a.speeds == b.speeds;
}

/* Take what a port says about its link. The rate of a link that is down is meaningless. */
void pmactr_link_update(struct pmactr_link *link, u8 state, u8 phys_state,
			struct pmactr_rates active)
{
	link->state = min_t(u8, state, PMACTR_LINK_ACTIVE);
	link->phys_state = phys_state;
	link->active = state > PMACTR_LINK_DOWN ? active : (struct pmactr_rates){};
	if (pmactr_mbps(link->active) > pmactr_mbps(link->best_seen) &&
	    !pmactr_same_rates(link->active, link->placeholder))
		link->best_seen = link->active;
}

/* Tell whether a change is worth logging. The first reading is not, nor a step of training. */
bool pmactr_link_differs(const struct pmactr_link *old, const struct pmactr_link *new)
{
	return old->state && new->state &&
	       (old->state != new->state || !pmactr_same_rates(old->active, new->active));
}

/**
 * pmactr_link_best() - tell what a link should run at
 * @link: the link
 *
 * Return: the best rate that both ends enable, if both are known. Otherwise the best
 * rate that the link has run at, but no more than a known end enables now.
 */
struct pmactr_rates pmactr_link_best(const struct pmactr_link *link)
{
	struct pmactr_rates near = link->enabled, far = link->far_enabled;
	struct pmactr_rates known = pmactr_mbps(near) ? near : far;

	if (pmactr_mbps(near) && pmactr_mbps(far))
		return (struct pmactr_rates){ near.lanes & far.lanes, near.speeds & far.speeds };
	if (!pmactr_mbps(known))
		return link->best_seen;
	return (struct pmactr_rates){ min(link->best_seen.lanes, known.lanes),
				      min(link->best_seen.speeds, known.speeds) };
}

bool pmactr_link_is_degraded(const struct pmactr_link *link)
{
	return pmactr_mbps(link->active) &&
	       pmactr_mbps(link->active) < pmactr_mbps(pmactr_link_best(link));
}
