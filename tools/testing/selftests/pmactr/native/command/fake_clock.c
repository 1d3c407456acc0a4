// SPDX-License-Identifier: GPL-2.0
/*
 * Time passes only in a pause, and at once, so that top is quick and its rates are exact. The test
 * sets both clocks, and says which boot this is.
 */
#include <glib.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static long long paused_ms;

int __wrap_clock_gettime(clockid_t clock, struct timespec *time)
{
	long long ms = atoll(getenv(clock == CLOCK_REALTIME ? "WALL_MS" : "UPTIME_MS")) + paused_ms;

	*time = (struct timespec){ ms / 1000, ms % 1000 * 1000000 };
	return 0;
}

int __real_poll(struct pollfd *files, nfds_t count, int timeout_ms);

/* The test answers one byte with the time that has passed, or with 0 to stop the command. */
static int let_test_act(int fd)
{
	long long ms = 0;

	send(fd, "", 1, 0);
	recv(fd, &ms, sizeof(ms), 0);
	paused_ms = ms ?: paused_ms;
	return ms ? 0 : raise(SIGTERM);
}

int __wrap_nanosleep(const struct timespec *pause, struct timespec *left)
{
	if (getenv("TEST_ACTS") && pause->tv_sec)
		return let_test_act(atoi(getenv("MODULE_FD")));

	paused_ms += pause->tv_sec * 1000 + pause->tv_nsec / 1000000;
	return 0;
}

/* With $POWER_OFF_MS, no event comes, and the command dies after that long without warning. */
int __wrap_poll(struct pollfd *files, nfds_t count, int timeout_ms)
{
	if (getenv("TEST_ACTS"))
		return timeout_ms ? let_test_act(files->fd) : 0;
	if (!getenv("POWER_OFF_MS"))
		return __real_poll(files, count, timeout_ms);

	paused_ms += timeout_ms;
	if (paused_ms >= atoll(getenv("POWER_OFF_MS")))
		_exit(0);
	return 0;
}

int __real_g_file_get_contents(const char *path, char **text, size_t *size, void *error);

int __wrap_g_file_get_contents(const char *path, char **text, size_t *size, void *error)
{
	if (!g_str_has_suffix(path, "/boot_id"))
		return __real_g_file_get_contents(path, text, size, error);

	*text = g_strdup(getenv("BOOT_ID"));
	return 1;
}
