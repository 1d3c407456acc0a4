// SPDX-License-Identifier: GPL-2.0
/* The link of a remote port: what it is, when it is read, and whether it is degraded. */
#include "rig.h"

enum { X1 = 0x01, X4 = 0x02, X8 = 0x04, X12 = 0x08, X2 = 0x10 };
enum { SDR = 0x01, DDR = 0x02, QDR = 0x04, FDR = 0x10, EDR = 0x20, HDR = 0x40, NDR = 0x80 };
enum { XDR = 0x100 };

static const struct pmactr_link *link_of(u8 num)
{
	return &record(num)->standard.link;
}

static void retrain(u8 num, u32 width, u32 speed)
{
	port(num)->knobs.width = width;
	port(num)->knobs.speed = speed;
	++*truth(num, PMACTR_LINK_RECOVERY);
	rig_run_ms(1000);
}

static void each_width_and_speed(void)
{
	static const struct {
		u32 width, speed, lanes, mbps;
		const char *name;
	} rates[] = {
		{ X1, SDR, 1, 2500, "SDR" }, { X12, DDR, 12, 60000, "DDR" },
		{ X8, QDR, 8, 80000, "QDR" }, { X4, FDR, 4, 56000, "FDR" },
		{ X4, EDR, 4, 100000, "EDR" }, { X2, HDR, 2, 100000, "HDR" },
		{ X4, NDR, 4, 400000, "NDR" }, { X4, XDR, 4, 800000, "XDR" },
	};
	unsigned int i;

	rig_switches(2, WIDE_CAPS);
	rig_run_ms(1500);
	for (i = 0; i < ARRAY_SIZE(rates); i++) {
		CASE("%s", rates[i].name);
		retrain(2, rates[i].width, rates[i].speed);
		EQ(pmactr_lanes(link_of(2)->active), rates[i].lanes);
		EQ(pmactr_mbps(link_of(2)->active), rates[i].mbps);
		CHECK(!strcmp(pmactr_speed_name(link_of(2)->active), rates[i].name));
		EQ(rig.link_changes, i + 1);
	}
	EQ(port(1)->calls.port_infos, 1);
}

static void a_link_that_returns_is_noticed_by_its_traffic(void)
{
	rig_switches(2, WIDE_CAPS);
	rig_run_ms(1500);
	port(2)->knobs.link = 0;
	++*truth(2, PMACTR_LINK_DOWNED);
	rig_run_ms(5000);
	EQ(link_of(2)->state, PMACTR_LINK_DOWN);
	CHECK(!pmactr_link_is_degraded(link_of(2)));

	port(2)->knobs.link = 1;
	port(2)->knobs.width = X1;
	++*truth(2, PMACTR_RCV_PACKETS);
	rig_run_ms(1000);
	CHECK(pmactr_link_is_degraded(link_of(2)));

	++*truth(2, PMACTR_RCV_PACKETS);
	rig_run_ms(1000);
	EQ(port(2)->calls.port_infos, 3);
}

static void an_idle_link_is_seen_to_become_active(void)
{
	rig_switches(36, WIDE_CAPS);
	rig_run_ms(1500);
	port(2)->knobs.inactive = 1;
	++*truth(2, PMACTR_LINK_DOWNED);
	rig_run_ms(10000);
	EQ(link_of(2)->state, IB_PORT_INIT);

	port(2)->knobs.inactive = 0;
	rig_run_ms(2000);
	EQ(link_of(2)->state, PMACTR_LINK_ACTIVE);

	/* Without a subnet manager, it is read less and less often. */
	port(3)->knobs.inactive = 1;
	++*truth(3, PMACTR_LINK_DOWNED);
	rig_run_ms(600000);
	CHECK(port(3)->calls.port_infos < 100);
}

static void every_link_is_read_now_and_then_within_the_budget(void)
{
	u64 smps;
	int num;

	rig_switches(36, WIDE_CAPS);
	rig_run_ms(1500);
	smps = rig.smps;
	for (num = 1; num <= 36; num++)
		port(num)->knobs.speed = FDR;
	rig_run_ms(1500 * 1000);
	EQ(rig.link_changes, 36);
	CHECK(rig.smps - smps <= 1650);
}

static void a_link_that_cannot_be_read_is_not_shown_and_is_read_later(void)
{
	int num;

	rig_switches(36, WIDE_CAPS);
	rig_run_ms(1500);
	port(0)->knobs.lost_attr = PMACTR_ATTR_PORT_INFO;
	for (num = 1; num <= 36; num++)
		++*truth(num, PMACTR_LINK_RECOVERY);
	rig_run_ms(1500);
	CHECK(port(0)->calls.lost_smps <= 3 && age_ms(36) <= 1600);
	EQ(row_of(&poller, 36).link.state, 0);

	rig_run_ms(10000);
	port(0)->knobs.lost_attr = 0;
	retrain(36, X1, EDR);
	EQ(pmactr_lanes(row_of(&poller, 36).link.active), 1);
}

