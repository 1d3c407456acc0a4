/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_BASE_ARRAY_H
#define PMACTR_BASE_ARRAY_H

#include <stddef.h>

void *array_append(void *array, size_t size);

/* Grow a structure of "at" and "count" by one element, and return that. Exits on an error. */
#define append(array)	((typeof((array)->at))array_append(array, sizeof(*(array)->at)))

#endif
