/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_LINK_H
#define PMACTR_PMA_LINK_H

#include <linux/types.h>

/* PortInfo and ib_core use the same numbers for these states. */
#define PMACTR_LINK_DOWN	1
#define PMACTR_LINK_ACTIVE	4

/* Widths and speeds: one of each, or sets of them. */
struct pmactr_rates {
	u16 lanes;	/* the widths, in which bit N stands for N lanes */
	u16 speeds;	/* the bits of ib_port_attr's active_speed, from SDR up */
};

/* A port's link; all zeros for what is not known. */
struct pmactr_link {
	u8 state;				/* its logical state */
	u8 phys_state;				/* its physical state */
	struct pmactr_rates active;		/* what it runs at, if it is up */
	struct pmactr_rates best_seen;		/* the highest rate that it has run at */
	struct pmactr_rates enabled;		/* what this end enables */
	struct pmactr_rates far_enabled;	/* what the other end enables */
	struct pmactr_rates placeholder;	/* the driver's rate when it knows none */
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
