// SPDX-License-Identifier: GPL-2.0
/* The one table that describes every counter. */
#include <linux/bitops.h>

#include "pma/counters.h"

/* Kind and unit. */
#define ERRORS		.kind = PMACTR_KIND_ERROR, .unit = PMACTR_UNIT_EVENTS
#define DROPS		.kind = PMACTR_KIND_ERROR, .unit = PMACTR_UNIT_PACKETS
#define WAITING		.kind = PMACTR_KIND_CONGESTION, .unit = PMACTR_UNIT_TICKS
#define MENDED		.kind = PMACTR_KIND_CORRECTION, .unit = PMACTR_UNIT_EVENTS
#define DATA		.kind = PMACTR_KIND_TRAFFIC, .unit = PMACTR_UNIT_DATA
#define PACKETS		.kind = PMACTR_KIND_TRAFFIC, .unit = PMACTR_UNIT_PACKETS

/* Fields of PortCountersExtended, by what promises them. */
#define ADDITIONAL(byte)	{ byte, 0, 64, .caps = PMACTR_CAP_ADDITIONAL }
#define BASIC(byte)		{ byte, 0, 64, .caps = PMACTR_CAP_EXTENDED | PMACTR_CAP_NO_IETF }
#define IETF(byte)		{ byte, 0, 64, .caps = PMACTR_CAP_EXTENDED }

/* This names the standard counter that a detail belongs to, and its bit of OptionMask. */
#define OF(counter, option)	.parent = &pmactr_counters[counter], .needs_caps = BIT_ULL(option)

/* Fields of PortExtendedSpeedsCounters in each of its layouts. */
#define PLAIN(byte)		{ byte, 0, 16, .caps = PMACTR_FEC_PLAIN }
#define FIRE(byte, summed)	{ byte, 0, 32, .by_lane = summed, .caps = PMACTR_FEC_FIRE }
#define RS(byte, width)		{ byte, 0, width, .caps = PMACTR_FEC_RS }
#define LANE			PMACTR_FEC_LANE

