// SPDX-License-Identifier: GPL-2.0
/* When totals began and rose, and what is reported of them. */
#include "rig.h"

#define ID	PMACTR_SYMBOL_ERROR

static void old_errors_are_initial_and_no_rise(void)
{
	rig_local(NARROW_CAPS);
	*truth(1, ID) = 40;
	expect_exact(1, 0);
	EQ(record(1)->standard.count[ID].initial, 40);
	EQ(record(1)->standard.count[ID].rose_at, 0);
	EQ(rig.news.errors, 0);
}

/* The driver's narrow counter may be full, or someone may have cleared it alone. */
static void old_errors_that_a_stand_in_could_not_show_are_initial_too(void)
{
	const unsigned int id = PMACTR_LINK_INTEGRITY;
	int cleared;

	for (cleared = 0; cleared <= 1; cleared++) {
		CASE("cleared %d", cleared);
		rig_driver(&mlx5_kind, WIDE_CAPS, true);
		rig_set_link(false);
		*truth(1, id) = 40;
		port(1)->narrow_base[sim_id(id)] = 40 * cleared;
		rig_run_ms(1500);
		EQ(total(1, id), cleared ? 0 : 15);
		*truth(1, id) += 2;
		rig_run_ms(1500);

		rig_set_link(true);
		rig_run_ms(1500);
		EQ(total(1, id), 42);
		EQ(record(1)->standard.count[id].initial, 40);
		EQ(rig.rises[0][1], 2);
		EQ(pmactr_since_reset(&record(1)->standard.count[id]), 42);
	}
}

static void errors_and_waiting_have_a_last_rise_and_traffic_has_none(void)
{
	const struct pmactr_count *count;
	ktime_t before;

	rig_local(NARROW_CAPS);
	count = record(1)->standard.count;
	expect_exact(1, 0);
	before = rig.now;
	*truth(1, ID) += 3;
	*truth(1, PMACTR_XMIT_WAIT) += 5;
	*truth(1, PMACTR_RCV_DATA) += 7;
	expect_exact(1, 0);

	CHECK(count[ID].rose_at > before && count[ID].rose_at < ktime_add_ms(before, 1100));
	EQ(count[PMACTR_XMIT_WAIT].rose_at, count[ID].rose_at);
	EQ(count[PMACTR_RCV_DATA].rose_at, 0);
	EQ(rig.news.errors, BIT(ID));
}

static void only_the_clears_of_others_are_news(void)
{
	rig_local(NARROW_CAPS);
	expect_exact(1, 0);
	*truth(1, ID) = 62000;
	*truth(1, PMACTR_RCV_ERRORS) = 5;
	expect_exact(1, 0);
	EQ(port(1)->calls.sets, 1);
	EQ(rig.news.cleared, 0);

	clear_by_hand(port(1), PMACTR_RCV_ERRORS);
	expect_exact(1, BIT(PMACTR_RCV_ERRORS));
	EQ(rig.news.cleared, BIT(PMACTR_RCV_ERRORS));
}

static void a_counter_is_saturated_until_it_is_cleared(void)
{
	rig_switches(1, NARROW_CAPS);
	rig.may_clear = false;
	expect_exact(1, 0);
	*truth(1, ID) = 65535;
	*truth(1, PMACTR_RCV_ERRORS) = 65534;
	expect_exact(1, BIT(ID));
	EQ(pmactr_tally_saturated(&record(1)->standard), BIT(ID));
	EQ(rig.news.saturated, BIT(ID));

	rig.may_clear = true;
	expect_exact(1, BIT(ID));
	EQ(pmactr_tally_saturated(&record(1)->standard), 0);
}

/* Let errors happen, wait until they are reported, and return what was said of them. */
static struct pmactr_news rise(u64 count)
{
	rig.news = (struct pmactr_news){};
	*truth(1, ID) += count;
	while (!(rig.news.errors & BIT(ID)))
		rig_step();
	while (poller.sweeping)
		rig_step();
	return rig.news;
}

