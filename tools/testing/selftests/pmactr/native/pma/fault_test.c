// SPDX-License-Identifier: GPL-2.0
/* The promises hold over a PMA that misbehaves. */
#include "rig.h"

#define SYMBOL		BIT(PMACTR_SYMBOL_ERROR)
#define CLASS_INFO	0x01
#define NARROW		0x12
#define WIDE		0x1d

static void start(enum sim_set_mode mode)
{
	rig_local(NARROW_CAPS);
	port(1)->knobs.set_mode = mode;
	burst(1);
	expect_exact(1, 0);
}

/* An @attr of 0 is any; a @count of 0 is for ever. */
static void fault(enum sim_fault kind, u16 attr, unsigned int count)
{
	port(1)->knobs.fault = kind;
	port(1)->knobs.fault_attr = attr;
	port(1)->knobs.fault_count = count;
}

static void a_set_that_does_nothing_backs_off(void)
{
	enum sim_set_mode mode;
	unsigned int i;

	for (mode = SIM_SET_IGNORED; mode <= SIM_SET_LOST; mode++) {
		CASE("mode %d", mode);
		start(mode);
		*truth(1, PMACTR_SYMBOL_ERROR) += 58000;
		for (i = 0; i < 4; i++) {
			expect_exact(1, 0);
			*truth(1, PMACTR_SYMBOL_ERROR) += 1000;
		}
		rig_run_ms(3600000);
		EQ(port(1)->calls.sets, TRIES_IN_AN_HOUR);

		port(1)->knobs.set_mode = SIM_SET_WORKS;
		rig_cancel();
		expect_exact(1, 0);
		EQ(record(1)->standard.count[PMACTR_SYMBOL_ERROR].own_clears, 1);
	}
}

static void futile_sets_stop_fast_polling_too(void)
{
	u64 queries;

	start(SIM_SET_IGNORED);
	*truth(1, PMACTR_SYMBOL_ERROR) += 65000;
	rig_run_ms(40000);
	EQ(port(1)->calls.sets, 11);
	queries = rig.queries;
	rig_run_ms(10000);
	CHECK(rig.queries - queries <= 20);
}

static void a_set_works_but_not_as_it_says(void)
{
	static const struct {
		enum sim_set_mode mode;
		unsigned long lower_bound;
	} cases[] = {
		{ SIM_SET_UNANSWERED }, { SIM_SET_OLD_DATA }, { SIM_SET_ZERO_DATA },
		{ SIM_SET_TWICE }, { SIM_SET_LATE, SYMBOL }, { SIM_SET_THEN_SILENCE, SYMBOL },
	};
	unsigned int i, sets;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		CASE("mode %d", cases[i].mode);
		start(cases[i].mode);
		for (sets = 1; sets <= 2; sets++) {
			*truth(1, PMACTR_SYMBOL_ERROR) += 62000;
			expect_exact(1, cases[i].lower_bound);
			EQ(port(1)->calls.sets, sets);
		}
	}
}

/* With nothing else in the attribute, zeros look just like a Set that worked. */
static void zeros_right_after_a_set(void)
{
	enum sim_set_mode mode;

	for (mode = SIM_SET_WORKS; mode <= SIM_SET_IGNORED; mode++) {
		CASE("mode %d", mode);
		rig_local(NARROW_CAPS);
		port(1)->knobs.set_mode = mode;
		port(1)->knobs.fault_skip = 2;
		fault(SIM_ZEROS, NARROW, 1);
		*truth(1, PMACTR_SYMBOL_ERROR) = 62000;
		expect_exact(1, mode == SIM_SET_IGNORED ? SYMBOL : 0);
		EQ(port(1)->calls.faults, 1);
	}
}

static void one_bogus_reply_does_no_harm(void)
{
	enum sim_fault kind;

	for (kind = SIM_ZEROS; kind <= SIM_CEILINGS; kind++) {
		CASE("fault %d", kind);
		start(SIM_SET_WORKS);
		fault(kind, NARROW, 1);
		expect_exact(1, 0);
		fault(kind, WIDE, 1);
		expect_exact(1, 0);
		EQ(port(1)->calls.faults, 2);
	}
}

static void one_bogus_class_port_info_does_no_harm(void)
{
	enum sim_fault kind;

	for (kind = SIM_ZEROS; kind <= SIM_ONES; kind++) {
		CASE("fault %d", kind);
		rig_local(PMACTR_CAP_EXTENDED);
		fault(kind, CLASS_INFO, 1);
		*truth(1, PMACTR_XMIT_DATA) = BIT_ULL(33);
		expect_exact(1, 0);
		EQ(__builtin_popcountl(pmactr_tally_present(&record(1)->standard)), 20);
		EQ(port(1)->calls.sets, 0);
		EQ(port(1)->calls.faults, 1);
	}
}

