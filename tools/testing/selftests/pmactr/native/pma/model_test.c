// SPDX-License-Identifier: GPL-2.0
/* The promises, over random events, clears and faults. Load with seed=N for other ones. */
#include <kunit/test.h>
#include <linux/prandom.h>

#include "pma/cycle.h"

#define RUNS	1000
#define STEPS	1000

static unsigned int seed = 1;
module_param(seed, uint, 0444);
MODULE_PARM_DESC(seed, "Seed of the property tests");

/* A port, its PMA, and pmactr's view of them. */
struct model {
	struct rnd_state rnd;
	u64 caps;
	bool wraps;
	bool lied;			/* in the last reply: never twice in a row */
	unsigned long late_set;
	u64 truth[PMACTR_COUNTERS];
	u64 hardware[PMACTR_COUNTERS];
	u64 published[PMACTR_COUNTERS];
	unsigned long wide;

	ktime_t now;
	int ret;
	struct pmactr_pma pma;
	struct pmactr_tally tally;
	struct pmactr_cycle cycle;
	u8 data[PMACTR_DATA_SIZE];
};

static u32 below(struct model *m, u32 limit)
{
	return prandom_u32_state(&m->rnd) % limit;
}

static struct model *new_model(struct kunit *test)
{
	struct model *m = kunit_kzalloc(test, sizeof(*m), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, m);
	prandom_seed_state(&m->rnd, seed);
	return m;
}

static void restart(struct model *m)
{
	static const u64 masks[] = { 0, 0x0200, 0x1400, 0x5a00, 0x9000, 0x200005300, 0x200000000 };

	memset_after(m, 0, rnd);
	m->caps = masks[below(m, ARRAY_SIZE(masks))];
	m->wide = pmactr_plan(m->caps).wide;
}

static void happen(struct model *m)
{
	unsigned int id = below(m, PMACTR_COUNTERS);
	unsigned int width = min(pmactr_width(id, m->wide), 32U);
	u64 events, ceiling;

	if (!width)
		return;

	ceiling = pmactr_ceiling(id, m->wide);
	events = prandom_u32_state(&m->rnd) >> (32 - width + below(m, 4));
	m->truth[id] += events;
	m->hardware[id] += events;
	m->hardware[id] = m->wraps ? m->hardware[id] & ceiling : min(m->hardware[id], ceiling);
}

static void clear(struct model *m, unsigned long counters)
{
	unsigned int id;

	for_each_set_bit(id, &counters, PMACTR_COUNTERS)
		m->hardware[id] = 0;
}

static void meddle(struct model *m)
{
	unsigned int id = below(m, PMACTR_COUNTERS);

	if (m->wide & BIT(id) && below(m, 2))
		m->hardware[id] /= 2;
	else
		clear(m, below(m, 4) ? BIT(id) : prandom_u32_state(&m->rnd));
}

static void put_be(u8 *field, unsigned int bytes, u64 value)
{
	for (; bytes--; value >>= 8)
		field[bytes] |= value;
}

static void reply(struct model *m, bool ceilings)
{
	u16 attr = m->cycle.query.attr;
	unsigned int id;

	if (attr == PMACTR_ATTR_CLASS_PORT_INFO) {
		put_be(m->data + 2, 2, m->caps);
		put_be(m->data + 4, 4, m->caps >> 32 << 5);
		return;
	}

	for (id = 0; id < PMACTR_COUNTERS; id++) {
		const struct pmactr_counter *counter = &pmactr_counters[id];
		u64 value = ceilings ? U64_MAX : m->hardware[id];

		if (attr == PMACTR_ATTR_WIDE)
			put_be(m->data + counter->wide_byte, 8, value);
		else if (counter->narrow_width)
			put_be(m->data + counter->narrow_byte, (counter->narrow_width + 7) / 8,
			       (value & pmactr_ceiling(id, 0)) << counter->narrow_shift);
	}
}

/* Answer the query, or fail to. Returns the error. */
static int serve(struct model *m, bool late_sets)
{
	unsigned int fate = below(m, 20);
	bool may_lie = !m->lied;

	memset(m->data, 0, sizeof(m->data));
	if (m->cycle.query.clear) {
		if (fate >= 6)
			clear(m, m->cycle.query.clear);
		if (late_sets && fate % 6 == 0)
			m->late_set = m->cycle.query.clear;
		return fate % 5 ? 0 : -ETIMEDOUT;
	}
	if (fate == 3)
		return -ETIMEDOUT;

	m->lied = may_lie && fate < 3;
	if (m->lied && fate == 0)
		memset(m->data, 0xff, sizeof(m->data));
	else if (!m->lied || fate == 1)
		reply(m, m->lied);
	return 0;
}

static void start_cycle(struct model *m)
{
	m->now = ktime_add_ms(m->now, below(m, 2000));
	m->cycle = (struct pmactr_cycle){ &m->pma, &m->tally, true, 1000 };
	m->ret = pmactr_cycle_start(&m->cycle, 1, m->now);
}

