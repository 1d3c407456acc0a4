/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_DEBUGFS_H
#define PMACTR_KERNEL_DEBUGFS_H

#include <dirent.h>

struct debugfs_devices {
	struct dirent **at;
	int count;
};

const char *debugfs_root(void);
const char *debugfs_problem(int error);
const char *list_debugfs_devices(struct debugfs_devices *devices);
void free_debugfs_devices(struct debugfs_devices *devices);

#endif
