// SPDX-License-Identifier: GPL-2.0
/* What ib_core itself says of a device. */
#include <stdio.h>
#include <unistd.h>

#include "base/format.h"
#include "sysfs.h"

bool device_exists(const char *device)
{
	return !access(format(DEVICES "%s", device), F_OK);
}

/* Its node's GUID, or 0. */
__u64 device_guid(const char *device)
{
	FILE *file = fopen(format(DEVICES "%s/node_guid", device), "re");
	unsigned int part;
	__u64 guid = 0;

	if (!file)
		return 0;

	while (fscanf(file, "%4x:", &part) == 1)
		guid = guid << 16 | part;
	fclose(file);
	return guid;
}