static void failures_are_never_counted(void)
{
	static const enum sim_fault kinds[] = {
		SIM_TIMEOUT, SIM_BUSY, SIM_REFUSE, SIM_WRONG_ATTR, SIM_WRONG_PORT, SIM_ONES,
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(kinds); i++) {
		CASE("fault %d", kinds[i]);
		start(SIM_SET_WORKS);
		fault(kinds[i], 0, 2);
		while (port(1)->knobs.fault || poller.sweeping) {
			rig_step();
			EQ(state(1), PMACTR_STATE_OK);
		}
		expect_exact(1, 0);

		fault(kinds[i], 0, 0);
		rig_run_ms(4000);
		EQ(state(1), PMACTR_STATE_FAILING);
		EQ(total(1, PMACTR_SYMBOL_ERROR), *truth(1, PMACTR_SYMBOL_ERROR));
		burst(1);
		fault(SIM_NO_FAULT, 0, 0);
		expect_exact(1, 0);
	}
}

static void an_attribute_fails_alone(void)
{
	static const enum sim_fault kinds[] = { SIM_REFUSE, SIM_TIMEOUT };
	unsigned int i, attr;

	for (i = 0; i < ARRAY_SIZE(kinds); i++) {
		for (attr = PMACTR_NARROW; attr <= PMACTR_WIDE; attr++) {
			unsigned int id = attr == PMACTR_WIDE ? PMACTR_RCV_ERRORS : PMACTR_RCV_DATA;
			const struct pmactr_tally *tally = &rig.records[0][1].standard;

			CASE("fault %d of attribute %u", kinds[i], attr);
			rig_local(NARROW_CAPS);
			fault(kinds[i], attr == PMACTR_WIDE ? WIDE : NARROW, 0);
			rig_run_ms(300000);
			EQ(state(1), PMACTR_STATE_FAILING);
			EQ(pmactr_tally_present(tally), tally->plan.from[!attr]);

			burst(1);
			rig_run_ms(1600);
			EQ(total(1, id), *truth(1, id));
			fault(SIM_NO_FAULT, 0, 0);
			/* It has never worked, so its pause has grown to 256 seconds. */
			rig_run_ms(256000);
			expect_exact(1, 0);
		}
	}
}

static void backoff_reaches_a_minute_and_an_event_ends_it(void)
{
	start(SIM_SET_WORKS);
	fault(SIM_REFUSE, WIDE, 0);
	rig_run_ms(120000);
	/* Three tries, then one after each of nine doubling pauses. */
	EQ(port(1)->calls.faults, 12);
	EQ(pmactr_backoff_ms(&record(1)->backoff[PMACTR_JOB_WIDE]), 60000);
	rig_run_ms(600000);
	EQ(port(1)->calls.faults, 22);

	fault(SIM_NO_FAULT, 0, 0);
	rig_cancel();
	rig_run_ms(10);
	EQ(state(1), PMACTR_STATE_OK);
}

static void a_dead_node_costs_one_query_a_try(void)
{
	u64 queries, smps;

	rig_switches(36, NARROW_CAPS);
	rig_run_ms(1500);
	queries = rig.queries;
	smps = rig.smps;
	rig.at_lid = NULL;
	rig_run_ms(120000);
	EQ(state(1), PMACTR_STATE_FAILING);
	EQ(rig.queries - queries, 1 + 12);
	EQ(rig.smps, smps);
}

static void what_never_worked_is_tried_once_an_hour(void)
{
	rig_driver(NULL, NARROW_CAPS, false);
	fault(SIM_REFUSE, NARROW, 0);
	rig_run_ms(3600000);
	EQ(port(1)->calls.faults, TRIES_IN_AN_HOUR);
	rig_run_ms(10 * 3600000);
	EQ(port(1)->calls.faults, TRIES_IN_AN_HOUR + 10);

	fault(SIM_NO_FAULT, 0, 0);
	rig_cancel();
	expect_exact(1, 0);

	/* Having worked, it is tried once a minute. */
	fault(SIM_REFUSE, NARROW, 0);
	rig_run_ms(3600000);
	fault(SIM_NO_FAULT, 0, 0);
	rig_run_ms(60000);
	expect_exact(1, 0);
}

const struct test fault_tests[] = {
	TEST(a_set_that_does_nothing_backs_off),
	TEST(futile_sets_stop_fast_polling_too),
	TEST(a_set_works_but_not_as_it_says),
	TEST(zeros_right_after_a_set),
	TEST(one_bogus_reply_does_no_harm),
	TEST(one_bogus_class_port_info_does_no_harm),
	TEST(failures_are_never_counted),
	TEST(an_attribute_fails_alone),
	TEST(backoff_reaches_a_minute_and_an_event_ends_it),
	TEST(a_dead_node_costs_one_query_a_try),
	TEST(what_never_worked_is_tried_once_an_hour),
	{}
};
