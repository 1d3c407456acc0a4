// SPDX-License-Identifier: GPL-2.0
/*
 * Times one piece of work without the cost of starting a process.
 *
 *   probe ROUNDS /DIR FILE... [/DIR FILE...]...   read each file
 *   probe ROUNDS                                  dump all ports over netlink
 *
 * These print the seconds that each round took, and the bytes or ports it got.
 *
 *   probe after TRIGGER TEXT FILE KEY COUNT
 *
 * This writes the line TEXT to TRIGGER, and prints the seconds until the number
 * that follows KEY in FILE has grown by COUNT.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel/netlink.h"

/* Long enough for the totals to be older than the default max_age_ms. */
#define PAUSE_US	30000
#define POLL_US		1000
#define TIMEOUT_S	200

/* A sysfs file comes whole in one read, whereas a listing comes in many. */
static size_t read_file(int dir, const char *name)
{
	static char buffer[1 << 17];
	int fd = openat(dir, name, O_RDONLY);
	size_t bytes = 0;
	ssize_t size;

	do {
		size = read(fd, buffer, sizeof(buffer));
		if (size < 0)
			err(EXIT_FAILURE, "%s", name);
		bytes += size;
	} while (size > getpagesize());
	close(fd);
	return bytes;
}

static size_t read_files(char **name)
{
	size_t bytes = 0;
	int dir = -1;

	for (; *name; name++) {
		if (**name != '/') {
			bytes += read_file(dir, *name);
			continue;
		}
		close(dir);
		dir = open(*name, O_PATH);
	}
	close(dir);
	return bytes;
}

static int count_port(const struct nlmsghdr *message, void *count)
{
	(void)message;
	++*(size_t *)count;
	return MNL_CB_OK;
}

static long read_number(int fd, const char *key)
{
	char text[4096], *found;
	ssize_t size = pread(fd, text, sizeof(text) - 1, 0);

	if (size < 0)
		err(EXIT_FAILURE, "cannot read %s", key);
	text[size] = '\0';
	found = strstr(text, key);
	if (!found)
		errx(EXIT_FAILURE, "the file has no %s", key);
	return atol(found + strlen(key));
}

static double time_growth(const char *trigger, const char *text, const char *file, const char *key,
			  long count)
{
	int out = open(trigger, O_WRONLY), in = open(file, O_RDONLY);
	long goal = read_number(in, key) + count;
	double start = now();

	if (dprintf(out, "%s\n", text) < 0)
		err(EXIT_FAILURE, "%s", trigger);
	while (read_number(in, key) < goal) {
		if (now() - start > TIMEOUT_S)
			errx(EXIT_FAILURE, "%s has not reached %ld", key, goal);
		usleep(POLL_US);
	}
	return now() - start;
}

int main(int argc, char **argv)
{
	const struct target all = { .port = NONE };
	int rounds = argc > 1 ? atoi(argv[1]) : 0;

	if (argc == 7 && !strcmp(argv[1], "after")) {
		printf("%.6f\n", time_growth(argv[2], argv[3], argv[4], argv[5], atol(argv[6])));
		return EXIT_SUCCESS;
	}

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
