/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_COUNTERS_H
#define PMACTR_PMA_COUNTERS_H

#include <linux/bits.h>
#include <linux/limits.h>
#include <linux/types.h>
#include <uapi/rdma/pmactr_netlink.h>

/* The standard counters. A set of counters of one group is an unsigned long with these bits. */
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

/*
 * The groups of counters. The standard one is always read, and the others on request.
 * Netlink numbers only the optional ones, so its numbers are one less than these.
 */
enum { PMACTR_STANDARD, PMACTR_DETAILS, PMACTR_FEC, PMACTR_ALL_GROUPS };

/* The attributes of the standard group. */
enum { PMACTR_NARROW, PMACTR_WIDE };

/* The counters of all groups also have one common numbering. A set of those is a u64. */
#define PMACTR_MAX_LANES	12
#define PMACTR_FIRST_DETAIL	PMACTR_COUNTERS
#define PMACTR_FIRST_FEC	(PMACTR_FIRST_DETAIL + 10)
#define PMACTR_ALL_COUNTERS	(PMACTR_FIRST_FEC + 5 + PMACTR_MAX_LANES)
#define PMACTR_STANDARD_SET	(BIT_ULL(PMACTR_COUNTERS) - 1)

/* Room for the largest group. A set of counters can hold 32. */
#define PMACTR_MAX_COUNTERS	PMACTR_COUNTERS
#define PMACTR_MAX_ATTRIBUTES	2

/* The unit of the data counters on InfiniBand and RoCE, and on Omni-Path. */
#define PMACTR_WORD_OCTETS	4
#define PMACTR_FLIT_OCTETS	8

/* ClassPortInfo: CapabilityMask in the low word, CapabilityMask2 in the high. */
#define PMACTR_CAP_EXTENDED	BIT_ULL(9)
#define PMACTR_CAP_NO_IETF	BIT_ULL(10)
#define PMACTR_CAP_XMIT_WAIT	BIT_ULL(12)
#define PMACTR_CAP_QP1_DROPPED	BIT_ULL(15)
#define PMACTR_CAP_ADDITIONAL	BIT_ULL(32 + 1)

/* The capabilities of the details are the bits of OptionMask. Those of FEC are these. */
#define PMACTR_FEC_PLAIN	BIT_ULL(0)	/* the layout without Reed-Solomon */
#define PMACTR_FEC_FIRE		BIT_ULL(1)	/* that layout has the Fire code's counters */
#define PMACTR_FEC_RS		BIT_ULL(2)
#define PMACTR_FEC_INFERRED	BIT_ULL(3)	/* no public source confirms the layout */
#define PMACTR_FEC_LANE(n)	BIT_ULL(8 + (n))

/* A PMA attribute that holds counters. */
struct pmactr_attribute {
	const char *name;	/* as in the specification */
	u16 id;			/* its attribute ID */
	u8 size;		/* its size in bytes */
	bool clearable;		/* its counters may be cleared before they fill */
	u8 select2_byte;	/* offset of an 8-bit CounterSelect2, or 0 */
};

/* Where one attribute keeps a counter. */
struct pmactr_field {
	u8 byte;	/* its offset in the attribute */
	u8 shift;	/* position of a 4-bit counter in its byte */
	u8 width;	/* its width in bits, or 0 if the attribute lacks this counter */
	u8 clear_bit;	/* bit of CounterSelect or, from 16, of CounterSelect2 */
	bool by_lane;	/* each lane has such a field, and the counter is their sum */
	u64 caps;	/* any of these capabilities promises the field; 0 if it needs none */
};

/**
 * struct pmactr_counter - one counter
 * @name: as in the kernel's counters/ directory
 * @kind: what its rise means
 * @unit: what it counts
 * @in: its field in each attribute of its group
 * @needs_caps: the counter exists only if the PMA has all of these capabilities
 * @parent: the standard counter that it is a detail of, or NULL
 */
struct pmactr_counter {
	const char *name;
	enum pmactr_kind kind;
	enum pmactr_unit unit;
	struct pmactr_field in[PMACTR_MAX_ATTRIBUTES];
	u64 needs_caps;
	const struct pmactr_counter *parent;
};

/**
 * struct pmactr_group - counters that share their attributes and one tally
 * @name: what users call it, if it is optional
 * @first: the number of its first counter in the common numbering
 * @nr_counters: length of @counters
 * @counters: the table
 * @attributes: in the order in which they are read
 */
struct pmactr_group {
	const char *name;
	unsigned int first;
	unsigned int nr_counters;
	const struct pmactr_counter *counters;
	struct pmactr_attribute attributes[PMACTR_MAX_ATTRIBUTES];
};

/* Where to read the counters of a group. */
struct pmactr_plan {
	unsigned long from[PMACTR_MAX_ATTRIBUTES];	/* the counters to take from each one */
};

extern const struct pmactr_counter pmactr_counters[PMACTR_ALL_COUNTERS];
extern const struct pmactr_group pmactr_groups[PMACTR_ALL_GROUPS];

struct pmactr_plan pmactr_plan(const struct pmactr_group *group, u64 caps, unsigned long except);
unsigned long pmactr_planned(const struct pmactr_plan *plan);
unsigned long pmactr_of_kind(const struct pmactr_group *group, enum pmactr_kind kind);
u64 pmactr_counters_of(unsigned long groups);
unsigned long pmactr_groups_for(u64 counters);

static inline u64 pmactr_ceiling(const struct pmactr_field *field)
{
	return U64_MAX >> (64 - field->width);
}

#endif
