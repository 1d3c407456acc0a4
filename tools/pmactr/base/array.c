// SPDX-License-Identifier: GPL-2.0
/* Arrays that grow. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "array.h"

struct array {
	char *at;
	size_t count;
};

static struct array header(const void *array)
{
	struct array copy;

	memcpy(&copy, array, sizeof(copy));
	return copy;
}

void *array_append(void *array, size_t size)
{
	struct array copy = header(array);

	/* Double the room at each power of two. */
	if (!(copy.count & (copy.count - 1)))
		copy.at = reallocarray(copy.at, 2 * copy.count + 1, size);
	if (!copy.at)
		err(EXIT_FAILURE, NULL);

	copy.count++;
	memcpy(array, &copy, sizeof(copy));
	return memset(copy.at + (copy.count - 1) * size, 0, size);
}

void array_sort(void *array, size_t size, compare_cb_t compare)
{
	struct array copy = header(array);

	if (copy.count)
		qsort(copy.at, copy.count, size, compare);
}

void *array_search(const void *array, size_t size, const void *key, compare_cb_t compare)
{
	struct array copy = header(array);
	char *found = copy.count ? bsearch(key, copy.at, copy.count, size, compare) : NULL;

	while (found && found > copy.at && !compare(key, found - size))
		found -= size;
	return found;
}

struct cursor array_cursor(const void *array, size_t size)
{
	struct array copy = header(array);

	return (struct cursor){ copy.at, copy.count, size };
}
