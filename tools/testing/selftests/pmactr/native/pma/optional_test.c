// SPDX-License-Identifier: GPL-2.0
/* Error details and FEC: their gates, their cost, and that their failures stay theirs. */
#include "rig.h"

#define DETAILS		PMACTR_DETAILS
#define FEC		PMACTR_FEC
#define BOTH		(BIT(DETAILS) | BIT(FEC))

#define MTU		(PMACTR_FIRST_DETAIL + 7)
#define CORRECTED	(PMACTR_FIRST_FEC + 2)
#define UNCORRECTABLE	(PMACTR_FIRST_FEC + 3)
#define SYMBOLS		(PMACTR_FIRST_FEC + 4)
#define LANE0		(PMACTR_FIRST_FEC + 5)

/* Sets of FEC counters. */
#define NO_FEC		0x003
#define FIRE_4X		0x1ef
#define RS_4X		0x1ff
#define RS_1X		0x03f

static enum pmactr_group_state group_state(u8 num, unsigned int group)
{
	return row_of(&poller, num).group_state[group];
}

static unsigned long present(u8 num, unsigned int group)
{
	struct pmactr_row row = row_of(&poller, num);

	return (pmactr_row_present(&row) & pmactr_counters_of(BIT(group))) >>
	       pmactr_groups[group].first;
}

static u64 counted(u8 num, unsigned int id)
{
	struct pmactr_row row = row_of(&poller, num);

	return pmactr_row_total(&row, id);
}

static void start(u8 nr_ports, u64 caps)
{
	rig_switches(nr_ports, caps);
	poller.node.groups |= BOTH;
}

static void settle(void)
{
	rig_run_ms(10500);
}

static void retrain(u8 num)
{
	++*truth(num, PMACTR_LINK_RECOVERY);
	settle();
}

static void each_counter_has_its_own_field(void)
{
	unsigned int id;

	start(2, WIDE_CAPS);
	port(2)->knobs.width = 8;
	settle();
	for (id = 0; id < PMACTR_ALL_COUNTERS; id++)
		*truth(2, id) += id + 1;
	settle();

	EQ(present(2, DETAILS), 0x3ff);
	EQ(present(2, FEC), 0x1ffff);
	for (id = PMACTR_COUNTERS; id < PMACTR_ALL_COUNTERS; id++) {
		EQ(counted(2, id), id + 1);
		EQ(counted(1, id), 0);
	}
	EQ(rig.optional_errors >> PMACTR_FIRST_DETAIL, 0x3ff | 0xb << 10);
}

static void only_details_that_can_be_polled(void)
{
	start(1, NARROW_CAPS);
	port(1)->knobs.options = 0x31ff;
	port(1)->knobs.samples_only = 0x1040;
	settle();
	EQ(present(1, DETAILS), 0x086);

	start(1, 0x0200);
	settle();
	EQ(group_state(1, DETAILS), PMACTR_GROUP_STATE_UNSUPPORTED);
}

static void one_false_option_mask_is_not_believed(void)
{
	start(1, WIDE_CAPS);
	port(1)->knobs = (struct sim_knobs) {
		.link = 1, .fault = SIM_ONES, .fault_attr = 0x10, .fault_count = 1, SIM_4X_EDR
	};
	port(1)->knobs.options = 0x40;
	settle();
	EQ(present(1, DETAILS), 1);
}

static void the_layout_follows_the_mode(void)
{
	static const struct {
		u64 caps;
		u32 told, mode, speed;
		unsigned long present;
		enum pmactr_group_state state;
	} cases[] = {
		{ WIDE_CAPS, 2, 0, 0x20, NO_FEC, PMACTR_GROUP_STATE_OK },
		{ WIDE_CAPS, 2, 1, 0x20, FIRE_4X, PMACTR_GROUP_STATE_OK },
		{ WIDE_CAPS, 2, 4, 0x40, RS_4X, PMACTR_GROUP_STATE_OK },
		{ 0x1300, 0, 1, 0x10, FIRE_4X, PMACTR_GROUP_STATE_OK },
		{ WIDE_CAPS, 2, 3, 0x20, RS_4X, PMACTR_GROUP_STATE_OK },
		{ WIDE_CAPS, 2, 13, 0x80, RS_4X, PMACTR_GROUP_STATE_OK },
		{ WIDE_CAPS, 2, 14, 0x40, RS_4X, PMACTR_GROUP_STATE_OK },
		{ WIDE_CAPS, 2, 5, 0x80, 0, PMACTR_GROUP_STATE_UNKNOWN_LAYOUT },
		{ WIDE_CAPS, 1, 2, 0x20, 0, PMACTR_GROUP_STATE_UNKNOWN_LAYOUT },
		{ WIDE_CAPS, 0, 2, 0x20, 0, PMACTR_GROUP_STATE_UNKNOWN_LAYOUT },
		{ WIDE_CAPS, 2, 2, 0x04, 0, PMACTR_GROUP_STATE_SLOW_LINK },
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		CASE("%zu", i);
		start(1, cases[i].caps);
		port(0)->knobs.fec_told = cases[i].told;
		port(1)->knobs.fec_told = cases[i].told;
		port(1)->knobs.fec_mode = cases[i].mode;
		port(1)->knobs.speed = cases[i].speed;
		*truth(1, UNCORRECTABLE) = 7;
		settle();
		EQ(present(1, FEC), cases[i].present);
		EQ(group_state(1, FEC), cases[i].state);
		EQ(counted(1, UNCORRECTABLE), 7 * (cases[i].present > NO_FEC));
	}
}

