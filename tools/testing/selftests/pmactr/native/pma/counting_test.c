// SPDX-License-Identifier: GPL-2.0
/* Totals equal the true counts, on a PMA that behaves. */
#include <rdma/ib_user_ioctl_verbs.h>

#include "rig.h"

#define ERRORS		GENMASK(PMACTR_VL15_DROPPED, PMACTR_SYMBOL_ERROR)
#define TRAFFIC		GENMASK(PMACTR_RCV_PACKETS, PMACTR_XMIT_DATA)
#define CASTS		GENMASK(PMACTR_MULTICAST_RCV, PMACTR_UNICAST_XMIT)
#define WAIT		BIT(PMACTR_XMIT_WAIT)
#define BASE		(ERRORS | TRAFFIC)
#define ALL		GENMASK(PMACTR_COUNTERS - 1, 0)
#define SYMBOL		BIT(PMACTR_SYMBOL_ERROR)

static void each_mask_gives_its_counters(void)
{
	static const struct {
		u64 caps;
		unsigned long present, wide;
	} masks[] = {
		{ 0x0000, BASE, 0 },
		{ 0x0200, BASE | CASTS, TRAFFIC | CASTS },
		{ 0x1400, BASE | WAIT, TRAFFIC },
		{ 0x1600, BASE | WAIT | CASTS, TRAFFIC | CASTS },
		{ 0x5a00, BASE | WAIT | CASTS, TRAFFIC | CASTS },
		{ 0x9000, BASE | WAIT | BIT(PMACTR_QP1_DROPPED), 0 },
		{ 0x200005300, BASE | WAIT | CASTS, BASE | WAIT | CASTS },
		{ 0x200000000, BASE, ERRORS },
		{ 0x200009200, ALL, ALL },
	};
	const struct pmactr_tally *tally = &rig.records[0][1].standard;
	unsigned int i, id, round;

	for (i = 0; i < ARRAY_SIZE(masks); i++) {
		CASE("%llx", masks[i].caps);
		rig_local(masks[i].caps);
		burst(1);
		expect_exact(1, 0);
		EQ(pmactr_tally_present(tally), masks[i].present);
		EQ(tally->plan.from[PMACTR_WIDE], masks[i].wide);

		/* Each narrow counter passes its ceiling, seven eighths at a time. */
		for (round = 0; round < 2; round++) {
			for_each_set_bit(id, &masks[i].present, PMACTR_COUNTERS) {
				u64 events = 7ULL << (pmactr_tally_field(tally, id)->width - 3);

				events -= round ? 0 : *truth(1, id);
				*truth(1, id) += masks[i].wide & BIT(id) ? events >> 12 : events;
			}
			expect_exact(1, 0);
		}
		EQ(port(1)->calls.wide_gets > 0, masks[i].wide != 0);
		EQ(port(1)->calls.narrow_gets > 0, masks[i].wide != masks[i].present);
	}
}

static void a_slow_counter_is_cleared_alone_at_seven_eighths(void)
{
	static const u32 cases[][3] = {
		{ PMACTR_LINK_INTEGRITY, 14, 9 }, { PMACTR_LINK_DOWNED, 224, 2 },
		{ PMACTR_SYMBOL_ERROR, 57344, 0 }, { PMACTR_XMIT_WAIT, 7U << 29, 16 },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		CASE("%s", pmactr_counters[cases[i][0]].name);
		rig_local(NARROW_CAPS);
		*truth(1, cases[i][0]) = cases[i][1] - 2;
		/* This one is fuller, but does not move. */
		*truth(1, PMACTR_RCV_ERRORS) = 61439;
		expect_exact(1, 0);

		/* A reader asks for two readings close together, and an event falls between. */
		pmactr_node_refresh(&poller.node);
		rig_run_ms(5);
		++*truth(1, cases[i][0]);
		pmactr_node_refresh(&poller.node);
		expect_exact(1, 0);
		EQ(port(1)->calls.sets, 0);

		++*truth(1, cases[i][0]);
		expect_exact(1, 0);
		EQ(port(1)->calls.sets, 1);
		EQ(port(1)->calls.set_bits, BIT(cases[i][2]));
	}
}

static u64 since_reset(unsigned int id)
{
	return pmactr_since_reset(&record(1)->standard.count[id]);
}

