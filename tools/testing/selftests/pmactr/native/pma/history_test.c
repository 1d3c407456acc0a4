// SPDX-License-Identifier: GPL-2.0
/* When totals began and rose, and what is reported of them. */
#include "rig.h"

#define ID	PMACTR_SYMBOL_ERROR

static void old_errors_are_initial_and_no_rise(void)
{
	rig_local(NARROW_CAPS);
	*truth(1, ID) = 40;
	expect_exact(1, 0);
	EQ(totals(1)->history.initial[ID], 40);
	EQ(totals(1)->history.rose_at[ID], 0);
	EQ(rig.news.errors, 0);
}

static void errors_and_waiting_have_a_last_rise_and_traffic_has_none(void)
{
	const ktime_t *rose_at;
	ktime_t before;

	rig_local(NARROW_CAPS);
	rose_at = totals(1)->history.rose_at;
	expect_exact(1, 0);
	before = rig.now;
	*truth(1, ID) += 3;
	*truth(1, PMACTR_XMIT_WAIT) += 5;
	*truth(1, PMACTR_RCV_DATA) += 7;
	expect_exact(1, 0);

	CHECK(rose_at[ID] > before && rose_at[ID] < ktime_add_ms(before, 1100));
	EQ(rose_at[PMACTR_XMIT_WAIT], rose_at[ID]);
	EQ(rose_at[PMACTR_RCV_DATA], 0);
	EQ(rig.news.errors, BIT(ID));
}

static void only_the_clears_of_others_are_news(void)
{
	rig_local(NARROW_CAPS);
	expect_exact(1, 0);
	*truth(1, ID) = 50000;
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
	EQ(pmactr_tally_saturated(&totals(1)->tally), BIT(ID));
	EQ(rig.news.saturated, BIT(ID));

	rig.may_clear = true;
	expect_exact(1, BIT(ID));
	EQ(pmactr_tally_saturated(&totals(1)->tally), 0);
}

const struct test history_tests[] = {
	TEST(old_errors_are_initial_and_no_rise),
	TEST(errors_and_waiting_have_a_last_rise_and_traffic_has_none),
	TEST(only_the_clears_of_others_are_news),
	TEST(a_counter_is_saturated_until_it_is_cleared),
	{}
};
