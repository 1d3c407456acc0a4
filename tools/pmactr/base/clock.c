// SPDX-License-Identifier: GPL-2.0
/* Time, for measuring intervals. */
#include <time.h>

#include "clock.h"

/* In seconds. */
double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}
