/* SPDX-License-Identifier: GPL-2.0 */
#ifndef NATIVE_TEST_H
#define NATIVE_TEST_H

#include <stdio.h>

struct test {
	const char *name;
	void (*run)(void);
};

/* Each file has one such list, which NULL ends. */
extern const struct test wire_tests[], tally_tests[], counting_tests[], fault_tests[],
			 remote_tests[], pace_tests[], history_tests[], link_tests[],
			 optional_tests[], transport_tests[], model_tests[], recovery_tests[],
			 runner_tests[];

/* Says, if a check fails, which case of a loop that was. */
extern char test_case[128];

void test_equal(const char *file, int line, const char *what, u64 got, u64 want);

#define TEST(function)	{ #function, function }
#define EQ(got, want)	test_equal(__FILE__, __LINE__, #got, got, want)
#define CHECK(fact)	test_equal(__FILE__, __LINE__, #fact, !!(fact), true)
#define CASE(...)	snprintf(test_case, sizeof(test_case), __VA_ARGS__)

#endif
