// SPDX-License-Identifier: GPL-2.0
/* The one table that describes every counter. */
#include "pma/counters.h"

#define ADDITIONAL	PMACTR_CAP_ADDITIONAL
#define TRAFFIC		(PMACTR_CAP_EXTENDED | PMACTR_CAP_NO_IETF)
#define IETF		PMACTR_CAP_EXTENDED

const struct pmactr_counter pmactr_counters[PMACTR_COUNTERS] = {
	/*                                    byte shift width clear wide */
	{ "symbol_error",                     4,   0,    16,   0,    72,  ADDITIONAL },
	{ "link_error_recovery",              6,   0,    8,    1,    80,  ADDITIONAL },
	{ "link_downed",                      7,   0,    8,    2,    88,  ADDITIONAL },
	{ "port_rcv_errors",                  8,   0,    16,   3,    96,  ADDITIONAL },
	{ "port_rcv_remote_physical_errors",  10,  0,    16,   4,    104, ADDITIONAL },
	{ "port_rcv_switch_relay_errors",     12,  0,    16,   5,    112, ADDITIONAL },
	{ "port_xmit_discards",               14,  0,    16,   6,    120, ADDITIONAL },
	{ "port_xmit_constraint_errors",      16,  0,    8,    7,    128, ADDITIONAL },
	{ "port_rcv_constraint_errors",       17,  0,    8,    8,    136, ADDITIONAL },
	{ "local_link_integrity_errors",      19,  4,    4,    9,    144, ADDITIONAL },
	{ "excessive_buffer_overrun_errors",  19,  0,    4,    10,   152, ADDITIONAL },
	{ "VL15_dropped",                     22,  0,    16,   11,   160, ADDITIONAL },
	{ "port_xmit_wait",                   40,  0,    32,   16,   168, ADDITIONAL,
	  PMACTR_CAP_XMIT_WAIT },
	{ "qp1_dropped",                      20,  0,    16,   17,   176, ADDITIONAL,
	  PMACTR_CAP_QP1_DROPPED },
	{ "port_xmit_data",                   24,  0,    32,   12,   8,   TRAFFIC },
	{ "port_rcv_data",                    28,  0,    32,   13,   16,  TRAFFIC },
	{ "port_xmit_packets",                32,  0,    32,   14,   24,  TRAFFIC },
	{ "port_rcv_packets",                 36,  0,    32,   15,   32,  TRAFFIC },
	{ "unicast_xmit_packets",             0,   0,    0,    0,    40,  IETF },
	{ "unicast_rcv_packets",              0,   0,    0,    0,    48,  IETF },
	{ "multicast_xmit_packets",           0,   0,    0,    0,    56,  IETF },
	{ "multicast_rcv_packets",            0,   0,    0,    0,    64,  IETF },
};

/**
 * pmactr_plan() - choose the widest promised source of each counter
 * @caps: PMACTR_CAP_* bits
 *
 * Return: the plan. A counter that is not promised is in neither set.
 */
struct pmactr_plan pmactr_plan(u64 caps)
{
	struct pmactr_plan plan = {};
	unsigned int id;

	for (id = 0; id < PMACTR_COUNTERS; id++) {
		const struct pmactr_counter *counter = &pmactr_counters[id];

		if (counter->needs_caps & ~caps)
			continue;
		if (counter->wide_caps & caps)
			plan.wide |= BIT(id);
		else if (counter->narrow_width)
			plan.narrow |= BIT(id);
	}
	return plan;
}
