// SPDX-License-Identifier: GPL-2.0
/* The rules of accumulating, clearing and pacing, one at a time. */
#include <kunit/test.h>

#include "pma/clearing.h"

#define ID	PMACTR_SYMBOL_ERROR

static struct pmactr_tally *new_tally(struct kunit *test, bool wide)
{
	struct pmactr_tally *tally = kunit_kzalloc(test, sizeof(*tally), GFP_KERNEL);
	struct pmactr_plan plan = { wide ? 0 : BIT(ID), wide ? BIT(ID) : 0 };

	KUNIT_ASSERT_NOT_NULL(test, tally);
	pmactr_tally_source(tally, plan, false);
	return tally;
}

static u64 add(struct pmactr_tally *tally, u64 value, unsigned int at_ms)
{
	struct pmactr_reading reading = { BIT(ID), tally->plan.wide, { value } };

	if (!reading.wide)
		pmactr_pace_observe(tally, &reading, ms_to_ktime(at_ms));
	pmactr_tally_add(tally, &reading);
	return tally->count[ID].total;
}

static bool believes(const struct pmactr_tally *tally, u64 value, s64 before)
{
	struct pmactr_reading reading = { BIT(ID), false, { value } };
	struct pmactr_reading witness = { BIT(ID), false, { before } };

	return pmactr_tally_believes(tally, &reading, before < 0 ? NULL : &witness);
}

static void a_narrow_fall_adds_the_reading(struct kunit *test)
{
	struct pmactr_tally *tally = new_tally(test, false);

	KUNIT_EXPECT_EQ(test, add(tally, 100, 0), 100);
	KUNIT_EXPECT_EQ(test, add(tally, 130, 0), 130);
	KUNIT_EXPECT_EQ(test, tally->lower_bound, 0);
	KUNIT_EXPECT_EQ(test, add(tally, 7, 0), 137);
	KUNIT_EXPECT_EQ(test, tally->lower_bound, BIT(ID));
}

static void a_wide_fall_adds_nothing(struct kunit *test)
{
	struct pmactr_tally *tally = new_tally(test, true);

	add(tally, 100, 0);
	KUNIT_EXPECT_EQ(test, add(tally, 70, 0), 100);
	KUNIT_EXPECT_EQ(test, add(tally, 75, 0), 105);
	KUNIT_EXPECT_EQ(test, add(tally, U64_MAX - 1, 0), U64_MAX);
}

static void a_set_excuses_one_reading(struct kunit *test)
{
	struct pmactr_tally *tally = new_tally(test, false);

	add(tally, 100, 0);
	tally->cleared = BIT(ID);
	add(tally, 50, 0);
	KUNIT_EXPECT_EQ(test, tally->lower_bound, 0);
	tally->cleared = BIT(ID);
	add(tally, 50, 0);
	add(tally, 0, 0);
	KUNIT_EXPECT_EQ(test, tally->lower_bound, BIT(ID));
}

static void falls_and_ceilings_need_a_witness(struct kunit *test)
{
	struct pmactr_tally *tally = new_tally(test, false);

	add(tally, 100, 0);
	KUNIT_EXPECT_TRUE(test, believes(tally, 100, -1));
	KUNIT_EXPECT_FALSE(test, believes(tally, 5, -1));
	KUNIT_EXPECT_FALSE(test, believes(tally, 0, 5));
	KUNIT_EXPECT_TRUE(test, believes(tally, 6, 5));
	KUNIT_EXPECT_FALSE(test, believes(tally, 65535, 5));
	KUNIT_EXPECT_TRUE(test, believes(tally, 65535, 65535));
}

static void another_transport_adds_nothing_at_first(struct kunit *test)
{
	struct pmactr_tally *tally = new_tally(test, false);

	add(tally, 100, 0);
	pmactr_tally_source(tally, tally->plan, true);
	KUNIT_EXPECT_FALSE(test, believes(tally, 900, -1));
	KUNIT_EXPECT_EQ(test, add(tally, 900, 0), 100);
	KUNIT_EXPECT_EQ(test, add(tally, 901, 0), 101);
}

static void a_rate_brings_clearing_and_polling_forward(struct kunit *test)
{
	struct pmactr_tally *tally = new_tally(test, false);

	add(tally, 0, 0);
	KUNIT_EXPECT_EQ(test, pmactr_pace_poll_ms(tally, 0), UINT_MAX);
	add(tally, 16383, 100);
	KUNIT_EXPECT_EQ(test, pmactr_pace_to_clear(tally, 1000, 0), 0);
	add(tally, 32766, 200);
	KUNIT_EXPECT_EQ(test, pmactr_pace_poll_ms(tally, 0), 100);
	KUNIT_EXPECT_EQ(test, pmactr_pace_to_clear(tally, 1000, 0), BIT(ID));
	KUNIT_EXPECT_EQ(test, pmactr_pace_to_clear(tally, 150, 0), 0);
	add(tally, 65000, 201);
	KUNIT_EXPECT_EQ(test, pmactr_pace_poll_ms(tally, 0), 10);
}

static void a_ceiling_doubles_the_rate(struct kunit *test)
{
	struct pmactr_tally *tally = new_tally(test, false);

	add(tally, 0, 0);
	add(tally, 65535, 1000);
	tally->cleared = BIT(ID);
	add(tally, 0, 1001);
	KUNIT_EXPECT_EQ(test, pmactr_pace_poll_ms(tally, 0), 250);
}

static void three_futile_sets_pause_a_minute(struct kunit *test)
{
	struct pmactr_tally *tally = new_tally(test, false);
	int i;

	add(tally, 60000, 0);
	for (i = 0; i < 3; i++) {
		tally->cleared = pmactr_pace_to_clear(tally, 1000, 0);
		KUNIT_EXPECT_EQ(test, tally->cleared, BIT(ID));
		add(tally, 60000, 0);
	}
	KUNIT_EXPECT_EQ(test, pmactr_pace_to_clear(tally, 1000, ms_to_ktime(59999)), 0);
	KUNIT_EXPECT_EQ(test, pmactr_pace_to_clear(tally, 1000, ms_to_ktime(60000)), BIT(ID));
}

static struct kunit_case pmactr_tally_cases[] = {
	KUNIT_CASE(a_narrow_fall_adds_the_reading),
	KUNIT_CASE(a_wide_fall_adds_nothing),
	KUNIT_CASE(a_set_excuses_one_reading),
	KUNIT_CASE(falls_and_ceilings_need_a_witness),
	KUNIT_CASE(another_transport_adds_nothing_at_first),
	KUNIT_CASE(a_rate_brings_clearing_and_polling_forward),
	KUNIT_CASE(a_ceiling_doubles_the_rate),
	KUNIT_CASE(three_futile_sets_pause_a_minute),
	{}
};

static struct kunit_suite pmactr_tally_suite = {
	.name = "pmactr_tally",
	.test_cases = pmactr_tally_cases,
};

kunit_test_suite(pmactr_tally_suite);
