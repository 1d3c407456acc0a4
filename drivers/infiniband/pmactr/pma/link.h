/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_LINK_H
#define PMACTR_PMA_LINK_H

#include <linux/types.h>

/* PortInfo and ib_core use the same numbers for these states. */
#define PMACTR_LINK_DOWN	1
#define PMACTR_LINK_ACTIVE	4

/**
 * struct pmactr_rates - widths and speeds: one of each, or sets of them
 * @lanes: the widths, in which bit N stands for N lanes
 * @speeds: the bits of ib_port_attr's active_speed, from SDR up
 */
struct pmactr_rates {
	u16 lanes;
	u16 speeds;
};

/**
 * struct pmactr_link - a port's link; all zeros for what is not known
 * @state: its logical state
 * @phys_state: its physical state
 * @active: what it runs at, if it is up
 * @best_seen: the highest rate that it has run at
 * @enabled: what this end enables
 * @far_enabled: what the other end enables
 * @placeholder: a rate that the driver also reports when it knows none
 */
struct pmactr_link {
	u8 state;
	u8 phys_state;
	struct pmactr_rates active;
	struct pmactr_rates best_seen;
	struct pmactr_rates enabled;
	struct pmactr_rates far_enabled;
	struct pmactr_rates placeholder;
};

u16 pmactr_link_lanes(u8 widths);
void pmactr_link_update(struct pmactr_link *link, u8 state, u8 phys_state,
			struct pmactr_rates active);
bool pmactr_link_differs(const struct pmactr_link *old, const struct pmactr_link *new);
struct pmactr_rates pmactr_link_best(const struct pmactr_link *link);
bool pmactr_link_is_degraded(const struct pmactr_link *link);

/* Given a set of widths or speeds, each of these uses the highest. */
unsigned int pmactr_lanes(struct pmactr_rates rates);
unsigned int pmactr_lane_mbps(struct pmactr_rates rates);
unsigned int pmactr_mbps(struct pmactr_rates rates);
const char *pmactr_speed_name(struct pmactr_rates rates);

const char *pmactr_link_state_name(const struct pmactr_link *link);
const char *pmactr_phys_state_name(const struct pmactr_link *link);

#endif
