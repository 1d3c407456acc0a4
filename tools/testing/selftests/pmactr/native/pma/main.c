// SPDX-License-Identifier: GPL-2.0
/*
 * Runs each test in a process of its own, and prints KTAP. Arguments select by substring,
 * and each must match a test.
 */
#include <sys/wait.h>
#include <unistd.h>

#include "test.h"

static const struct test * const suites[] = {
	wire_tests, tally_tests, counting_tests, fault_tests, remote_tests, pace_tests,
	history_tests, link_tests, optional_tests, transport_tests, model_tests, recovery_tests,
	runner_tests,
};

char test_case[128];

void test_equal(const char *file, int line, const char *what, u64 got, u64 want)
{
	if (got == want)
		return;

	printf("# %s:%d: %s is %lld, not %lld  %s\n", file, line, what, got, want, test_case);
	fflush(stdout);
	_exit(EXIT_FAILURE);
}

static bool selected(const struct test *test, char **words)
{
	bool all = !*words;

	while (*words && !strstr(test->name, *words))
		words++;
	return all || *words;
}

static bool selects_any(const char *word)
{
	const struct test *test;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(suites); i++)
		for (test = suites[i]; test->name; test++)
			if (strstr(test->name, word))
				return true;
	return false;
}

static bool passes(const struct test *test)
{
	int status = -1;

	fflush(stdout);
	if (!fork()) {
		test->run();
		exit(EXIT_SUCCESS);
	}
	wait(&status);
	return !status;
}

int main(int argc, char **argv)
{
	const struct test *test;
	int number = 0, failed = 0;
	char **word;
	size_t i;

	puts("KTAP version 1");
	for (word = argv + 1; *word; word++) {
		if (!selects_any(*word)) {
			printf("Bail out! No test matches '%s'.\n", *word);
			return EXIT_FAILURE;
		}
	}

	for (i = 0; i < ARRAY_SIZE(suites); i++) {
		for (test = suites[i]; test->name; test++) {
			bool passed;

			if (!selected(test, argv + 1))
				continue;
			passed = passes(test);
			printf("%s %d %s\n", passed ? "ok" : "not ok", ++number, test->name);
			failed += !passed;
		}
	}
	printf("1..%d\n", number);
	return failed || !number;
}
