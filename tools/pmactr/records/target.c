// SPDX-License-Identifier: GPL-2.0
/* A local device or port. */
#include "base/format.h"
#include "base/text.h"
#include "target.h"

const char *target_text(const struct target *target)
{
	char device[TEXT_SIZE];

	as_printable(target->device, device);
	return target->port == NONE ? format("%s", device) : format("%s/%d", device, target->port);
}
