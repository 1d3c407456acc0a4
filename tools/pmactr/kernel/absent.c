// SPDX-License-Identifier: GPL-2.0
/* Why a device has no counters. The module tells when it is asked for that device by name. */
#include <err.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "absent.h"
#include "base/format.h"
#include "netlink.h"
#include "sysfs.h"

static int got_port(const struct nlmsghdr *message, void *found)
{
	(void)message;
	*(bool *)found = true;
	return MNL_CB_OK;
}

static void explain(const char *name)
{
	struct target target = { .port = NONE };
	const char *reason;
	bool found = false;

	snprintf(target.device, sizeof(target.device), "%s", name);
	request_start(PMACTR_CMD_PORT_GET, NLM_F_DUMP, &target);
	reason = request_send(got_port, &found);
	if (!found)
		warnx("%s: %s", target_text(&target), reason ?: NO_AGENT);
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

	/* Only a companion has the file "ibdev". */
	for (i = 0; i < paths.gl_pathc; i++)
		if (access(format("%s/ibdev", paths.gl_pathv[i]), F_OK))
			explain(paths.gl_pathv[i] + strlen(DEVICES));
	globfree(&paths);
}
