// SPDX-License-Identifier: GPL-2.0
/*
 * The promises, after each step of random events, clears, faults and changes
 * of identity. recovery_test.c has the model of what follows once the faults stop.
 * SEED and RUNS in the environment choose other or more runs.
 */
#include "rig.h"

#define PORTS	2
#define STEPS	1500

/* What the model knows of one counter at the moment of a reading. */
struct moment {
	ktime_t at;
	u64 shown;	/* the last value that pmactr accepted */
	u64 read;	/* events that the accepted readings prove */
	u64 exact;	/* the truth, less what came between a reading and its clear */
};

struct counter {
	struct moment accepted;
	struct moment credited;
	u64 wiped;	/* by pmactr's own clears, unread */
	u64 total;
	bool fell;	/* it was lowered after the accepted reading */
	bool fell_since_credit;
	bool excused;	/* it lost events in a way that the manual says cannot be seen */
};

static struct {
	struct counter counters[RIG_NODES][PORTS + 1][PMACTR_COUNTERS];
	struct pmactr_plan plan;
	bool lies;	/* this run has bogus replies and late Sets */
	bool meddled;	/* someone else has lowered a counter */
	bool moved;	/* the LID changed hands, and pmactr has not settled that */
} model;

static u64 exact_after_clears, holds_over_failures, moves;

static unsigned int below(unsigned int limit)
{
	return random() % limit;
}

static unsigned int attr_of(unsigned int id)
{
	return model.plan.from[PMACTR_WIDE] & BIT(id) ? PMACTR_WIDE : PMACTR_NARROW;
}

static const struct pmactr_field *field_of(unsigned int id)
{
	return &pmactr_counters[id].in[attr_of(id)];
}

/* Events since the hardware counter was last cleared. */
static u64 events(const struct sim_port *port, unsigned int id)
{
	const u64 *base = attr_of(id) == PMACTR_WIDE ? port->wide_base : port->narrow_base;

	return port->truth[sim_id(id)] - base[sim_id(id)];
}

static u64 hardware(const struct sim_port *port, unsigned int id)
{
	u64 ceiling = pmactr_ceiling(field_of(id));

	return port->knobs.wrap ? events(port, id) & ceiling : min(events(port, id), ceiling);
}

static struct counter *counter_of(const struct sim_port *port, unsigned int id)
{
	return &model.counters[port->node->guid - 1][port->num][id];
}

/* Few counters, so that each has an eventful life. */
static unsigned int any_counter(void)
{
	static const unsigned int ids[] = {
		PMACTR_SYMBOL_ERROR, PMACTR_LINK_DOWNED, PMACTR_LINK_INTEGRITY, PMACTR_XMIT_DATA,
	};

	return ids[below(ARRAY_SIZE(ids))];
}

static void happen(struct sim_port *port, unsigned int id)
{
	unsigned int width = min(field_of(id)->width, 31);
	u64 before = hardware(port, id), count = random() >> (31 - width + below(5));

	port->truth[sim_id(id)] += count;
	if (port->knobs.wrap && hardware(port, id) != before + count)
		counter_of(port, id)->excused = true;
}

static void meddle(struct sim_port *port, unsigned int id)
{
	const struct pmactr_record *record = &rig.records[port->node->guid - 1][port->num];
	struct counter *counter = counter_of(port, id);

	/* Just after pmactr's own Set, it passes for that. */
	counter->excused |= !!(pmactr_latest(record, PMACTR_STANDARD)->cleared & BIT(id));
	model.meddled = true;
	counter->fell = true;
	counter->fell_since_credit = true;
	if (attr_of(id) == PMACTR_WIDE && below(2))
		port->wide_base[sim_id(id)] += events(port, id) / 2;
	else
		clear_by_hand(port, id);
}

static void misbehave(struct sim_port *port)
{
	static const enum sim_fault faults[] = {
		SIM_TIMEOUT, SIM_REFUSE, SIM_BUSY, SIM_WRONG_ATTR,
	};
	static const enum sim_set_mode modes[] = {
		SIM_SET_WORKS, SIM_SET_WORKS, SIM_SET_WORKS, SIM_SET_IGNORED, SIM_SET_LOST,
		SIM_SET_UNANSWERED, SIM_SET_THEN_SILENCE, SIM_SET_LATE, SIM_SET_TWICE,
	};

	port->knobs.fault = faults[below(ARRAY_SIZE(faults))];
	port->knobs.fault_attr = below(2) ? 0 : below(2) ? 0x12 : 0x1d;
	port->knobs.fault_count = 1 + below(5);
	port->knobs.set_mode = modes[below(ARRAY_SIZE(modes) - (model.lies ? 0 : 2))];
}

/* A LID that goes and returns between two NodeInfo queries cannot be noticed. */
static void move_lid(void)
{
	if (model.moved || poller.node.finder.way == PMACTR_LOCAL)
		return;

	model.moved = true;
	rig.at_lid = rig.nodes[rig.at_lid == rig.nodes[0]];
	moves++;
}