/* The four numbers are the byte, shift, width and clear bit in PortCounters. */
const struct pmactr_counter pmactr_counters[PMACTR_ALL_COUNTERS] = {
	{ "symbol_error",                    ERRORS,  { { 4,  0, 16, 0  }, ADDITIONAL(72) } },
	{ "link_error_recovery",             ERRORS,  { { 6,  0, 8,  1  }, ADDITIONAL(80) } },
	{ "link_downed",                     ERRORS,  { { 7,  0, 8,  2  }, ADDITIONAL(88) } },
	{ "port_rcv_errors",                 DROPS,   { { 8,  0, 16, 3  }, ADDITIONAL(96) } },
	{ "port_rcv_remote_physical_errors", DROPS,   { { 10, 0, 16, 4  }, ADDITIONAL(104) } },
	{ "port_rcv_switch_relay_errors",    DROPS,   { { 12, 0, 16, 5  }, ADDITIONAL(112) } },
	{ "port_xmit_discards",              DROPS,   { { 14, 0, 16, 6  }, ADDITIONAL(120) } },
	{ "port_xmit_constraint_errors",     DROPS,   { { 16, 0, 8,  7  }, ADDITIONAL(128) } },
	{ "port_rcv_constraint_errors",      DROPS,   { { 17, 0, 8,  8  }, ADDITIONAL(136) } },
	{ "local_link_integrity_errors",     ERRORS,  { { 19, 4, 4,  9  }, ADDITIONAL(144) } },
	{ "excessive_buffer_overrun_errors", ERRORS,  { { 19, 0, 4,  10 }, ADDITIONAL(152) } },
	{ "VL15_dropped",                    DROPS,   { { 22, 0, 16, 11 }, ADDITIONAL(160) } },
	{ "port_xmit_wait",                  WAITING, { { 40, 0, 32, 16 }, ADDITIONAL(168) },
	  PMACTR_CAP_XMIT_WAIT },
	{ "qp1_dropped",                     DROPS,   { { 20, 0, 16, 17 }, ADDITIONAL(176) },
	  PMACTR_CAP_QP1_DROPPED },
	{ "port_xmit_data",                  DATA,    { { 24, 0, 32, 12 }, BASIC(8) } },
	{ "port_rcv_data",                   DATA,    { { 28, 0, 32, 13 }, BASIC(16) } },
	{ "port_xmit_packets",               PACKETS, { { 32, 0, 32, 14 }, BASIC(24) } },
	{ "port_rcv_packets",                PACKETS, { { 36, 0, 32, 15 }, BASIC(32) } },
	{ "unicast_xmit_packets",            PACKETS, { {},                IETF(40) } },
	{ "unicast_rcv_packets",             PACKETS, { {},                IETF(48) } },
	{ "multicast_xmit_packets",          PACKETS, { {},                IETF(56) } },
	{ "multicast_rcv_packets",           PACKETS, { {},                IETF(64) } },

	/* The details begin here, at PMACTR_FIRST_DETAIL. */
	{ "rcv_local_physical_errors",   DROPS, { [0] = { 4,  0, 16, 0 } },
	  OF(PMACTR_RCV_ERRORS, 6) },
	{ "rcv_malformed_packet_errors", DROPS, { [0] = { 6,  0, 16, 1 } },
	  OF(PMACTR_RCV_ERRORS, 7) },
	{ "rcv_buffer_overrun_errors",   DROPS, { [0] = { 8,  0, 16, 2 } },
	  OF(PMACTR_RCV_ERRORS, 8) },
	{ "rcv_dlid_mapping_errors",     DROPS, { [0] = { 10, 0, 16, 3 } },
	  OF(PMACTR_RCV_RELAY, 9) },
	{ "rcv_vl_mapping_errors",       DROPS, { [0] = { 12, 0, 16, 4 } },
	  OF(PMACTR_RCV_RELAY, 10) },
	{ "rcv_looping_errors",          DROPS, { [0] = { 14, 0, 16, 5 } },
	  OF(PMACTR_RCV_RELAY, 11) },
	{ "xmit_inactive_discards",      DROPS, { [1] = { 4,  0, 16, 0 } },
	  OF(PMACTR_XMIT_DISCARDS, 12) },
	{ "xmit_neighbor_mtu_discards",  DROPS, { [1] = { 6,  0, 16, 1 } },
	  OF(PMACTR_XMIT_DISCARDS, 13) },
	{ "xmit_lifetime_discards",      DROPS, { [1] = { 8,  0, 16, 2 } },
	  OF(PMACTR_XMIT_DISCARDS, 14) },
	{ "xmit_hoq_discards",           DROPS, { [1] = { 10, 0, 16, 3 } },
	  OF(PMACTR_XMIT_DISCARDS, 15) },

	/* The FEC counters begin here, at PMACTR_FIRST_FEC. */
	{ "sync_header_errors",       ERRORS, { PLAIN(16),      RS(16, 16) } },
	{ "unknown_blocks",           ERRORS, { PLAIN(18),      RS(18, 16) } },
	{ "fec_corrected_blocks",     MENDED, { FIRE(44, true), RS(140, 32) } },
	{ "fec_uncorrectable_blocks", ERRORS, { FIRE(92, true), RS(144, 32) } },
	{ "fec_corrected_symbols",    MENDED, { {},             RS(148, 32) } },
	{ "fec_corrected_lane0",      MENDED, { FIRE(44, false), RS(44, 32) }, LANE(0) },
	{ "fec_corrected_lane1",      MENDED, { FIRE(48, false), RS(48, 32) }, LANE(1) },
	{ "fec_corrected_lane2",      MENDED, { FIRE(52, false), RS(52, 32) }, LANE(2) },
	{ "fec_corrected_lane3",      MENDED, { FIRE(56, false), RS(56, 32) }, LANE(3) },
	{ "fec_corrected_lane4",      MENDED, { FIRE(60, false), RS(60, 32) }, LANE(4) },
	{ "fec_corrected_lane5",      MENDED, { FIRE(64, false), RS(64, 32) }, LANE(5) },
	{ "fec_corrected_lane6",      MENDED, { FIRE(68, false), RS(68, 32) }, LANE(6) },
	{ "fec_corrected_lane7",      MENDED, { FIRE(72, false), RS(72, 32) }, LANE(7) },
	{ "fec_corrected_lane8",      MENDED, { FIRE(76, false), RS(76, 32) }, LANE(8) },
	{ "fec_corrected_lane9",      MENDED, { FIRE(80, false), RS(80, 32) }, LANE(9) },
	{ "fec_corrected_lane10",     MENDED, { FIRE(84, false), RS(84, 32) }, LANE(10) },
	{ "fec_corrected_lane11",     MENDED, { FIRE(88, false), RS(88, 32) }, LANE(11) },
};