static void a_layout_that_is_inferred_has_to_add_up(void)
{
	start(1, WIDE_CAPS);
	port(1)->knobs.fec_mode = 13;
	*truth(1, LANE0) = 5000;
	*truth(1, LANE0 + 3) = 4000;
	*truth(1, SYMBOLS) = 9020;
	settle();
	EQ(counted(1, SYMBOLS), 9020);

	*truth(1, LANE0 + 1) = 70000;
	settle();
	EQ(counted(1, LANE0 + 1), 0);
	EQ(group_state(1, FEC), PMACTR_GROUP_STATE_FAILING);

	/* The sum fills before its lanes do. */
	*truth(1, LANE0) = 3U << 30;
	*truth(1, LANE0 + 1) = 3U << 30;
	*truth(1, SYMBOLS) = 3ULL << 31;
	rig_run_ms(70000);
	EQ(counted(1, LANE0 + 1), 3U << 30);
}

static void a_link_that_trains_is_asked_again_and_no_total_jumps(void)
{
	start(1, WIDE_CAPS);
	*truth(1, CORRECTED) = 5;
	*truth(1, LANE0 + 1) = 900;
	settle();
	port(1)->knobs.fec_mode = 1;
	retrain(1);
	EQ(present(1, FEC), FIRE_4X);
	*truth(1, LANE0) += 2;
	*truth(1, LANE0 + 3) += 1;
	settle();
	EQ(counted(1, CORRECTED), 8);

	port(1)->knobs.width = 1;
	retrain(1);
	port(1)->knobs.width = 2;
	retrain(1);
	EQ(counted(1, CORRECTED), 8);

	port(1)->knobs.fec_mode = 2;
	port(1)->knobs.width = 1;
	retrain(1);
	EQ(present(1, FEC), RS_1X);
	port(1)->knobs.fec_mode = 5;
	retrain(1);
	EQ(present(1, FEC), 0);
}

static void details_are_cleared_and_fec_never_is(void)
{
	unsigned int i;

	start(1, WIDE_CAPS);
	settle();
	for (i = 0; i < 4; i++) {
		*truth(1, MTU) += 62000;
		*truth(1, PMACTR_XMIT_DISCARDS) += 62000;
		rig_run_ms(1500);
	}
	EQ(counted(1, MTU), 248000);
	EQ(record(1)->tally[DETAILS]->lower_bound, 0);

	port(1)->calls.sets = 0;
	*truth(1, UNCORRECTABLE) = 1ULL << 33;
	*truth(1, CORRECTED) = 40;
	settle();
	clear_by_hand(port(1), CORRECTED);
	*truth(1, CORRECTED) += 2;
	rig.may_clear = false;
	*truth(1, MTU) += 60000;
	++*truth(1, PMACTR_XMIT_DISCARDS);
	settle();
	EQ(port(1)->calls.sets, 0);
	EQ(counted(1, UNCORRECTABLE), U32_MAX);
	EQ(counted(1, CORRECTED), 42);
	EQ(record(1)->tally[FEC]->lower_bound, 0xc);
}

static void a_sum_of_lanes_that_shrinks_adds_nothing(void)
{
	start(1, WIDE_CAPS);
	port(1)->knobs.fec_mode = 1;
	*truth(1, LANE0) = 10;
	*truth(1, LANE0 + 1) = 900;
	settle();
	clear_by_hand(port(1), LANE0);
	settle();
	EQ(counted(1, CORRECTED), 910);
}

static u64 packets_in_10_minutes(unsigned long groups)
{
	poller.node.groups = BIT(PMACTR_STANDARD) | groups;
	settle();
	rig.queries = 0;
	rig.smps = 0;
	rig_run_ms(600000);
	return rig.queries + rig.smps;
}

