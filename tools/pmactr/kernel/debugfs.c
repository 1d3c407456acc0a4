// SPDX-License-Identifier: GPL-2.0
/* The module's directory in debugfs, and why it may be out of reach. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/format.h"
#include "base/text.h"
#include "debugfs.h"

#define MOUNT_POINT	"/sys/kernel/debug"
#define ROOT_VARIABLE	"PMACTR_DEBUGFS"

/* Another one can be a copy, as in a report. */
const char *debugfs_root(void)
{
	return getenv(ROOT_VARIABLE) ?: MOUNT_POINT "/pmactr";
}

/* What an errno from opening one of its files means. */
const char *debugfs_problem(int error)
{
	if (error == EACCES || error == EPERM)
		return "only root with CAP_NET_ADMIN may read the module's files in debugfs";
	if (error == EOPNOTSUPP)
		return "the module cannot read this kernel's table of QPs, CQs and MRs";
	return strerror(error);
}

static const char *root_problem(int error)
{
	char text[TEXT_SIZE];

	if (getenv(ROOT_VARIABLE))
		return format("%s: %s", as_printable(debugfs_root(), text), strerror(error));
	if (access("/sys/module/pmactr", F_OK))
		return "the pmactr module is not loaded";
	if (error == ENOENT)
		return "debugfs is not mounted on " MOUNT_POINT ", or the kernel has none";
	return debugfs_problem(error);
}

static int is_device(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..");
}

/* In the order of compare_objects(). Returns NULL, or what is wrong. */
const char *list_debugfs_devices(struct debugfs_devices *devices)
{
	devices->count = scandir(debugfs_root(), &devices->at, is_device, versionsort);
	if (devices->count >= 0)
		return NULL;

	*devices = (struct debugfs_devices){};
	return root_problem(errno);
}

void free_debugfs_devices(struct debugfs_devices *devices)
{
	while (devices->count)
		free(devices->at[--devices->count]);
	free(devices->at);
}
