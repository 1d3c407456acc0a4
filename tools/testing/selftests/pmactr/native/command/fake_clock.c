// SPDX-License-Identifier: GPL-2.0
/* Time passes only in a pause, and at once, so that top is quick and its rates are exact. */
#include <time.h>

static long long ms = 1000000;

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
	*time = (struct timespec){ ms / 1000, ms % 1000 * 1000000 };
	return 0;
}

int __wrap_nanosleep(const struct timespec *pause, struct timespec *left)
{
	ms += pause->tv_sec * 1000 + pause->tv_nsec / 1000000;
	return 0;
}