static void step(struct kunit *test, struct model *m, bool late_sets)
{
	unsigned int id;
	int err;

	if (m->ret != PMACTR_MORE) {
		start_cycle(m);
		return;
	}

	if (m->cycle.query.clear & m->wide)
		KUNIT_FAIL_AND_ABORT(test, "a Set names a counter that has a 64-bit source");
	err = serve(m, late_sets);
	m->ret = pmactr_cycle_step(&m->cycle, err, false, m->data, m->now);

	for (id = 0; id < PMACTR_COUNTERS; id++) {
		u64 total = m->tally.count[id].total;

		if (total < m->published[id] || total > m->truth[id])
			KUNIT_FAIL_AND_ABORT(test, "%s: %llu after %llu, of %llu events",
					     pmactr_counters[id].name, total, m->published[id],
					     m->truth[id]);
		m->published[id] = total;
	}
}

static void totals_never_fall_or_exceed_the_truth(struct kunit *test)
{
	struct model *m = new_model(test);
	unsigned int run, i, action;
	u64 own_clears = 0;

	for (run = 0; run < RUNS; run++) {
		restart(m);
		m->wraps = !below(m, 4);
		for (i = 0; i < STEPS; i++) {
			action = below(m, 100);
			if (action < 45) {
				happen(m);
			} else if (action < 48) {
				meddle(m);
			} else if (action < 53) {
				clear(m, m->late_set);
				m->late_set = 0;
			} else {
				step(test, m, true);
			}
		}
		own_clears += m->tally.count[PMACTR_SYMBOL_ERROR].own_clears;
		cond_resched();
	}
	KUNIT_EXPECT_GT(test, own_clears, RUNS);
}

/* Run until a cycle ends with no lie in it: zeros can hide a rise from zero till then. */
static void catch_up(struct kunit *test, struct model *m)
{
	bool lied = false;

	do {
		if (m->ret != PMACTR_MORE)
			lied = false;
		step(test, m, false);
		lied |= m->lied;
	} while (m->ret || lied);
}

/* Here nothing happens between two readings of a cycle, so every loss can be seen. */
static void totals_are_exact_or_flagged(struct kunit *test)
{
	unsigned int run, round, i, id, exact = 0;
	struct model *m = new_model(test);
	unsigned long unflagged;

	for (run = 0; run < RUNS; run++) {
		restart(m);
		for (round = 0; round < 10; round++) {
			for (i = 0; i < 10; i++)
				happen(m);
			catch_up(test, m);
			if (!below(m, 10)) {
				meddle(m);
				catch_up(test, m);
			}
		}

		unflagged = pmactr_tally_present(&m->tally) & ~m->tally.lower_bound;
		for_each_set_bit(id, &unflagged, PMACTR_COUNTERS) {
			KUNIT_ASSERT_EQ_MSG(test, m->published[id], m->truth[id], "%s in run %u",
					    pmactr_counters[id].name, run);
			exact += m->tally.count[id].own_clears;
		}
		cond_resched();
	}
	KUNIT_EXPECT_GT(test, exact, RUNS);
}

static void random_bytes_as_replies(struct kunit *test)
{
	struct model *m = new_model(test);
	unsigned int run, i, id, queries = 0;
	struct pmactr_address to;

	for (run = 0; run < RUNS; run++) {
		restart(m);
		for (i = 0; i < 100; i++) {
			if (m->ret != PMACTR_MORE) {
				start_cycle(m);
				queries = 0;
			}
			/* Some replies repeat, or nothing would be believed. */
			if (below(m, 2))
				prandom_bytes_state(&m->rnd, m->data, sizeof(m->data));
			if (!pmactr_wire_redirect(m->data, &to))
				KUNIT_ASSERT_TRUE(test, to.lid && to.qpn);
			m->ret = pmactr_cycle_step(&m->cycle, 0, false, m->data, m->now);

			KUNIT_ASSERT_LE(test, ++queries, 25);
			for (id = 0; id < PMACTR_COUNTERS; id++) {
				if (m->tally.count[id].total < m->published[id])
					KUNIT_FAIL_AND_ABORT(test, "total %u fell", id);
				m->published[id] = m->tally.count[id].total;
			}
		}
		KUNIT_ASSERT_NE(test, m->tally.seen, 0);
		cond_resched();
	}
}

static struct kunit_case pmactr_property_cases[] = {
	KUNIT_CASE_SLOW(totals_never_fall_or_exceed_the_truth),
	KUNIT_CASE_SLOW(totals_are_exact_or_flagged),
	KUNIT_CASE_SLOW(random_bytes_as_replies),
	{}
};

static struct kunit_suite pmactr_property_suite = {
	.name = "pmactr_property",
	.test_cases = pmactr_property_cases,
};

kunit_test_suite(pmactr_property_suite);
