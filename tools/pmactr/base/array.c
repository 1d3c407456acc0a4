// SPDX-License-Identifier: GPL-2.0
/* Arrays that grow. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "array.h"

void *array_append(void *array, size_t size)
{
	struct {
		char *at;
		size_t count;
	} copy;

	memcpy(&copy, array, sizeof(copy));
	/* Double the room at each power of two. */
	if (!(copy.count & (copy.count - 1)))
		copy.at = reallocarray(copy.at, 2 * copy.count + 1, size);
	if (!copy.at)
		err(EXIT_FAILURE, NULL);

	copy.count++;
	memcpy(array, &copy, sizeof(copy));
	return memset(copy.at + (copy.count - 1) * size, 0, size);
}
