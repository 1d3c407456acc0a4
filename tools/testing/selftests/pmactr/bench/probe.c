// SPDX-License-Identifier: GPL-2.0
/*
 * Times one piece of work without the cost of starting a process.
 *
 *   probe ROUNDS FILE...    read each file
 *   probe ROUNDS            dump all ports over netlink
 *
 * Prints the seconds that each round took, and the bytes or ports it got.
 */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "pmactr.h"

/* Long enough for the totals to be older than the default max_age_ms. */
#define PAUSE_US	30000

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static size_t read_files(char **path)
{
	static char buffer[1 << 17];
	size_t bytes = 0;
	ssize_t size;

	for (; *path; path++) {
		int fd = open(*path, O_RDONLY);

		while ((size = read(fd, buffer, sizeof(buffer))) > 0)
			bytes += size;
		if (size < 0)
			err(EXIT_FAILURE, "%s", *path);
		close(fd);
	}
	return bytes;
}

static int count_port(const struct nlmsghdr *message, void *count)
{
	(void)message;
	++*(size_t *)count;
	return MNL_CB_OK;
}

int main(int argc, char **argv)
{
	const struct target all = { .port = NONE };
	int rounds = argc > 1 ? atoi(argv[1]) : 0;

	while (rounds--) {
		size_t count = 0;
		double start;

		if (argc == 2)
			request_start(PMACTR_CMD_PORT_GET, NLM_F_DUMP, &all);
		usleep(PAUSE_US);

		start = now();
		if (argc > 2)
			count = read_files(argv + 2);
		else if (request_send(count_port, &count))
			errx(EXIT_FAILURE, "the dump failed");
		printf("%.6f %zu\n", now() - start, count);
	}
	return EXIT_SUCCESS;
}
