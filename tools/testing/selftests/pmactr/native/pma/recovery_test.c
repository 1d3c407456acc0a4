// SPDX-License-Identifier: GPL-2.0
/*
 * The model of recovery. Each run has minutes of random trouble: lost SMPs, reboots, links
 * that change, new LIDs, refused queries and a driver that stands in. Some runs have two
 * watches of one node. Once the trouble stops, totals, links and states must come to the
 * truth within the longest backoff. SEED and RUNS in the environment choose other runs.
 */
#include "rig.h"

#define PORTS		8
#define TROUBLES	25
#define ID		PMACTR_LINK_INTEGRITY
#define OLD_ERRORS	40

/* Enough for the sweeps and retries that follow the last pause. */
#define SLACK_MS	10000

static struct {
	u64 totals[PORTS + 1];
	u64 traffic;	/* what each port sends between two reboots, which is less each time */
} model;

static unsigned int below(unsigned int limit)
{
	return random() % limit;
}

static bool is_local(void)
{
	return pmactr_is_local(&poller.node);
}

static u8 nr_ports(void)
{
	return rig.nodes[0]->nr_ports;
}

/* Let time pass. No total may fall or pass the truth, and no old error may count as new. */
static void run_ms(unsigned int ms)
{
	ktime_t end = ktime_add_ms(rig.now, ms);
	u8 num;

	while (rig.now < end) {
		rig_run_ms(min(ms, 500U));
		for (num = 1; num <= nr_ports(); num++) {
			const struct pmactr_count *count = &rig.records[0][num].standard.count[ID];

			CHECK(count->total >= model.totals[num] && count->total <= *truth(num, ID));
			CHECK(pmactr_risen(count) <= *truth(num, ID) - OLD_ERRORS);
			model.totals[num] = count->total;
			*truth(num, PMACTR_RCV_PACKETS) += port(num)->knobs.link;
		}
	}
}

static void set_link(u8 num, bool up)
{
	port(num)->knobs.link = up;
	port(num)->knobs.width = below(2) ? 0x01 : 0x02;
}

static void change_link(u8 num)
{
	bool up = below(2);

	if (port(num)->knobs.link)
		++*truth(num, up ? PMACTR_LINK_RECOVERY : PMACTR_LINK_DOWNED);
	if (port(num)->knobs.link || up)
		set_link(num, up);
}

static void start_traffic(void)
{
	u8 num;

	model.traffic -= 1000;
	for (num = 1; num <= nr_ports(); num++)
		*truth(num, PMACTR_XMIT_DATA) += model.traffic;
}

/* A quick reboot shows only in counters that fall. A slow one is made to show in none. */
static void reboot(bool quick)
{
	unsigned int id;
	u8 num;

	rig.at_lid = NULL;
	run_ms(quick ? 0 : 10000 + below(90000));
	rig.at_lid = rig.nodes[0];

	for (num = 1; num <= nr_ports(); num++) {
		set_link(num, below(3));
		for (id = 0; quick && id < PMACTR_COUNTERS; id++)
			clear_by_hand(port(num), id);
	}
	if (quick)
		start_traffic();
}

static void refuse(struct sim_port *port)
{
	static const u16 attrs[] = { 0, 0x01, 0x10, 0x12, 0x15, 0x1d, 0x1f };

	port->knobs.fault = below(2) ? SIM_NO_FAULT : below(2) ? SIM_TIMEOUT : SIM_REFUSE;
	port->knobs.fault_attr = attrs[below(ARRAY_SIZE(attrs))];
}

static void new_lid(void)
{
	if (poller.node.finder.way != PMACTR_BY_LID && rig.second.node.finder.way != PMACTR_BY_LID)
		port(0)->knobs.lid = ++rig.lid;
}

static void trouble(void)
{
	static const u16 smp_attrs[] = { 0, PMACTR_ATTR_PORT_INFO, PMACTR_ATTR_PORT_INFO_EXTENDED };
	u8 num = 1 + below(nr_ports());
	unsigned int dice = below(is_local() ? 3 : 11);

	if (dice == 0)
		*truth(num, ID) += below(3);
	else if (dice == 1)
		refuse(port(is_local() || below(3) ? num : 0));
	else if (dice == 2)
		rig_set_link(below(is_local() ? 2 : 4));
	else if (dice == 3)
		port(0)->knobs.smp = below(2);
	else if (dice == 4)
		port(0)->knobs.lost_attr = smp_attrs[below(ARRAY_SIZE(smp_attrs))];
	else if (dice == 5)
		reboot(below(2));
	else if (dice == 6)
		new_lid();
	else if (dice == 7)
		rig.sa_silent = below(2);
	else
		change_link(num);
}

