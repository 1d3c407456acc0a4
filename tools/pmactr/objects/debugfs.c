// SPDX-License-Identifier: GPL-2.0
/* The module's directory in debugfs, and why it may be out of reach. */
#include "objects.h"

#define MOUNT_POINT	"/sys/kernel/debug"
#define ROOT_VARIABLE	"PMACTR_DEBUGFS"

/* The variable can name a copy of the directory, such as the one in a report. */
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

static char *root_problem(int error)
{
	if (getenv(ROOT_VARIABLE))
		return g_strdup_printf("%s: %s", debugfs_root(), strerror(error));
	if (access("/sys/module/pmactr", F_OK))
		return g_strdup("the pmactr module is not loaded");
	if (error == ENOENT)
		return g_strdup_printf("debugfs is not mounted on %s, or the kernel has none",
				       MOUNT_POINT);
	return g_strdup(debugfs_problem(error));
}

static int is_device(const struct dirent *entry)
{
	return strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..");
}

/* The devices come in the order of compare_objects(). */
char *list_debugfs_devices(struct debugfs_devices *devices)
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
