// SPDX-License-Identifier: GPL-2.0
/* A local port's choice between the agent and its driver. */
#include "rig.h"

static void a_silent_agent_gives_way_to_the_driver_for_good(void)
{
	rig_driver(NULL, NARROW_CAPS, true);
	port(1)->knobs.qp1 = 0;
	while (state(1) != PMACTR_STATE_OK) {
		EQ(state(1), PMACTR_STATE_PROBING);
		rig_step();
	}
	EQ(rig.queries - port(1)->calls.direct_calls, PMACTR_TRIES);

	port(1)->knobs.qp1 = 1;
	rig_cancel();
	burst(1);
	expect_exact(1, 0);
	CHECK(rig.transport.direct);
}

static void an_agent_that_has_counted_is_never_replaced(void)
{
	rig_driver(&mlx5_kind, NARROW_CAPS, true);
	expect_exact(1, 0);
	port(1)->knobs.qp1 = 0;
	rig_run_ms(100000);
	EQ(state(1), PMACTR_STATE_FAILING);
	EQ(port(1)->calls.direct_calls, 0);
}

static void an_agent_that_refuses_is_not_replaced(void)
{
	rig_driver(NULL, NARROW_CAPS, true);
	port(1)->knobs.fault = SIM_REFUSE;
	rig_run_ms(10000);
	EQ(state(1), PMACTR_STATE_FAILING);
	EQ(port(1)->calls.direct_calls, 0);
}

static void a_limited_member_never_tries_the_agent(void)
{
	rig_driver(NULL, NARROW_CAPS, true);
	rig.limited = true;
	expect_exact(1, 0);
	EQ(rig.queries, port(1)->calls.direct_calls);
}

static void a_driver_without_a_pma_is_asked_once(void)
{
	static const struct sim_kind silent_kind = { "silent", .no_reply = true };
	int link_down;

	for (link_down = 0; link_down <= 1; link_down++) {
		CASE("link down %d", link_down);
		rig_driver(&silent_kind, NARROW_CAPS, true);
		rig_set_link(!link_down);
		rig_run_ms(100000);
		EQ(port(1)->calls.direct_calls, 1);
		EQ(state(1), link_down ? PMACTR_STATE_LINK_DOWN : PMACTR_STATE_FAILING);
	}
}

static void the_agent_is_tried_again_if_the_driver_fails_too(void)
{
	rig_driver(NULL, NARROW_CAPS, true);
	port(1)->knobs.qp1 = 0;
	port(1)->knobs.fault = SIM_FAIL;
	rig_run_ms(100000);
	EQ(state(1), PMACTR_STATE_FAILING);
	CHECK(port(1)->calls.faults < 100);

	port(1)->knobs.qp1 = 1;
	while (rig.transport.direct) {
		CHECK(rig.now < ktime_add_ms(0, 3600000));
		rig_step();
	}
	port(1)->knobs.fault = SIM_NO_FAULT;
	expect_exact(1, 0);
	CHECK(!rig.transport.direct);
}

const struct test transport_tests[] = {
	TEST(a_silent_agent_gives_way_to_the_driver_for_good),
	TEST(an_agent_that_has_counted_is_never_replaced),
	TEST(an_agent_that_refuses_is_not_replaced),
	TEST(a_limited_member_never_tries_the_agent),
	TEST(a_driver_without_a_pma_is_asked_once),
	TEST(the_agent_is_tried_again_if_the_driver_fails_too),
	{}
};
