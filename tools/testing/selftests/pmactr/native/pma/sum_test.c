// SPDX-License-Identifier: GPL-2.0
/* A switch's sum spares queries, and hides no error for long. */
#include "rig.h"

#define ID	PMACTR_SYMBOL_ERROR
#define PORTS	20

/* AllPortSelect, narrow errors and wide traffic. */
#define SUM_CAPS	0x1300ULL

static void start_with_old_errors(void)
{
	rig_switches(PORTS, SUM_CAPS);
	*truth(3, ID) = 40;
	rig_run_ms(3500);
}

static u64 queries_in_10_sweeps(void)
{
	u64 before = rig.queries;

	rig_run_ms(10000);
	return rig.queries - before;
}

static void a_still_sum_spares_the_error_queries(void)
{
	int num;

	start_with_old_errors();
	EQ(queries_in_10_sweeps(), 10 * (1 + PORTS) + PORTS);
	for (num = 1; num <= PORTS; num++)
		CHECK(pmactr_tally_age_ms(&totals(num)->tally, rig.now) <= 1000);
}

static void any_rise_shows_at_the_next_sweep(void)
{
	unsigned long counters;
	unsigned int id;

	start_with_old_errors();
	counters = totals(1)->tally.plan.from[PMACTR_NARROW];
	for_each_set_bit(id, &counters, PMACTR_COUNTERS) {
		CASE("%s", pmactr_counters[id].name);
		++*truth(1 + id, id);
		rig_run_ms(1000);
		EQ(total(1 + id, id), *truth(1 + id, id));
		rig_run_ms(2000);
	}
}

static void a_sum_at_its_ceiling_spares_nothing(void)
{
	int num;

	start_with_old_errors();
	rig.may_clear = false;
	for (num = 1; num <= 3; num++)
		*truth(num, PMACTR_LINK_INTEGRITY) = 5;
	rig_run_ms(3000);
	for (num = 4; num <= PORTS; num++) {
		*truth(num, PMACTR_LINK_INTEGRITY) = 1;
		rig_run_ms(1000);
		EQ(total(num, PMACTR_LINK_INTEGRITY), 1);
	}
}

static void a_clear_that_hides_a_rise_only_delays_it(void)
{
	start_with_old_errors();
	clear_by_hand(port(3), ID);
	*truth(8, ID) = 40;
	rig_run_ms(10000);
	EQ(total(8, ID), 40);
	expect_exact(3, BIT(ID));
}

static void an_own_clear_hides_nothing(void)
{
	int round;

	start_with_old_errors();
	for (round = 1; round <= 5; round++) {
		*truth(round + 3, ID) += 50000;
		rig_run_ms(1000);
		EQ(total(round + 3, ID), 50000);
	}
}

static void a_false_sum_is_found_out(void)
{
	int num;

	rig_switches(PORTS, SUM_CAPS);
	port(0)->knobs.false_sum = 1;
	rig_run_ms(3500);
	*truth(8, ID) = 1;
	rig_run_ms(11000);
	EQ(total(8, ID), 1);

	for (num = 9; num <= PORTS; num++) {
		*truth(num, ID) = 1;
		rig_run_ms(1000);
		EQ(total(num, ID), 1);
	}
}

static void a_switch_that_fails_the_sum_is_soon_not_asked(void)
{
	static const enum sim_fault faults[] = { SIM_REFUSE, SIM_TIMEOUT, SIM_WRONG_PORT };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(faults); i++) {
		CASE("fault %u", faults[i]);
		rig_switches(PORTS, SUM_CAPS);
		port(0)->knobs.fault = faults[i];
		port(0)->knobs.fault_attr = 0x12;
		burst(5);
		rig_run_ms(60000);
		expect_exact(5, 0);
		EQ(port(0)->calls.faults, 3);
	}
}

static void no_sum_where_it_cannot_help(void)
{
	static const struct {
		u64 caps;
		u8 ports;
	} nodes[] = { { 0x1200, PORTS }, { 0x1100, PORTS }, { WIDE_CAPS, PORTS }, { SUM_CAPS, 3 } };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(nodes); i++) {
		CASE("node %u", i);
		rig_switches(nodes[i].ports, nodes[i].caps);
		expect_exact(1, 0);
		EQ(port(0)->calls.narrow_gets, 0);
	}
}

const struct test sum_tests[] = {
	TEST(a_still_sum_spares_the_error_queries),
	TEST(any_rise_shows_at_the_next_sweep),
	TEST(a_sum_at_its_ceiling_spares_nothing),
	TEST(a_clear_that_hides_a_rise_only_delays_it),
	TEST(an_own_clear_hides_nothing),
	TEST(a_false_sum_is_found_out),
	TEST(a_switch_that_fails_the_sum_is_soon_not_asked),
	TEST(no_sum_where_it_cannot_help),
	{}
};