static void only_the_first_rise_after_an_outage_was_unread(void)
{
	int fault;

	for (fault = 0; fault < 3; fault++) {
		CASE("fault %d", fault);
		rig_switches(2, NARROW_CAPS);
		expect_exact(1, 0);
		EQ(rise(1).unread, 0);

		rig.at_lid = fault == 0 ? NULL : rig.at_lid;
		port(1)->knobs.fault = fault == 1 ? SIM_REFUSE : 0;
		rig_set_link(fault != 2);
		rig_run_ms(10000);
		CHECK(state(1) != PMACTR_STATE_OK);

		rig.at_lid = rig.nodes[0];
		port(1)->knobs.fault = 0;
		rig_set_link(true);
		EQ(rise(1).unread, BIT(ID));
		EQ(rise(1).unread, 0);
	}
}

static void a_port_that_its_driver_reads_is_not_unread(void)
{
	rig_driver(&mlx5_kind, NARROW_CAPS, true);
	expect_exact(1, 0);
	rig_set_link(false);
	EQ(rise(1).unread, 0);
	rig_set_link(true);
	EQ(rise(1).unread, 0);
}

static void errors_beside_a_flap_belong_to_it(void)
{
	rig_switches(1, NARROW_CAPS);
	expect_exact(1, 0);
	EQ(rise(1).link_lost, 0);
	*truth(1, PMACTR_LINK_DOWNED) += 1;
	EQ(rise(1).link_lost, BIT(ID));
	EQ(rise(1).link_lost, 0);
}

static void take_link_down(void)
{
	rig_switches(1, NARROW_CAPS);
	expect_exact(1, 0);
	port(1)->knobs.link = 0;
	*truth(1, PMACTR_LINK_DOWNED) += 1;
	expect_exact(1, 0);
}

/* A large rise is credited before its clear, and so before the link is read again. */
static void errors_belong_to_a_loss_until_the_link_is_back(void)
{
	take_link_down();
	EQ(rise(1).link_lost, BIT(ID));
	EQ(rise(50000).link_lost, BIT(ID));
	EQ(rise(1).link_lost, BIT(ID));
	port(1)->knobs.link = 1;
	EQ(rise(1).link_lost, BIT(ID));
	EQ(rise(1).link_lost, 0);
}

static void a_link_that_cannot_be_read_excuses_errors_only_once(void)
{
	take_link_down();
	port(1)->knobs.link = 1;
	port(1)->knobs.lost_attr = PMACTR_ATTR_PORT_INFO;
	rise(1);
	EQ(rise(1).link_lost, 0);
	port(1)->knobs.lost_attr = 0;
	rig_cancel();
	EQ(rise(1).link_lost, 0);
}

/* A peer that has restarted shows no link_downed. */
static void a_peer_loses_its_link_with_ours(void)
{
	rig_peer(NARROW_CAPS);
	expect_exact(1, 0);
	rig_set_link(false);
	rig_run_ms(3000);
	rig_set_link(true);
	EQ(rise(1).link_lost, BIT(ID));
	EQ(rise(1).link_lost, 0);
}

static void a_group_that_is_read_later_still_knows_of_the_loss(void)
{
	const unsigned int id = PMACTR_FIRST_FEC;

	rig_switches(1, NARROW_CAPS & ~BIT(14));
	poller.node.groups |= BIT(PMACTR_FEC);
	rig_run_ms(1500);
	*truth(1, PMACTR_LINK_DOWNED) += 1;
	*truth(1, id) += 1;
	rig_run_ms(10000);
	EQ(rig.optional_link_lost, BIT_ULL(id));
}

const struct test history_tests[] = {
	TEST(old_errors_are_initial_and_no_rise),
	TEST(old_errors_that_a_stand_in_could_not_show_are_initial_too),
	TEST(errors_and_waiting_have_a_last_rise_and_traffic_has_none),
	TEST(only_the_clears_of_others_are_news),
	TEST(a_counter_is_saturated_until_it_is_cleared),
	TEST(only_the_first_rise_after_an_outage_was_unread),
	TEST(a_port_that_its_driver_reads_is_not_unread),
	TEST(errors_beside_a_flap_belong_to_it),
	TEST(errors_belong_to_a_loss_until_the_link_is_back),
	TEST(a_link_that_cannot_be_read_excuses_errors_only_once),
	TEST(a_peer_loses_its_link_with_ours),
	TEST(a_group_that_is_read_later_still_knows_of_the_loss),
	{}
};
