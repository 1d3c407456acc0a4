// SPDX-License-Identifier: GPL-2.0
/*
 * The mark is an empty directory in /sys/kernel. A suspension makes it, and any module removes it
 * when it starts to count, since that makes a save out of date. So a save is valid for as long as
 * the same directory exists. It has no code behind it, and so can outlive the module.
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
