// SPDX-License-Identifier: GPL-2.0
/* What was read from a remote node is kept, and goes to no other. */
#include "rig.h"

#define ID	PMACTR_SYMBOL_ERROR

static bool clear_is_confirmed(void)
{
	return record(1)->held[PMACTR_STANDARD] &&
	       record(1)->held[PMACTR_STANDARD]->count[ID].own_clears;
}

static bool last_port_is_next(void)
{
	return poller.sweeping && poller.cursor.query.port == rig.nodes[0]->nr_ports;
}

static bool about_to_set(void)
{
	return poller.sweeping && poller.cursor.query.clear;
}

static bool between_sweeps(void)
{
	return !poller.sweeping;
}

static void read_and_clear_50000(void)
{
	rig_switches(4, NARROW_CAPS);
	*truth(1, ID) = 62000;
	rig_run_until(clear_is_confirmed);
}

static void a_later_attribute_is_refused(void)
{
	int num;

	read_and_clear_50000();
	for (num = 1; num <= 4; num++) {
		port(num)->knobs.fault = SIM_REFUSE;
		port(num)->knobs.fault_attr = 0x1d;
	}
	rig_run_ms(2000);
	EQ(total(1, ID), 62000);

	for (num = 1; num <= 4; num++)
		port(num)->knobs.fault = SIM_NO_FAULT;
	*truth(1, ID) += 5;
	expect_exact(1, 0);
}

static void a_port_event_comes_at_a_later_port(void)
{
	read_and_clear_50000();
	rig_run_until(last_port_is_next);
	rig_cancel();
	*truth(1, ID) += 5;
	expect_exact(1, 0);
}

/* Only the held reading knows of these events, since someone else then wipes them. */
static void a_reading_is_held_while_the_guid_is_in_doubt(void)
{
	rig_switches(4, NARROW_CAPS);
	expect_exact(1, 0);
	*truth(1, ID) = 700;
	rig.lose_smps = 5;
	rig_run_until(last_port_is_next);
	clear_by_hand(port(1), ID);
	rig_run_ms(2000);
	EQ(total(1, ID), 0);
	expect_exact(1, BIT(ID));
}

static void a_held_reading_goes_to_no_other_node(void)
{
	int lost;

	for (lost = 0; lost <= 1; lost++) {
		CASE("%d lost", lost);
		rig_switches(4, NARROW_CAPS);
		rig.nodes[1]->ports[4].truth[sim_id(ID)] = 1000;
		expect_exact(4, 0);
		rig_run_until(last_port_is_next);
		rig.at_lid = rig.nodes[1];
		rig.lose_smps = lost;
		rig_run_ms(3000);
		EQ(poller.bound, 1);
		EQ(total(4, ID), 1000);

		rig.at_lid = rig.nodes[0];
		expect_exact(4, 0);
	}
}

static void a_set_goes_only_to_a_node_that_has_just_proved_itself(void)
{
	u64 smps;

	rig_switches(4, NARROW_CAPS);
	expect_exact(1, 0);
	*truth(3, ID) = 62000;
	smps = rig.smps;
	rig_run_until(about_to_set);
	EQ(rig.smps, smps + 1);
	EQ(total(3, ID), 62000);

	/* Another node's full counter is read as if it were ours, and is not cleared as ours. */
	rig_run_until(between_sweeps);
	rig.at_lid = rig.nodes[1];
	rig.at_lid->ports[2].truth[sim_id(ID)] = 63000;
	rig_run_until(about_to_set);
	EQ(poller.bound, 1);
	EQ(rig.records[0][2].standard.count[ID].total, 0);
}

static void totals_counted_by_lid_pass_to_the_guid(void)
{
	rig_switches(1, NARROW_CAPS);
	poller.node.finder.may_be_anonymous = true;
	port(0)->knobs.smp = 0;
	*truth(1, ID) = 62000;
	expect_exact(1, 0);
	EQ(poller.node.finder.found.guid, 0);
	EQ(port(1)->calls.sets, 1);

	port(0)->knobs.smp = 1;
	rig_cancel();
	*truth(1, ID) += 5;
	expect_exact(1, 0);
	EQ(poller.node.finder.found.guid, 1);
}