/* Never the same port twice in a row, which would be believed. */
static void maybe_lie(struct sim_port *port)
{
	static const enum sim_fault lies[] = { SIM_ZEROS, SIM_ONES, SIM_CEILINGS };
	bool fresh = !poller.cursor.cycle.witness.counters && !port->lose_next_get;

	if (!model.lies || !fresh || poller.cursor.query.clear || below(8))
		return;

	port->knobs.fault = lies[below(ARRAY_SIZE(lies))];
	port->knobs.fault_attr = 0;
	port->knobs.fault_count = 1;
}

/* The model's own arithmetic on a reading that pmactr has accepted. */
static void note_reading(struct sim_port *port, unsigned int attr, const u64 *values)
{
	unsigned int id;

	for_each_set_bit(id, &model.plan.from[attr], PMACTR_COUNTERS) {
		struct counter *counter = counter_of(port, id);
		struct moment *moment = &counter->accepted;

		if (values[id] >= moment->shown)
			moment->read += values[id] - moment->shown;
		else if (attr == PMACTR_NARROW)
			moment->read += values[id];

		/* Cleared, and then past its last reading. */
		counter->excused |= counter->fell && values[id] >= moment->shown;
		counter->fell = false;
		moment->at = rig.now;
		moment->shown = values[id];
		moment->exact = port->truth[sim_id(id)] - counter->wiped;
	}
}

/* What comes between a reading and pmactr's own clear is lost, unmarked. */
static void note_set(struct sim_port *port, unsigned long cleared, const u64 *before)
{
	unsigned int id;

	for_each_set_bit(id, &cleared, PMACTR_COUNTERS) {
		struct counter *counter = counter_of(port, id);

		counter->excused |= counter->fell || model.moved;
		if (!events(port, id)) {
			counter->wiped += before[id] - counter->accepted.shown;
			counter->fell = true;
		}
	}
}

/* Let the sweep take one step, and follow what it accepts. */
static void step(void)
{
	struct pmactr_query query = poller.cursor.query;
	bool counts = poller.sweeping && pmactr_is_pma(&query) &&
		      query.attr != PMACTR_ATTR_CLASS_PORT_INFO;
	unsigned int id, attr = query.attr == 0x1d ? PMACTR_WIDE : PMACTR_NARROW;
	struct sim_port *port = &rig.at_lid->ports[counts ? query.port : 1];
	struct pmactr_record *asked = record(port->num);
	u64 values[PMACTR_COUNTERS], before[PMACTR_COUNTERS];

	if (!counts) {
		rig_step();
		return;
	}

	for_each_set_bit(id, &model.plan.from[attr], PMACTR_COUNTERS) {
		values[id] = hardware(port, id);
		before[id] = events(port, id);
	}
	maybe_lie(port);
	rig_step();

	if (query.clear) {
		note_set(port, query.clear, before);
	} else if (rig.at_lid == rig.nodes[poller.bound] &&
		   pmactr_latest(asked, PMACTR_STANDARD)->read_at[attr] == rig.now) {
		note_reading(port, attr, values);
	}
}

static void check_counter(const struct sim_port *port, const struct pmactr_record *record,
			  unsigned int id)
{
	const struct pmactr_tally *tally = &record->standard;
	struct counter *counter = counter_of(port, id);
	u64 total = tally->count[id].total;

	CHECK(total >= counter->total);
	CHECK(total <= port->truth[sim_id(id)]);
	counter->total = total;

	/* A lie of zeros can hide a rise from zero, and a late Set wipes what it likes. */
	if (model.lies)
		return;

	/* This is what counters/ shows of a local port. */
	if (pmactr_is_local(&poller.node) && !model.meddled && !port->knobs.wrap)
		EQ(pmactr_since_reset(&tally->count[id]), total);

	/* Only a LID that changed hands excuses a reading that is neither credited nor held. */
	if (tally->read_at[attr_of(id)] == counter->accepted.at) {
		counter->credited = counter->accepted;
		counter->fell_since_credit = counter->fell;
	} else if (!pmactr_record_is_held(record) && model.moved) {
		counter->fell |= counter->fell_since_credit;
		counter->accepted = counter->credited;
	} else {
		CHECK(pmactr_record_is_held(record));
	}

	EQ(total, counter->credited.read);
	if (!(tally->lower_bound & BIT(id)) && !counter->excused) {
		EQ(total, counter->credited.exact);
		exact_after_clears += tally->count[id].own_clears > 0;
	}
}

