/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_KERNEL_SYSFS_H
#define PMACTR_KERNEL_SYSFS_H

#include <linux/types.h>
#include <stdbool.h>

#define DEVICES		"/sys/class/infiniband/"

bool device_exists(const char *device);
__u64 device_guid(const char *device);

#endif