/* Leave a link that is idle, and two counters that pmactr has cleared. One has risen again. */
static void clear_two(void)
{
	rig_driver(&mlx5_kind, NARROW_CAPS, true);
	*truth(1, PMACTR_RCV_PACKETS) = 1000;
	*truth(1, PMACTR_SYMBOL_ERROR) = 62000;
	*truth(1, PMACTR_LINK_DOWNED) = 250;
	expect_exact(1, 0);
	++*truth(1, PMACTR_LINK_DOWNED);
	expect_exact(1, 0);
	EQ(port(1)->calls.sets, 1);
}

static void a_reset_of_a_cleared_counter_shows_in_the_others(void)
{
	static const unsigned int cases[][2] = {
		{ PMACTR_RCV_PACKETS, 251 }, { PMACTR_LINK_DOWNED, 0 },
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		CASE("%s", pmactr_counters[cases[i][0]].name);
		clear_two();
		port(1)->narrow_base[sim_id(cases[i][0])] = *truth(1, cases[i][0]);
		rig_run_ms(1500);
		EQ(since_reset(PMACTR_SYMBOL_ERROR), 0);
		EQ(since_reset(PMACTR_LINK_DOWNED), cases[i][1]);
	}
}

static void neither_a_false_reply_nor_a_lost_link_passes_for_a_reset(void)
{
	clear_two();
	*truth(1, PMACTR_LINK_DOWNED) += 245;
	expect_exact(1, 0);

	port(1)->knobs.fault = SIM_ZEROS;
	port(1)->knobs.fault_attr = 0x12;
	port(1)->knobs.fault_count = 1;
	expect_exact(1, 0);
	rig_set_link(false);
	rig_run_ms(3000);
	rig_set_link(true);
	expect_exact(1, 0);
	EQ(since_reset(PMACTR_SYMBOL_ERROR), 62000);
	EQ(since_reset(PMACTR_LINK_DOWNED), 496);
}

static void a_clear_that_cannot_be_announced_waits(void)
{
	rig_local(NARROW_CAPS);
	rig.refuse_announcements = true;
	*truth(1, PMACTR_SYMBOL_ERROR) = 62000;
	expect_exact(1, 0);
	EQ(port(1)->calls.sets, 0);

	rig.refuse_announcements = false;
	expect_exact(1, 0);
	EQ(port(1)->calls.sets, 1);
}

static void counters_found_at_their_ceiling_go_on(void)
{
	unsigned long full = WAIT | BIT(PMACTR_LINK_DOWNED) | BIT(PMACTR_XMIT_DISCARDS) |
			     BIT(PMACTR_OVERRUNS);
	unsigned int id;

	rig_local(NARROW_CAPS);
	for_each_set_bit(id, &full, PMACTR_COUNTERS) {
		const struct pmactr_field *field = &pmactr_counters[id].in[PMACTR_NARROW];

		*truth(1, id) = pmactr_ceiling(field);
	}
	*truth(1, PMACTR_SYMBOL_ERROR) = 65534;
	*truth(1, PMACTR_RCV_ERRORS) = 1;
	expect_exact(1, full);
	burst(1);
	expect_exact(1, full);
}

static void a_wide_sum_shrinks(void)
{
	rig_local(NARROW_CAPS);
	*truth(1, PMACTR_RCV_DATA) = 1000;
	expect_exact(1, 0);
	port(1)->wide_base[sim_id(PMACTR_RCV_DATA)] += 300;
	expect_exact(1, BIT(PMACTR_RCV_DATA));
	*truth(1, PMACTR_RCV_DATA) += 50;
	expect_exact(1, BIT(PMACTR_RCV_DATA));
}

static void a_narrow_counter_wraps(void)
{
	rig_local(NARROW_CAPS);
	port(1)->knobs.wrap = 1;
	port(1)->knobs.set_mode = SIM_SET_IGNORED;
	*truth(1, PMACTR_LINK_DOWNED) = 250;
	expect_exact(1, 0);
	*truth(1, PMACTR_LINK_DOWNED) += 10;
	rig_run_ms(2000);
	EQ(total(1, PMACTR_LINK_DOWNED), 254);
	EQ(record(1)->standard.lower_bound, BIT(PMACTR_LINK_DOWNED));
}

