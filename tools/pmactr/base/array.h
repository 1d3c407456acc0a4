/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_BASE_ARRAY_H
#define PMACTR_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

typedef int (*compare_cb_t)(const void *first, const void *second);
typedef void (*drop_cb_t)(void *element, void *data);

/*
 * An array is any structure that starts with "at", its elements, and their "count".
 * So g_autofree on such a variable frees the elements.
 */
#define DEFINE_ARRAY_TYPE(name, type)	struct name { typeof(type) *at; size_t count; }
#define DECLARE_ARRAY(variable, type)	struct { typeof(type) *at; size_t count; } variable

void *array_append(void *array, size_t size);
void move_array(void *empty, void *from);
void array_sort(void *array, size_t size, compare_cb_t compare);
void *array_search(const void *array, size_t size, const void *last, const void *key,
		   compare_cb_t compare);
void array_unique(void *array, size_t size, compare_cb_t compare, drop_cb_t drop, void *data);

/* Grow it by one element of zeros, and return that. */
#define append(array)	((typeof((array)->at))array_append(array, sizeof((array)->at[0])))
#define sort(array, compare)	array_sort(array, sizeof((array)->at[0]), compare)
/* In a sorted one, the first element that equals the key, or NULL. */
#define search_first(array, key, compare)	search_after(array, NULL, key, compare)
/* The same, but quicker for keys that come in order. @last is the last result, or NULL. */
#define search_after(array, last, key, compare) \
	((typeof((array)->at))array_search(array, sizeof((array)->at[0]), last, key, compare))
/* In a sorted one, keep the first of equal elements. The others go to drop(), if it is given. */
#define unique(array, compare, drop, data) \
	array_unique(array, sizeof((array)->at[0]), compare, drop, data)

struct cursor {
	char *next;
	size_t left;
	size_t size;
	void *current;		/* it stays set if the loop is left by "break" */
};

#define array_cursor(array) ({ \
	typeof(array) walked_ = (array); \
	(struct cursor){ (char *)walked_->at, walked_->count, sizeof(walked_->at[0]) }; })

static inline bool next_element(struct cursor *cursor)
{
	if (cursor->current || !cursor->left)
		return false;

	cursor->current = cursor->next;
	cursor->next += cursor->size;
	cursor->left--;
	return true;
}

/* A loop can declare only one type, so an inner one, which runs once, declares the element. */
#define with_element(element, type) \
	for (type element = at_.current; at_.current; at_.current = NULL)

/* The body of the loop gets a pointer named @element. The array must not grow meanwhile. */
#define for_each(element, array) \
	for (struct cursor at_ = array_cursor(array); next_element(&at_);) \
		with_element(element, typeof((array)->at))

/* The first element for which a condition holds, or NULL. In that, it has the name @element. */
#define find_in(element, array, condition) ({ \
	void *found_ = NULL; \
	for_each(element, array) \
		if (condition) { \
			found_ = at_.current; \
			break; \
		} \
	(typeof((array)->at))found_; })

#endif