static void a_counter_that_falls_has_every_link_of_its_node_read_at_once(void)
{
	rig_switches(36, WIDE_CAPS);
	poller.node.interval_ms = 3600000;
	*truth(36, PMACTR_RCV_DATA) = 1000;
	rig_run_ms(1500);

	port(1)->knobs.link = 0;
	clear_by_hand(port(36), PMACTR_RCV_DATA);
	pmactr_node_refresh(&poller.node);
	rig_run_ms(100);
	EQ(link_of(1)->state, PMACTR_LINK_DOWN);
}

static void a_link_that_is_slow_on_purpose_is_not_degraded(void)
{
	rig_switches(1, WIDE_CAPS);
	port(1)->knobs.speeds |= HDR;
	rig_run_ms(1500);
	CHECK(!pmactr_link_is_degraded(link_of(1)));

	retrain(1, X4, FDR);
	CHECK(pmactr_link_is_degraded(link_of(1)));
	port(1)->knobs.speeds = SDR | FDR;
	retrain(1, X4, FDR);
	CHECK(!pmactr_link_is_degraded(link_of(1)));

	/* With all extended speeds off, the field holds 30. */
	port(1)->knobs.speeds = SDR | DDR | QDR;
	retrain(1, X4, QDR);
	CHECK(!pmactr_link_is_degraded(link_of(1)));
}

static void a_peer_is_judged_by_both_ends_from_the_start(void)
{
	static const struct {
		u32 own_speeds, width;
		bool degraded;
	} cables[] = { { 0x37, X4, false }, { 0x77, X4, true }, { 0x37, X2, true } };
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(cables); i++) {
		CASE("cable %u", i);
		rig_peer(WIDE_CAPS);
		port(1)->knobs.speeds |= HDR;
		port(1)->knobs.width = cables[i].width;
		rig.nodes[1]->ports[1].knobs.speeds = cables[i].own_speeds;
		rig_run_ms(1500);
		EQ(pmactr_link_is_degraded(link_of(1)), cables[i].degraded);
	}
}

static bool about_to_read_a_link(void)
{
	return poller.sweeping && poller.cursor.query.attr == PMACTR_ATTR_PORT_INFO;
}

static void the_link_of_another_node_is_not_taken(void)
{
	rig_switches(1, WIDE_CAPS);
	rig_run_ms(1500);
	++*truth(1, PMACTR_LINK_DOWNED);
	rig_run_until(about_to_read_a_link);
	rig.at_lid = rig.nodes[1];
	rig.at_lid->ports[1].knobs.width = X1;
	rig_run_ms(3000);
	EQ(pmactr_lanes(rig.records[0][1].standard.link.active), 4);
	EQ(rig.link_changes, 0);
}

static void links_that_time_out_hold_up_no_counters(void)
{
	int i;

	rig_switches(36, WIDE_CAPS);
	*truth(36, PMACTR_RCV_DATA) = 1000;
	rig_run_ms(1500);
	port(0)->knobs.lost_attr = PMACTR_ATTR_PORT_INFO;
	clear_by_hand(port(36), PMACTR_RCV_DATA);

	for (i = 0; i < 300; i++) {
		if (i == 50) {
			port(20)->knobs.fault = SIM_REFUSE;
			port(20)->knobs.fault_count = 1;
		}
		rig_run_ms(100);
		CHECK(age_ms(20) <= 2100 + TIMEOUT_MS);
	}
}

static void a_port_event_does_not_bring_back_a_link_that_could_not_be_read(void)
{
	rig_switches(1, WIDE_CAPS);
	rig_run_ms(1500);
	port(0)->knobs.lost_attr = PMACTR_ATTR_PORT_INFO;
	retrain(1, X1, EDR);
	rig_run_ms(5000);
	rig_cancel();
	pmactr_node_event(&poller.node, rig.now);
	EQ(row_of(&poller, 1).link.state, 0);
}

const struct test link_tests[] = {
	TEST(each_width_and_speed),
	TEST(a_link_that_returns_is_noticed_by_its_traffic),
	TEST(an_idle_link_is_seen_to_become_active),
	TEST(every_link_is_read_now_and_then_within_the_budget),
	TEST(a_link_that_cannot_be_read_is_not_shown_and_is_read_later),
	TEST(a_counter_that_falls_has_every_link_of_its_node_read_at_once),
	TEST(a_link_that_is_slow_on_purpose_is_not_degraded),
	TEST(a_peer_is_judged_by_both_ends_from_the_start),
	TEST(the_link_of_another_node_is_not_taken),
	TEST(links_that_time_out_hold_up_no_counters),
	TEST(a_port_event_does_not_bring_back_a_link_that_could_not_be_read),
	{}
};
