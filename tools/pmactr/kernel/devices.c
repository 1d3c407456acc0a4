// SPDX-License-Identifier: GPL-2.0
/* Why an RDMA device has no counters. */
#include <glob.h>

#include "netlink.h"

static int got_port(const struct nlmsghdr *message, void *found)
{
	(void)message;
	*(bool *)found = true;
	return MNL_CB_OK;
}

/* The module refuses a request for a port that its parameters leave out. */
bool is_left_out(const struct target *port)
{
	bool found;

	put_flag(request_start(PMACTR_CMD_PORT_GET, NLM_F_DUMP, port), PMACTR_A_LOCAL, true);
	free(request_send(got_port, &found));
	return request_errno() == ENODEV;
}

bool is_suspended(void)
{
	g_autofree char *folder = sysfs_path("module/pmactr/parameters");
	g_autofree char *value = read_value(folder, "suspended");

	return !strcmp(value, "Y");
}

/* The module gives its reason when it is asked for a device by name. */
static char *why_absent(const char *name)
{
	g_autofree char *companion = g_strconcat(name, "/ibdev", NULL);
	struct target target = { .port = NONE };
	bool found = false;

	/* A container is shown the module's companions here too. They alone have that file. */
	if (device_exists(companion))
		return NULL;

	g_strlcpy(target.device, name, sizeof(target.device));
	request_start(PMACTR_CMD_PORT_GET, NLM_F_DUMP, &target);
	return request_send(got_port, &found) ?:
	       (found ? NULL : g_strdup_printf("%s: " NO_AGENT, name));
}

/* Print a line on stderr for each RDMA device that has no counters. */
void explain_absent_devices(void)
{
	g_autofree char *pattern = device_path("*");
	glob_t paths;
	size_t i;

	if (glob(pattern, 0, NULL, &paths)) {
		warnx("there is no RDMA device in /sys/class/infiniband/");
		return;
	}

	for (i = 0; i < paths.gl_pathc; i++)
		complain(why_absent(basename(paths.gl_pathv[i])));
	globfree(&paths);
}