const struct pmactr_group pmactr_groups[PMACTR_ALL_GROUPS] = {
	[PMACTR_STANDARD] = {
		.nr_counters = PMACTR_COUNTERS,
		.counters = pmactr_counters,
		.attributes = {
			[PMACTR_NARROW] = { "PortCounters", 0x12, 44, true, 18 },
			[PMACTR_WIDE] = { "PortCountersExtended", 0x1d, 72 },
		},
	},
	[PMACTR_DETAILS] = {
		.name = "details",
		.first = PMACTR_FIRST_DETAIL,
		.nr_counters = PMACTR_FIRST_FEC - PMACTR_FIRST_DETAIL,
		.counters = &pmactr_counters[PMACTR_FIRST_DETAIL],
		/*
		 * The sizes take in some reserved bytes. Otherwise a reply whose counters are
		 * all full would be taken for the all ones of a dead device.
		 */
		.attributes = {
			{ "PortRcvErrorDetails", 0x15, 20, true },
			{ "PortXmitDiscardDetails", 0x16, 20, true },
		},
	},
	/* No public source gives its select bits, so it is never cleared. */
	[PMACTR_FEC] = {
		.name = "fec",
		.first = PMACTR_FIRST_FEC,
		.nr_counters = PMACTR_ALL_COUNTERS - PMACTR_FIRST_FEC,
		.counters = &pmactr_counters[PMACTR_FIRST_FEC],
		.attributes = {
			{ "PortExtendedSpeedsCounters", 0x1f, 140 },
			{ "PortExtendedSpeedsCounters with RS-FEC", 0x1f, 152 },
		},
	},
};

/* Choose the widest field that @caps promises for each counter that is not in @except. */
struct pmactr_plan pmactr_plan(const struct pmactr_group *group, u64 caps, unsigned long except)
{
	struct pmactr_plan plan = {};
	unsigned int id, attr;

	for (id = 0; id < group->nr_counters; id++) {
		const struct pmactr_counter *counter = &group->counters[id];
		unsigned int best = 0, width = 0;

		if (except & BIT(id) || counter->needs_caps & ~caps)
			continue;

		for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++) {
			const struct pmactr_field *field = &counter->in[attr];

			if (field->width > width && (!field->caps || field->caps & caps)) {
				best = attr;
				width = field->width;
			}
		}
		if (width)
			plan.from[best] |= BIT(id);
	}
	return plan;
}

unsigned long pmactr_planned(const struct pmactr_plan *plan)
{
	unsigned long counters = 0;
	unsigned int attr;

	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++)
		counters |= plan->from[attr];
	return counters;
}

unsigned long pmactr_of_kind(const struct pmactr_group *group, enum pmactr_kind kind)
{
	unsigned long counters = 0;
	unsigned int id;

	for (id = 0; id < group->nr_counters; id++)
		if (group->counters[id].kind == kind)
			counters |= BIT(id);
	return counters;
}

/* Return all counters of a set of groups, in the common numbering. */
u64 pmactr_counters_of(unsigned long groups)
{
	u64 counters = 0;
	unsigned int i;

	for_each_set_bit(i, &groups, PMACTR_ALL_GROUPS)
		counters |= (BIT_ULL(pmactr_groups[i].nr_counters) - 1) << pmactr_groups[i].first;
	return counters;
}

/* Return the groups that have any of these counters. A group is always read whole. */
unsigned long pmactr_groups_for(u64 counters)
{
	unsigned long groups = 0;
	unsigned int group;

	for (group = 0; group < PMACTR_ALL_GROUPS; group++)
		if (counters & pmactr_counters_of(BIT(group)))
			groups |= BIT(group);
	return groups;
}
