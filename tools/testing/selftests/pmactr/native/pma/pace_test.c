// SPDX-License-Identifier: GPL-2.0
/* How often ports are read: silent ones, hot ones and their neighbours. */
#include "rig.h"

#define ID	PMACTR_SYMBOL_ERROR
#define STORM	200000

static void set_rate(u8 num, u64 rate)
{
	sim_advance(port(num));
	port(num)->rising = sim_id(ID);
	port(num)->rate = rate;
	port(num)->risen = 0;
	port(num)->rising_since = rig.now;
}

static u64 packets_in(unsigned int ms)
{
	u64 before = rig.queries + rig.smps;

	rig_run_ms(ms);
	return rig.queries + rig.smps - before;
}

static void silent_ports_cost_only_themselves(void)
{
	u64 sweeps;
	int num;

	rig_switches(36, NARROW_CAPS);
	rig.may_clear = false;
	for (num = 2; num <= 4; num++)
		port(num)->knobs.fault = SIM_TIMEOUT;
	*truth(9, ID) = 7;
	rig_run_ms(3200);
	EQ(total(9, ID), 7);

	sweeps = port(9)->calls.narrow_gets;
	for (num = 0; num < 600; num++) {
		rig_run_ms(100);
		CHECK(age_ms(9) <= 1100 + TIMEOUT_MS);
	}
	CHECK(port(9)->calls.narrow_gets - sweeps >= 55);
	for (num = 1; num <= 5; num++)
		EQ(state(num), num >= 2 && num <= 4 ? PMACTR_STATE_FAILING : PMACTR_STATE_OK);

	port(3)->knobs.fault = SIM_NO_FAULT;
	burst(3);
	rig_run_ms(65000);
	expect_exact(3, 0);
}

static void bursts_after_the_first_are_counted(void)
{
	unsigned int remote, i;
	u64 before, missed;

	for (remote = 0; remote <= 1; remote++) {
		CASE("remote %u", remote);
		if (remote)
			rig_switches(36, NARROW_CAPS);
		else
			rig_local(NARROW_CAPS);

		for (i = 0; i < 20; i++) {
			rig_run_ms(4500 + 137 * i % 1000);
			before = *truth(1, ID);
			missed = before - total(1, ID);
			set_rate(1, STORM);
			rig_run_ms(2000);
			set_rate(1, 0);
			rig_run_ms(1100);
			if (i)
				CHECK(100 * (*truth(1, ID) - total(1, ID) - missed) <=
				      5 * (*truth(1, ID) - before));
		}
	}
}

static void a_port_that_has_calmed_down_costs_no_more(void)
{
	u64 at_rest;

	rig_local(NARROW_CAPS);
	rig_run_ms(500);
	at_rest = packets_in(100000);
	CHECK(at_rest <= 200);
	set_rate(1, STORM);
	rig_run_ms(2000);
	set_rate(1, 0);
	rig_run_ms(130000);
	CHECK(packets_in(100000) <= at_rest + 2);
}

static void one_hot_port_does_not_drag_its_switch_along(void)
{
	u64 at_rest, neighbour;

	rig_switches(36, NARROW_CAPS);
	rig_run_ms(1500);
	at_rest = packets_in(5000);
	set_rate(7, STORM);
	rig_run_ms(3000);

	neighbour = port(8)->calls.wide_gets;
	CHECK(packets_in(5000) <= at_rest + 600);
	CHECK(port(8)->calls.wide_gets - neighbour <= 5);
	CHECK(port(7)->calls.sets > 25);
}

static void a_port_that_may_not_be_cleared_is_never_hurried(void)
{
	u64 at_rest;

	rig_switches(1, NARROW_CAPS);
	rig.may_clear = false;
	rig_run_ms(1500);
	at_rest = packets_in(10000);
	set_rate(1, STORM);
	/* A new ceiling is read twice. */
	CHECK(packets_in(10000) <= at_rest + 1);
	EQ(port(1)->calls.sets, 0);
}

static bool sweeping(void)
{
	return poller.sweeping;
}

static void a_node_keeps_to_its_phase_over_a_port_event(void)
{
	unsigned int phase, i;

	for (phase = 0; phase < 0x10000; phase += 0x4000) {
		CASE("phase %#x", phase);
		rig_switches(36, NARROW_CAPS);
		poller.node.phase = phase;
		for (i = 0; i < 10; i++) {
			poller.event = !(i % 2);
			rig_run_until(sweeping);
			EQ(ktime_ms_delta(rig.now, 0) % 1000, i ? phase * 1000 >> 16 : 0);
			rig_run_ms(100);
		}
	}
}

const struct test pace_tests[] = {
	TEST(silent_ports_cost_only_themselves),
	TEST(bursts_after_the_first_are_counted),
	TEST(a_port_that_has_calmed_down_costs_no_more),
	TEST(one_hot_port_does_not_drag_its_switch_along),
	TEST(a_port_that_may_not_be_cleared_is_never_hurried),
	TEST(a_node_keeps_to_its_phase_over_a_port_event),
	{}
};
