// SPDX-License-Identifier: GPL-2.0
/* The time. */
#include <time.h>

#include "base.h"

/* In seconds, for measuring intervals. */
double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

__s64 uptime_ms(void)
{
	return now() * 1000 + 0.001;
}

unsigned long long wall_ms(void)
{
	struct timespec time;

	clock_gettime(CLOCK_REALTIME, &time);
	return time.tv_sec * 1000ULL + time.tv_nsec / 1000000;
}

/* When this boot began, by the wall clock as it is set now. */
__s64 boot_wall_ms(void)
{
	return wall_ms() - uptime_ms();
}

/* A number that no other boot of any host has. */
__u64 this_boot(void)
{
	g_autofree char *id = NULL;
	static __u64 boot;

	if (boot)
		return boot;

	id = read_value("/proc/sys/kernel/random", "boot_id");
	for (const char *digit = id; *digit; digit++)
		boot = boot * 31 + *digit;
	return boot;
}

struct moment this_moment(void)
{
	return (struct moment){ this_boot(), uptime_ms(), wall_ms() };
}

void pause_ms(unsigned int ms)
{
	nanosleep(&(struct timespec){ ms / 1000, ms % 1000 * 1000000 }, NULL);
}
