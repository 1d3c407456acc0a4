// SPDX-License-Identifier: GPL-2.0
/* How this program selects its tests. */
#include <sys/wait.h>
#include <unistd.h>

#include "test.h"

static int status_with(const char *first, const char *second)
{
	int status = -1;

	if (!fork()) {
		if (freopen("/dev/null", "w", stdout))
			execl("/proc/self/exe", "tests", first, second, NULL);
		abort();
	}
	wait(&status);
	return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void each_word_must_select_a_test(void)
{
	EQ(status_with("encodes_a_set", "both_masks"), 0);
	EQ(status_with("encodes_a_set", "encodes_a"), 0);
	EQ(status_with("nonesuch", NULL), 1);
	EQ(status_with("encodes_a_set", "nonesuch"), 1);
	EQ(status_with("nonesuch", "encodes_a_set"), 1);
}

const struct test runner_tests[] = {
	TEST(each_word_must_select_a_test),
	{}
};