/* The link goes, and the driver stands in with these masks; or it returns to the agent. */
static void stand_in(bool on, u64 caps)
{
	rig_set_link(!on);
	port(1)->knobs.mask = (u16)caps;
	port(1)->knobs.mask2 = caps >> 32;
}

static void a_stand_in_reads_errors_and_counts_nothing_twice(void)
{
	rig_driver(NULL, 0, true);
	burst(1);
	expect_exact(1, 0);

	stand_in(true, 0);
	*truth(1, PMACTR_SYMBOL_ERROR) += 62000;
	*truth(1, PMACTR_XMIT_DATA) += 100;
	rig_run_ms(3000);
	EQ(total(1, PMACTR_SYMBOL_ERROR), *truth(1, PMACTR_SYMBOL_ERROR));
	EQ(total(1, PMACTR_XMIT_DATA), *truth(1, PMACTR_XMIT_DATA) - 100);
	EQ(port(1)->calls.sets, 1);
	CHECK(age_ms(1) >= 3000);

	burst(1);
	stand_in(false, 0);
	expect_exact(1, 0);
}

static void a_link_that_never_trained_hands_over_to_any_agent(void)
{
	static const u64 agents[] = { NARROW_CAPS, WIDE_CAPS };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(agents); i++) {
		CASE("%llx", agents[i]);
		rig_driver(NULL, 0, true);
		stand_in(true, PMACTR_CAP_EXTENDED);
		*truth(1, PMACTR_LINK_RECOVERY) = 9;
		*truth(1, PMACTR_SYMBOL_ERROR) = 62000;
		expect_exact(1, 0);
		EQ(pmactr_tally_present(&record(1)->standard), ERRORS);
		CHECK(age_ms(1) <= 1000);

		burst(1);
		stand_in(false, agents[i]);
		expect_exact(1, 0);
	}
}

static void a_stand_in_leaves_a_counter_whose_field_it_lacks(void)
{
	rig_driver(NULL, WIDE_CAPS, true);
	burst(1);
	expect_exact(1, 0);

	stand_in(true, PMACTR_CAP_EXTENDED);
	burst(1);
	rig_run_ms(3000);
	EQ(port(1)->calls.narrow_gets, 0);

	stand_in(false, WIDE_CAPS);
	expect_exact(1, 0);
}

/* Each of these drivers promises all errors, and answers for them. */
static void an_ethernet_port_has_only_the_errors_that_its_driver_counts(void)
{
	static const unsigned long cases[][2] = {
		{ RDMA_DRIVER_MLX5, TRAFFIC | CASTS },
		{ RDMA_DRIVER_UNKNOWN, TRAFFIC | CASTS },
		{ RDMA_DRIVER_RXE, TRAFFIC | BIT(PMACTR_LINK_DOWNED) },
	};
	struct sim_kind kind = mlx5_kind;
	unsigned int i;

	kind.function_traffic = false;
	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		CASE("driver %lu", cases[i][0]);
		kind.driver = cases[i][0];
		rig_driver(&kind, NARROW_CAPS, false);
		poller.node.ethernet = true;
		burst(1);
		*truth(1, PMACTR_SYMBOL_ERROR) = 62000;
		expect_exact(1, 0);
		EQ(pmactr_tally_present(&record(1)->standard), cases[i][1]);
		EQ(port(1)->calls.sets, 0);
		EQ(!!port(1)->calls.narrow_gets, !!(cases[i][1] & ERRORS));
	}
}

const struct test counting_tests[] = {
	TEST(each_mask_gives_its_counters),
	TEST(an_ethernet_port_has_only_the_errors_that_its_driver_counts),
	TEST(a_slow_counter_is_cleared_alone_at_seven_eighths),
	TEST(a_reset_of_a_cleared_counter_shows_in_the_others),
	TEST(neither_a_false_reply_nor_a_lost_link_passes_for_a_reset),
	TEST(a_clear_that_cannot_be_announced_waits),
	TEST(counters_found_at_their_ceiling_go_on),
	TEST(a_wide_sum_shrinks),
	TEST(a_narrow_counter_wraps),
	TEST(a_stand_in_reads_errors_and_counts_nothing_twice),
	TEST(a_link_that_never_trained_hands_over_to_any_agent),
	TEST(a_stand_in_leaves_a_counter_whose_field_it_lacks),
	{}
};