static void check(void)
{
	unsigned long errors = pmactr_of_kind(&pmactr_groups[PMACTR_STANDARD], PMACTR_KIND_ERROR);
	unsigned long planned = pmactr_planned(&model.plan);
	unsigned int i, num, id;

	for (i = 0; i < RIG_NODES; i++) {
		for (num = 1; num <= rig.nodes[i]->nr_ports; num++) {
			const struct pmactr_record *record = &rig.records[i][num];
			u64 gained = 0;

			for_each_set_bit(id, &errors, PMACTR_COUNTERS)
				gained += pmactr_risen(&record->standard.count[id]);
			EQ(rig.rises[i][num], gained);

			for_each_set_bit(id, &planned, PMACTR_COUNTERS)
				check_counter(&rig.nodes[i]->ports[num], record, id);
			holds_over_failures += pmactr_record_is_held(record) && !record->reader;
		}
	}

	CHECK(poller.node.finder.way != PMACTR_BY_GUID || poller.bound <= 0);
	CHECK(!poller.sweeping || !(poller.cursor.query.clear & model.plan.from[PMACTR_WIDE]));
	CHECK(!poller.sweeping || !pmactr_is_local(&poller.node) ||
	      poller.cursor.query.attr != 0x12 ||
	      !(poller.cursor.query.clear & ~poller.node.announced));
	if (!poller.sweeping && poller.node.finder.sure && rig.at_lid == rig.nodes[poller.bound])
		model.moved = false;
}

static void act(void)
{
	struct sim_node *node = below(4) ? rig.at_lid : rig.nodes[below(RIG_NODES)];
	struct sim_port *port = &node->ports[1 + below(node->nr_ports)];
	unsigned int dice = below(1000);

	if (dice < 250)
		happen(port, any_counter());
	else if (dice < 256)
		meddle(port, any_counter());
	else if (dice < 276)
		misbehave(below(4) || !node->kind->is_switch ? port : node->ports);
	else if (dice < 286)
		rig.lose_smps = 1 + below(3);
	else if (dice < 296)
		rig_cancel();
	else if (dice < 299)
		rig.fail_allocations = 1;
	else if (dice < 302)
		move_lid();
	else
		step();
}

static void one_run(unsigned int seed)
{
	static const u64 masks[] = { 0, 0x0200, 0x1400, 0x5a00, 0x9000, WIDE_CAPS, 0x200000000 };
	unsigned int i;
	u64 caps;

	srandom(seed);
	caps = masks[below(ARRAY_SIZE(masks))];
	if (below(4))
		rig_switches(PORTS, caps);
	else
		rig_local(caps);

	memset(&model, 0, sizeof(model));
	model.plan = pmactr_plan(&pmactr_groups[PMACTR_STANDARD], caps, 0);
	model.lies = !below(4);
	if (poller.node.finder.way == PMACTR_BY_LID && !below(4)) {
		poller.node.finder.way = PMACTR_BY_GUID;
		poller.node.finder.wanted = rig.nodes[0]->guid;
	}
	rig.may_clear = below(8);
	poller.node.groups |= below(4) ? 0 : BIT(PMACTR_ALL_GROUPS) - 1;
	port(1)->knobs.wrap = !below(4);

	CASE("SEED=%u RUNS=1", seed);
	for (i = 0; i < STEPS; i++) {
		act();
		check();
	}
}

static void model_keeps_the_promises(void)
{
	unsigned int seed = atoi(getenv("SEED") ?: "1"), runs = atoi(getenv("RUNS") ?: "1000"), i;

	for (i = 0; i < runs; i++)
		one_run(seed + i);

	/* The runs have reached what they are for. */
	CHECK(runs < 100 || (exact_after_clears > runs && holds_over_failures > runs &&
			     moves > runs));
}

static void random_bytes_as_replies(void)
{
	u64 before[PMACTR_COUNTERS], seen = 0;
	unsigned int run, i, id, queries;
	u8 data[PMACTR_DATA_SIZE] = {};
	struct pmactr_address to;

	for (run = 0; run < 10000; run++) {
		if (run % 10 == 0)
			rig_local(0);
		rig.now = ktime_add_ms(rig.now, 100000);
		for (id = 0; id < PMACTR_COUNTERS; id++)
			before[id] = total(1, id);

		pmactr_node_event(&poller.node, rig.now);
		EQ(pmactr_sweep_begin(&poller.cursor, &poller.node, rig.now), PMACTR_MORE);
		queries = 0;
		do {
			/* Some replies repeat, or nothing would be believed. */
			for (i = below(2) * sizeof(data); i < sizeof(data); i++)
				data[i] = random();
			CHECK(pmactr_wire_redirect(data, &to) || (to.lid && to.qpn));
			CHECK(++queries <= 25);
		} while (pmactr_sweep_step(&poller.cursor, 0, data, rig.now) == PMACTR_MORE);

		for (id = 0; id < PMACTR_COUNTERS; id++)
			CHECK(total(1, id) >= before[id]);
		seen += record(1)->standard.seen != 0;
	}
	CHECK(seen > 9000);
}

const struct test model_tests[] = {
	TEST(model_keeps_the_promises),
	TEST(random_bytes_as_replies),
	{}
};
