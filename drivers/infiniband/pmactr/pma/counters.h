/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_COUNTERS_H
#define PMACTR_PMA_COUNTERS_H

#include <linux/bits.h>
#include <linux/limits.h>
#include <linux/types.h>

/* A set of counters is an unsigned long with these bits. */
enum pmactr_counter_id {
	PMACTR_SYMBOL_ERROR,
	PMACTR_LINK_RECOVERY,
	PMACTR_LINK_DOWNED,
	PMACTR_RCV_ERRORS,
	PMACTR_RCV_REMOTE,
	PMACTR_RCV_RELAY,
	PMACTR_XMIT_DISCARDS,
	PMACTR_XMIT_CONSTRAINT,
	PMACTR_RCV_CONSTRAINT,
	PMACTR_LINK_INTEGRITY,
	PMACTR_OVERRUNS,
	PMACTR_VL15_DROPPED,
	PMACTR_XMIT_WAIT,
	PMACTR_QP1_DROPPED,
	PMACTR_XMIT_DATA,
	PMACTR_RCV_DATA,
	PMACTR_XMIT_PACKETS,
	PMACTR_RCV_PACKETS,
	PMACTR_UNICAST_XMIT,
	PMACTR_UNICAST_RCV,
	PMACTR_MULTICAST_XMIT,
	PMACTR_MULTICAST_RCV,
	PMACTR_COUNTERS
};

/* The unit of the data counters on InfiniBand and RoCE, and on Omni-Path. */
#define PMACTR_WORD_OCTETS	4
#define PMACTR_FLIT_OCTETS	8

/* ClassPortInfo: CapabilityMask in the low word, CapabilityMask2 in the high. */
#define PMACTR_CAP_EXTENDED	BIT_ULL(9)
#define PMACTR_CAP_NO_IETF	BIT_ULL(10)
#define PMACTR_CAP_XMIT_WAIT	BIT_ULL(12)
#define PMACTR_CAP_QP1_DROPPED	BIT_ULL(15)
#define PMACTR_CAP_ADDITIONAL	BIT_ULL(32 + 1)

/**
 * struct pmactr_counter - where a PMA keeps one counter
 * @name: as in the kernel's counters/ directory
 * @narrow_byte: offset in PortCounters
 * @narrow_shift: position of a 4-bit counter in its byte
 * @narrow_width: bits in PortCounters, or 0 if it is not there
 * @clear_bit: bit of CounterSelect or, from 16, of CounterSelect2
 * @wide_byte: offset in PortCountersExtended
 * @wide_caps: any of these capabilities promises the 64-bit field
 * @needs_caps: without all of these the counter is in neither attribute
 */
struct pmactr_counter {
	const char *name;
	u8 narrow_byte;
	u8 narrow_shift;
	u8 narrow_width;
	u8 clear_bit;
	u8 wide_byte;
	u64 wide_caps;
	u64 needs_caps;
};

/**
 * struct pmactr_plan - which counters to take from which attribute
 * @narrow: from PortCounters
 * @wide: from PortCountersExtended
 */
struct pmactr_plan {
	unsigned long narrow;
	unsigned long wide;
};

extern const struct pmactr_counter pmactr_counters[PMACTR_COUNTERS];

struct pmactr_plan pmactr_plan(u64 caps);

static inline unsigned int pmactr_width(unsigned int id, unsigned long wide)
{
	return wide & BIT(id) ? 64 : pmactr_counters[id].narrow_width;
}

static inline u64 pmactr_ceiling(unsigned int id, unsigned long wide)
{
	return U64_MAX >> (64 - pmactr_width(id, wide));
}

#endif
