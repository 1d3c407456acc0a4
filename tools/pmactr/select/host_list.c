// SPDX-License-Identifier: GPL-2.0
/* A list of hosts in Slurm's notation, such as gpu[01-04,7],rack[1-2]n[1-8],login1 */
#include "select.h"

#define MAX_HOSTS	65536
#define MAX_DIGITS	18
#define DIGITS		"0123456789"
#define BAD_LIST	"expected a list of hosts after 'hosts', such as gpu[01-04,7],login1"
#define TOO_LONG	"a host's name has at most " G_STRINGIFY(DESCRIPTION_SIZE) " bytes"

/* Selections are copied freely, so the one list of a command lasts until its end. */
static struct host_list list;

static bool take_digits(const char **text, unsigned long long *number, int *width)
{
	*width = strspn(*text, DIGITS);
	*number = strtoull(*text, NULL, 10);
	*text += *width;
	return *width && *width <= MAX_DIGITS;
}

/* Take N or N-M. Each number gets as many digits as N has. */
static bool take_range(const char **text, unsigned long long *first, unsigned long long *last,
		       int *width)
{
	int last_width;

	if (!take_digits(text, first, width))
		return false;

	*last = *first;
	if (**text != '-')
		return true;

	++*text;
	return take_digits(text, last, &last_width) && *first <= *last;
}

/* Add each name that is @start and then something that @text stands for, and move past that. */
static char *expand(const char *start, const char **text)
{
	size_t length = strcspn(*text, "[], ");
	const char *range = *text + length, *after;
	unsigned long long number, last;
	char *problem = NULL;
	int width;

	if (strlen(start) + length > DESCRIPTION_SIZE)
		return g_strdup(TOO_LONG);

	if (*range != '[') {
		if (list.hosts.count == MAX_HOSTS)
			return g_strdup("a list has at most " G_STRINGIFY(MAX_HOSTS) " hosts");
		sprintf(append(&list.hosts)->name, "%s%.*s", start, (int)length, *text);
		*text = range;
		return *start || length ? NULL : g_strdup(BAD_LIST);
	}

	after = range + strcspn(range, "]");
	for (const char *literal = *text; !problem && range != after;) {
		range++;
		if (!*after || !take_range(&range, &number, &last, &width) ||
		    (*range != ',' && range != after))
			return g_strdup(BAD_LIST);

		for (; !problem && number <= last; number++) {
			char name[DESCRIPTION_SIZE + MAX_DIGITS + 1];

			sprintf(name, "%s%.*s%0*llu", start, (int)length, literal, width, number);
			*text = after + 1;
			problem = expand(name, text);
		}
	}
	return problem;
}

char *parse_host_list(const char *text, struct host_list **hosts)
{
	char *problem = expand("", &text);

	while (!problem && *text)
		problem = *text++ == ',' ? expand("", &text) : g_strdup(BAD_LIST);
	if (problem)
		return problem;

	sort(&list.hosts, compare_hosts);
	unique(&list.hosts, compare_hosts, NULL, NULL);
	*hosts = &list;
	return NULL;
}
