// SPDX-License-Identifier: GPL-2.0
/* The rules of accumulating, clearing and pacing, one at a time. */
#include "pma/tally.h"
#include "test.h"

#define ID		PMACTR_SYMBOL_ERROR
#define ms_to_ktime(ms)	ktime_add_ms(0, ms)

static void source(struct pmactr_tally *tally, unsigned int attr, bool direct)
{
	struct pmactr_plan plan = {};

	plan.from[attr] = BIT(ID);
	pmactr_tally_source(tally, &plan, direct);
}

static struct pmactr_tally *new_tally(bool wide)
{
	static struct pmactr_tally tallies[2];
	static unsigned int used;
	struct pmactr_tally *tally = &tallies[used++];

	pmactr_tally_init(tally, &pmactr_groups[PMACTR_STANDARD], 0);
	source(tally, wide ? PMACTR_WIDE : PMACTR_NARROW, false);
	return tally;
}

static u64 add(struct pmactr_tally *tally, u64 value, unsigned int at_ms)
{
	struct pmactr_reading reading = {
		BIT(ID), pmactr_tally_attr(tally, ID), .value = { value }
	};

	if (reading.attr == PMACTR_NARROW)
		pmactr_clearing_observe(tally, &reading, 1000, ms_to_ktime(at_ms));
	pmactr_tally_add(tally, &reading, ms_to_ktime(at_ms));
	return tally->count[ID].total;
}

static bool believes(const struct pmactr_tally *tally, u64 value, s64 before)
{
	struct pmactr_reading reading = { BIT(ID), PMACTR_NARROW, .value = { value } };
	struct pmactr_reading witness = { BIT(ID), PMACTR_NARROW, .value = { before } };

	return pmactr_tally_believes(tally, &reading, before < 0 ? NULL : &witness);
}

static void a_narrow_fall_adds_the_reading(void)
{
	struct pmactr_tally *tally = new_tally(false);

	EQ(add(tally, 100, 0), 100);
	EQ(add(tally, 130, 0), 130);
	EQ(tally->lower_bound, 0);
	EQ(add(tally, 7, 0), 137);
	EQ(tally->lower_bound, BIT(ID));
}

static void a_wide_fall_adds_nothing(void)
{
	struct pmactr_tally *tally = new_tally(true);

	add(tally, 100, 0);
	EQ(add(tally, 70, 0), 100);
	EQ(add(tally, 75, 0), 105);
	EQ(add(tally, U64_MAX - 1, 0), U64_MAX);
}

static void a_set_excuses_one_reading(void)
{
	struct pmactr_tally *tally = new_tally(false);

	add(tally, 100, 0);
	tally->cleared = BIT(ID);
	add(tally, 50, 0);
	EQ(tally->lower_bound, 0);
	tally->cleared = BIT(ID);
	add(tally, 50, 0);
	add(tally, 0, 0);
	EQ(tally->lower_bound, BIT(ID));
}

static void falls_and_ceilings_need_a_witness(void)
{
	struct pmactr_tally *tally = new_tally(false);

	add(tally, 100, 0);
	CHECK(believes(tally, 100, -1));
	CHECK(!believes(tally, 5, -1));
	CHECK(!believes(tally, 0, 5));
	CHECK(believes(tally, 6, 5));
	CHECK(!believes(tally, 65535, 5));
	CHECK(believes(tally, 65535, 65535));
}

static void another_transport_adds_nothing_at_first(void)
{
	struct pmactr_tally *tally = new_tally(false);

	add(tally, 100, 0);
	source(tally, PMACTR_NARROW, true);
	CHECK(!believes(tally, 900, -1));
	EQ(add(tally, 900, 0), 100);
	EQ(add(tally, 901, 0), 101);
}

static void a_rate_brings_clearing_and_polling_forward(void)
{
	struct pmactr_tally *tally = new_tally(false);

	add(tally, 0, 0);
	EQ(pmactr_clearing_poll_ms(tally, BIT(ID)), UINT_MAX);
	add(tally, 16383, 100);
	EQ(pmactr_clearing_due(tally, BIT(ID), 1000, 0), 0);
	add(tally, 32766, 200);
	EQ(pmactr_clearing_poll_ms(tally, BIT(ID)), 100);
	EQ(pmactr_clearing_due(tally, BIT(ID), 1000, 0), BIT(ID));
	EQ(pmactr_clearing_due(tally, BIT(ID), 150, 0), 0);
	add(tally, 65000, 201);
	EQ(pmactr_clearing_poll_ms(tally, BIT(ID)), 10);
}

static void a_ceiling_doubles_the_rate(void)
{
	struct pmactr_tally *tally = new_tally(false);

	add(tally, 0, 0);
	add(tally, 65535, 1000);
	tally->cleared = BIT(ID);
	add(tally, 0, 1001);
	EQ(pmactr_clearing_poll_ms(tally, BIT(ID)), 250);
}

static void futile_sets_back_off(void)
{
	struct pmactr_tally *tally = new_tally(false);
	int i;

	add(tally, 63000, 0);
	for (i = 0; i < 3; i++) {
		tally->cleared = pmactr_clearing_due(tally, BIT(ID), 1000, ms_to_ktime(10 * i));
		EQ(tally->cleared, BIT(ID));
		add(tally, 63000, 10 * i);
	}
	EQ(pmactr_clearing_due(tally, BIT(ID), 1000, ms_to_ktime(144)), 0);
	EQ(pmactr_clearing_due(tally, BIT(ID), 1000, ms_to_ktime(145)), BIT(ID));
}

static void two_histories_of_a_port_are_not_added_up(void)
{
	struct pmactr_tally *older = new_tally(false), *newer = new_tally(false);

	add(older, 100, 0);
	add(newer, 50100, 10);
	newer->cleared = BIT(ID);
	add(newer, 0, 20);
	pmactr_tally_merge(older, newer);
	EQ(add(older, 5, 30), 50105);
	EQ(pmactr_risen(&older->count[ID]), 5);
}

const struct test tally_tests[] = {
	TEST(a_narrow_fall_adds_the_reading),
	TEST(a_wide_fall_adds_nothing),
	TEST(a_set_excuses_one_reading),
	TEST(falls_and_ceilings_need_a_witness),
	TEST(another_transport_adds_nothing_at_first),
	TEST(a_rate_brings_clearing_and_polling_forward),
	TEST(a_ceiling_doubles_the_rate),
	TEST(futile_sets_back_off),
	TEST(two_histories_of_a_port_are_not_added_up),
	{}
};
