// SPDX-License-Identifier: GPL-2.0
/*
 * An empty directory in /sys/kernel that says that no module has counted since a suspension. It
 * has no code behind it, so it can outlive the module. A save is valid while the mark is the same.
 */
#include <linux/kobject.h>

#include "save/save.h"

#define MARK	"pmactr_suspended"

int pmactr_set_mark(void)
{
	struct kernfs_node *mark = sysfs_get_dirent(kernel_kobj->sd, MARK);

	sysfs_put(mark);
	return mark ? 0 : sysfs_create_mount_point(kernel_kobj, MARK);
}

void pmactr_remove_mark(void)
{
	sysfs_remove_mount_point(kernel_kobj, MARK);
}
