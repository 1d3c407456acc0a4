/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_BASE_COMMON_H
#define PMACTR_BASE_COMMON_H

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))

#define EXIT_USAGE		2
/* In place of a port number or an index. */
#define NONE			(-1)

static inline int compare_u64(unsigned long long a, unsigned long long b)
{
	return (a > b) - (a < b);
}

/* For sorting structures that start with a GUID. */
static inline int compare_guids(const void *first, const void *second)
{
	return compare_u64(*(const unsigned long long *)first, *(const unsigned long long *)second);
}

#endif
