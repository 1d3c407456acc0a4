// SPDX-License-Identifier: GPL-2.0
/* The module's directory in debugfs, and why it may be out of reach. */
#include <dirent.h>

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

/* The names come in the order of compare_objects(). Free them even after a problem. */
char *list_debugfs_devices(char ***names)
{
	g_autofree struct dirent **entries = NULL;
	int count = scandir(debugfs_root(), &entries, is_device, versionsort), error = errno;

	*names = g_new0(char *, MAX(count, 0) + 1);
	for (int i = 0; i < count; free(entries[i++]))
		(*names)[i] = g_strdup(entries[i]->d_name);
	return count < 0 ? root_problem(error) : NULL;
}
