// SPDX-License-Identifier: GPL-2.0
/* Arrays that grow. */
#include <glib.h>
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
		copy.at = g_realloc_n(copy.at, 2 * copy.count + 1, size);

	copy.count++;
	memcpy(array, &copy, sizeof(copy));
	return memset(copy.at + (copy.count - 1) * size, 0, size);
}

/* Hand the elements of one array over to another of the same type. */
void move_array(void *empty, void *from)
{
	memcpy(empty, from, sizeof(struct array));
	memset(from, 0, sizeof(struct array));
}

void array_sort(void *array, size_t size, compare_cb_t compare)
{
	struct array copy = header(array);
	size_t i = 1;

	/* Many are in order already, and their elements may be large. */
	while (i < copy.count && compare(copy.at + (i - 1) * size, copy.at + i * size) <= 0)
		i++;
	if (i < copy.count)
		qsort(copy.at, copy.count, size, compare);
}

void *array_search(const void *array, size_t size, const void *last, const void *key,
		   compare_cb_t compare)
{
	struct array copy = header(array);
	char *found = last ? (char *)last + size : NULL;

	if (!found || found == copy.at + copy.count * size || compare(key, found))
		found = copy.count ? bsearch(key, copy.at, copy.count, size, compare) : NULL;
	while (found && found > copy.at && !compare(key, found - size))
		found -= size;
	return found;
}

void array_unique(void *array, size_t size, compare_cb_t compare, drop_cb_t drop, void *data)
{
	struct array copy = header(array);
	char *element, *end = copy.at + copy.count * size;

	for (element = copy.at, copy.count = 0; element < end; element += size) {
		char *next = copy.at + copy.count * size;

		if (!copy.count || compare(next - size, element)) {
			if (next != element)
				memcpy(next, element, size);
			copy.count++;
		} else if (drop) {
			drop(element, data);
		}
	}
	memcpy(array, &copy, sizeof(copy));
}