static void a_quiet_port_costs_a_quarter_more_at_most(void)
{
	u64 without;

	start(36, WIDE_CAPS);
	without = packets_in_10_minutes(0);
	EQ(port(1)->calls.optional_gets, 0);
	CHECK(4 * packets_in_10_minutes(BOTH) <= 5 * without);
	CHECK(rig.smps <= 660);
}

static void a_failing_group_costs_only_itself_and_is_left_alone(void)
{
	static const u32 attrs[] = { 0x10, 0x15, 0x1f }, faults[] = { SIM_REFUSE, SIM_TIMEOUT };
	unsigned int i, num;

	for (i = 0; i < 6; i++) {
		CASE("attribute %#x, fault %u", attrs[i / 2], faults[i % 2]);
		start(4, WIDE_CAPS);
		for (num = 1; num <= 4; num++) {
			port(num)->knobs.fault = faults[i % 2];
			port(num)->knobs.fault_attr = attrs[i / 2];
		}
		rig_run_ms(3600000);
		burst(4);
		expect_exact(4, 0);
		CHECK(!poller.node.schedule.failing);
		CHECK(port(1)->calls.faults && port(1)->calls.faults <= TRIES_IN_AN_HOUR);
		CHECK(group_state(1, i < 4 ? DETAILS : FEC) != PMACTR_GROUP_STATE_OK);
		EQ(group_state(4, i < 4 ? FEC : DETAILS), PMACTR_GROUP_STATE_OK);
		if (attrs[i / 2] == 0x15)
			EQ(present(1, DETAILS), 0x3c0);
	}
}

static void one_silent_port_does_not_starve_the_others(void)
{
	start(2, WIDE_CAPS);
	port(1)->knobs.fault = SIM_TIMEOUT;
	port(1)->knobs.fault_attr = 0x1f;
	settle();
	EQ(present(2, FEC), RS_4X);
}

static void a_driver_is_never_asked(void)
{
	rig_driver(NULL, NARROW_CAPS, false);
	poller.node.groups |= BOTH;
	expect_exact(1, 0);
	EQ(port(1)->calls.optional_gets, 0);
	EQ(group_state(1, FEC), PMACTR_GROUP_STATE_DIRECT);
}

static bool is_about_to_read_fec(void)
{
	return poller.sweeping && poller.cursor.query.attr == 0x1f;
}

static void the_reading_of_another_node_is_not_credited(void)
{
	start(1, WIDE_CAPS);
	settle();
	rig.nodes[1]->ports[1].truth[sim_id(UNCORRECTABLE)] = 99;
	rig_run_until(is_about_to_read_fec);
	rig.at_lid = rig.nodes[1];
	settle();
	EQ(counted(1, UNCORRECTABLE), 99);
	rig.at_lid = rig.nodes[0];
	settle();
	EQ(counted(1, UNCORRECTABLE), 0);
}

static void a_refused_gate_backs_off_beside_a_port_that_was_never_read(void)
{
	start(2, WIDE_CAPS);
	port(1)->knobs.fault = SIM_REFUSE;
	port(2)->knobs.fault = SIM_REFUSE;
	port(2)->knobs.fault_attr = 0x10;
	rig_run_ms(3600000);
	EQ(port(2)->calls.faults, TRIES_IN_AN_HOUR);
}

/* A reader takes the end of any sweep for fresh totals. */
static void every_sweep_of_a_local_port_reads_its_standard_counters(void)
{
	rig_local(NARROW_CAPS);
	poller.node.groups |= BOTH;
	port(1)->knobs.fault = SIM_REFUSE;
	port(1)->knobs.fault_attr = 0x15;
	while (port(1)->calls.faults < 6 || poller.sweeping)
		rig_step();
	CHECK(!poller.cursor.whole);
	CHECK(age_ms(1) < 10);
}

const struct test optional_tests[] = {
	TEST(each_counter_has_its_own_field),
	TEST(only_details_that_can_be_polled),
	TEST(one_false_option_mask_is_not_believed),
	TEST(the_layout_follows_the_mode),
	TEST(a_layout_that_is_inferred_has_to_add_up),
	TEST(a_link_that_trains_is_asked_again_and_no_total_jumps),
	TEST(details_are_cleared_and_fec_never_is),
	TEST(a_sum_of_lanes_that_shrinks_adds_nothing),
	TEST(a_quiet_port_costs_a_quarter_more_at_most),
	TEST(a_failing_group_costs_only_itself_and_is_left_alone),
	TEST(one_silent_port_does_not_starve_the_others),
	TEST(a_driver_is_never_asked),
	TEST(the_reading_of_another_node_is_not_credited),
	TEST(a_refused_gate_backs_off_beside_a_port_that_was_never_read),
	TEST(every_sweep_of_a_local_port_reads_its_standard_counters),
	{}
};
