// SPDX-License-Identifier: GPL-2.0
/* Why an RDMA device has no counters. */
#include "netlink.h"

static int got_port(const struct nlmsghdr *message, void *found)
{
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
	struct paths folders __cleanup(free_paths) = find_devices();

	if (!folders.count)
		warnx("there is no RDMA device in /sys/class/infiniband/");
	for_each(folder, &folders)
		complain(why_absent(basename(*folder)));
}