static void a_node_that_ignores_smps_is_asked_ever_more_rarely(void)
{
	int anonymous;

	for (anonymous = 0; anonymous <= 1; anonymous++) {
		rig_switches(1, NARROW_CAPS);
		poller.node.finder.may_be_anonymous = anonymous;
		port(0)->knobs.smp = 0;
		rig_run_ms(3600000);
		EQ(rig.smps, TRIES_IN_AN_HOUR);
		EQ(state(1), anonymous ? PMACTR_STATE_OK : PMACTR_STATE_FAILING);

		port(0)->knobs.smp = 1;
		rig_run_ms(3600000);
		expect_exact(1, 0);
		EQ(poller.node.finder.found.guid, 1);
	}
}

static void a_node_that_gave_its_guid_is_not_counted_without_it(void)
{
	rig_switches(1, NARROW_CAPS);
	poller.node.finder.may_be_anonymous = true;
	expect_exact(1, 0);
	port(0)->knobs.smp = 0;
	*truth(1, ID) = 62000;
	rig_run_ms(600000);
	EQ(state(1), PMACTR_STATE_FAILING);
	EQ(total(1, ID), 0);
	EQ(port(1)->calls.sets, 0);
}

static void a_peer_watch_outlives_a_long_loss_of_smps(void)
{
	rig_peer(NARROW_CAPS);
	expect_exact(1, 0);
	port(0)->knobs.smp = 0;
	rig_run_ms(600000);
	EQ(state(1), PMACTR_STATE_FAILING);

	port(0)->knobs.smp = 1;
	burst(1);
	rig_run_ms(60000);
	expect_exact(1, 0);
}

static void a_guid_is_followed_to_its_new_lid_but_one_lost_packet_asks_nobody(void)
{
	rig_switches(1, NARROW_CAPS);
	poller.node.finder.way = PMACTR_BY_GUID;
	poller.node.finder.wanted = rig.nodes[0]->guid;
	expect_exact(1, 0);
	rig.lose_smps = 1;
	expect_exact(1, 0);
	EQ(rig.paths, 0);

	rig.lid++;
	burst(1);
	expect_exact(1, 0);
	EQ(rig.paths, 1);
}

static void a_sweep_at_rest_costs_one_smp(void)
{
	static const unsigned int intervals[] = { 100, 1000, 60000 };
	unsigned int i, way;
	u64 smps, sweeps;

	for (way = PMACTR_BY_CABLE; way <= PMACTR_BY_LID; way++) {
		for (i = 0; i < ARRAY_SIZE(intervals); i++) {
			CASE("way %u, %u ms", way, intervals[i]);
			rig_switches(1, NARROW_CAPS);
			poller.node.finder.way = way;
			poller.node.interval_ms = intervals[i];
			expect_exact(1, 0);

			smps = rig.smps;
			sweeps = port(1)->calls.wide_gets;
			strcpy((char *)rig.at_lid->description, "renamed");
			rig_run_ms(1000 * intervals[i]);
			CHECK(10 * (rig.smps - smps) <= 11 * (port(1)->calls.wide_gets - sweeps));
			CHECK(!strcmp(poller.node.finder.found.description, "renamed"));
		}
	}
}

const struct test remote_tests[] = {
	TEST(a_later_attribute_is_refused),
	TEST(a_port_event_comes_at_a_later_port),
	TEST(a_reading_is_held_while_the_guid_is_in_doubt),
	TEST(a_held_reading_goes_to_no_other_node),
	TEST(a_set_goes_only_to_a_node_that_has_just_proved_itself),
	TEST(totals_counted_by_lid_pass_to_the_guid),
	TEST(a_node_that_ignores_smps_is_asked_ever_more_rarely),
	TEST(a_node_that_gave_its_guid_is_not_counted_without_it),
	TEST(a_peer_watch_outlives_a_long_loss_of_smps),
	TEST(a_guid_is_followed_to_its_new_lid_but_one_lost_packet_asks_nobody),
	TEST(a_sweep_at_rest_costs_one_smp),
	{}
};
