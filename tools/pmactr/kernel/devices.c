// SPDX-License-Identifier: GPL-2.0
/* The RDMA devices in sysfs, and why one of them has no counters. */
#include <glob.h>

#include "netlink.h"

#define DEVICES		"/sys/class/infiniband/"

bool device_exists(const char *device)
{
	g_autofree char *path = g_strconcat(DEVICES, device, NULL);

	return !access(path, F_OK);
}

/* Returns the GUID of the device's node, or 0. */
__u64 device_guid(const char *device)
{
	g_autofree char *path = g_strconcat(DEVICES, device, "/node_guid", NULL);
	FILE *file = fopen(path, "re");
	unsigned int part;
	__u64 guid = 0;

	if (!file)
		return 0;

	while (fscanf(file, "%4x:", &part) == 1)
		guid = guid << 16 | part;
	fclose(file);
	return guid;
}

static int got_port(const struct nlmsghdr *message, void *found)
{
	(void)message;
	*(bool *)found = true;
	return MNL_CB_OK;
}

/* The module gives its reason when it is asked for a device by name. */
static char *why_absent(const char *name)
{
	g_autofree char *companion = g_strconcat(name, "/ibdev", NULL);
	struct target target = { .port = NONE };
	bool found = false;

	/* Skip the module's own companion devices, which alone have that file. */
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
	glob_t paths;
	size_t i;

	if (glob(DEVICES "*", 0, NULL, &paths)) {
		warnx("there is no RDMA device in " DEVICES);
		return;
	}

	for (i = 0; i < paths.gl_pathc; i++)
		complain(why_absent(paths.gl_pathv[i] + strlen(DEVICES)));
	globfree(&paths);
}