/* No port event may come now, since that would reset every backoff. */
static void end_trouble(void)
{
	u8 num;

	for (num = 0; num <= nr_ports(); num++)
		port(num)->knobs.fault = SIM_NO_FAULT;
	port(0)->knobs.smp = 1;
	port(0)->knobs.lost_attr = 0;
	rig.sa_silent = false;
}

static bool is_true(const struct rig_poller *whose, u8 num)
{
	const struct sim_knobs *knobs = &port(num)->knobs;
	struct pmactr_row row = row_of(whose, num);
	unsigned int group;

	if (row.state != PMACTR_STATE_OK || ktime_ms_delta(rig.now, row.oldest) > 2000)
		return false;
	for (group = PMACTR_DETAILS; group < PMACTR_ALL_GROUPS; group++)
		if (row.groups & BIT(group) && row.group_state[group] == PMACTR_GROUP_STATE_FAILING)
			return false;
	if (is_local())
		return true;
	if (!knobs->link)
		return row.link.state == PMACTR_LINK_DOWN;
	return row.link.state == PMACTR_LINK_ACTIVE &&
	       row.link.active.lanes == pmactr_link_lanes(knobs->width);
}

static bool all_is_true(void)
{
	u8 num;

	for (num = 1; num <= nr_ports(); num++)
		if (!is_true(&poller, num) || (rig.second.node.ops && !is_true(&rig.second, num)))
			return false;
	return true;
}

static void start(void)
{
	u64 caps = below(2) ? WIDE_CAPS : NARROW_CAPS;
	unsigned int dice = below(6);
	u8 num;

	if (dice == 0)
		rig_driver(&mlx5_kind, caps, true);
	else if (dice == 1)
		rig_peer(caps);
	else
		rig_switches(PORTS, caps);

	if (dice >= 4) {
		poller.node.finder.way = PMACTR_BY_GUID;
		poller.node.finder.wanted = rig.nodes[0]->guid;
	}
	if (dice && below(2))
		rig_add_watch(below(2) ? PMACTR_BY_GUID : PMACTR_BY_LID);
	if (dice && !below(3))
		poller.node.groups = BIT(PMACTR_ALL_GROUPS) - 1;

	memset(&model, 0, sizeof(model));
	model.traffic = 1000000;
	start_traffic();
	for (num = 1; num <= nr_ports(); num++)
		*truth(num, ID) = OLD_ERRORS;
}

/* New events must be counted exactly, once a sweep has had time to clear a full counter. */
static void expect_counting(void)
{
	u64 before[PORTS + 1];
	u8 num;

	run_ms(3000);
	for (num = 1; num <= nr_ports(); num++) {
		before[num] = total(num, ID);
		*truth(num, ID) += 2;
	}
	run_ms(3000);
	for (num = 1; num <= nr_ports(); num++)
		EQ(total(num, ID), before[num] + 2);
}

static void one_run(unsigned int seed)
{
	unsigned int i, longest_ms = PMACTR_MAX_FUTILE_MS;
	ktime_t limit;

	srandom(seed);
	CASE("SEED=%u RUNS=1", seed);
	start();
	if (below(3)) {
		/* Everything works once, so that no pause grows past a minute. */
		run_ms(5000);
		longest_ms = PMACTR_MAX_BACKOFF_MS;
	} else if (is_local()) {
		rig_set_link(false);
	}

	for (i = 0; i < TROUBLES; i++) {
		trouble();
		run_ms(below(4) ? below(2000) : below(60000));
	}
	if (rig.link_down)
		rig_set_link(true);
	end_trouble();

	limit = ktime_add_ms(rig.now, longest_ms + SLACK_MS);
	for (run_ms(1000); !all_is_true(); run_ms(1000))
		CHECK(rig.now < limit);
	expect_counting();
	CHECK(all_is_true());
}

static void model_recovers(void)
{
	unsigned int seed = atoi(getenv("SEED") ?: "1"), runs = atoi(getenv("RUNS") ?: "300"), i;

	for (i = 0; i < runs; i++)
		one_run(seed + i);
}

const struct test recovery_tests[] = {
	TEST(model_recovers),
	{}
};
