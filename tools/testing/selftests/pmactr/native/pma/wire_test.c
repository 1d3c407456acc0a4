// SPDX-License-Identifier: GPL-2.0
/* Encoding and decoding, against bytes written out by hand. */
#include "pma/cycle.h"
#include "test.h"

static void decodes_port_counters(void)
{
	static const u64 want[] = {
		0x0405, 0x06, 0x07, 0x0809, 0x0a0b, 0x0c0d, 0x0e0f, 0x10, 0x11, 0x1, 0x3, 0x1617,
		0x28292a2b, 0x1415, 0x18191a1b, 0x1c1d1e1f, 0x20212223, 0x24252627,
	};
	struct pmactr_reading reading = { .counters = GENMASK(PMACTR_RCV_PACKETS, 0) };
	u8 data[PMACTR_DATA_SIZE];
	int i;

	for (i = 0; i < sizeof(data); i++)
		data[i] = i;
	EQ(pmactr_wire_reading(data, &pmactr_groups[PMACTR_STANDARD], &reading), 0);
	for (i = 0; i < ARRAY_SIZE(want); i++)
		EQ(reading.value[i], want[i]);
}

static void decodes_extended_counters(void)
{
	struct pmactr_reading reading = { GENMASK(PMACTR_COUNTERS - 1, 0), PMACTR_WIDE };
	u8 data[PMACTR_DATA_SIZE];
	int i;

	for (i = 0; i < sizeof(data); i++)
		data[i] = i;
	EQ(pmactr_wire_reading(data, &pmactr_groups[PMACTR_STANDARD], &reading), 0);
	EQ(reading.value[PMACTR_XMIT_DATA], 0x08090a0b0c0d0e0f);
	EQ(reading.value[PMACTR_MULTICAST_RCV], 0x4041424344454647);
	EQ(reading.value[PMACTR_SYMBOL_ERROR], 0x48494a4b4c4d4e4f);
	EQ(reading.value[PMACTR_QP1_DROPPED], 0xb0b1b2b3b4b5b6b7);

	memset(data + 16, 0xff, 8);
	EQ(pmactr_wire_reading(data, &pmactr_groups[PMACTR_STANDARD], &reading), -EBADMSG);
}

static void decodes_both_masks(void)
{
	u8 data[PMACTR_DATA_SIZE] = { 1, 1, 0x53, 0x00, 0, 0, 0, 0x52 };

	EQ(pmactr_wire_caps(data), 0x200005300);
}

static void follows_only_reachable_redirects(void)
{
	u8 data[PMACTR_DATA_SIZE] = { [29] = 9, [30] = 0x80, 0x01, [35] = 7, 0x80, 0x01 };
	struct pmactr_address to = {};

	EQ(pmactr_wire_redirect(data, &to), 0);
	CHECK(to.lid == 9 && to.pkey == 0x8001 && to.qpn == 7);
	data[28] = 0xc0;
	EQ(pmactr_wire_redirect(data, &to), -EHOSTUNREACH);
	data[28] = 0;
	data[39] = 1;	/* another Q_Key */
	EQ(pmactr_wire_redirect(data, &to), -EHOSTUNREACH);
	data[39] = 0;
	data[29] = 0;
	EQ(pmactr_wire_redirect(data, &to), -EHOSTUNREACH);
}

static void encodes_a_set(void)
{
	static const u8 want[IB_MGMT_MAD_SIZE] = {
		1, 4, 1, 2, [15] = 0x55, 0, 0x12, [65] = 3, 0x10, 0x04, [82] = 0x02,
	};
	struct pmactr_tally tally = { &pmactr_groups[PMACTR_STANDARD] };
	struct pmactr_cycle cycle = { &tally, BIT(PMACTR_SYMBOL_ERROR), PMACTR_NARROW, 3 };
	u8 data[PMACTR_DATA_SIZE] = {};
	struct pmactr_query query;
	struct ib_mad mad = {};

	tally.plan = pmactr_plan(tally.group, PMACTR_CAP_QP1_DROPPED, 0);
	cycle.may_clear = true;
	cycle.due = BIT(PMACTR_LINK_DOWNED) | BIT(PMACTR_XMIT_DATA) | BIT(PMACTR_QP1_DROPPED);
	pmactr_cycle_start(&cycle, &query);
	EQ(pmactr_cycle_step(&cycle, &query, 0, data, 0), PMACTR_MORE);

	pmactr_wire_encode(&mad, &query, 0x55, NULL);
	EQ(memcmp(&mad, want, sizeof(want)), 0);
}

const struct test wire_tests[] = {
	TEST(decodes_port_counters),
	TEST(decodes_extended_counters),
	TEST(decodes_both_masks),
	TEST(follows_only_reachable_redirects),
	TEST(encodes_a_set),
	{}
};
