// SPDX-License-Identifier: GPL-2.0
/* Time passes only in sleep(), and at once, so that top is quick and its rates are exact. */
#include <time.h>

static time_t seconds = 1000;

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
	*time = (struct timespec){ .tv_sec = seconds };
	return 0;
}

unsigned int __wrap_sleep(unsigned int interval)
{
	seconds += interval;
	return 0;
}
