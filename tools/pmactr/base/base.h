/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_BASE_BASE_H
#define PMACTR_BASE_BASE_H

/*
 * A function that returns "char *" gives the string to its caller, who frees it, mostly by
 * g_autofree. A "const char *" is only lent.
 *
 * A function that can fail returns NULL, or else a problem: one line that says what is wrong.
 * The caller owns it. It is not escaped, so print it with complain(). Only main.c, or a lack of
 * memory, ends the program.
 */
#include <err.h>
#include <errno.h>
#include <glib.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "array.h"

/* Calls a function with the address of a variable, when that goes out of scope. */
#define __cleanup(function)	__attribute__((__cleanup__(function)))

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

/* problem.c: each takes over the problem that it is given, which may be NULL. */
char *problem_with(const char *subject, char *problem);
void complain(char *problem);
void keep_last(char **kept, char *problem);
int status_of(char *problem);
int usage_error(char *problem);

/* text.c */
char *printable(const char *bytes);
bool steers_terminal(gunichar code);
char *printable_line(const char *bytes);
void from_printable(const char *text, char *bytes, size_t size);

/* lines.c: the callback gets a line without its comment, may change it, and returns a problem. */
typedef char *(*line_cb_t)(char *line, unsigned int number, void *data);

DEFINE_ARRAY_TYPE(paths, char *);

char *read_lines(const char *path, line_cb_t callback, void *data, char **bad_line);
char *problem_in_line(const char *path, unsigned int number, char *problem);
char *read_value(const char *folder, const char *name);
struct paths find_paths(const char *folder, const char *pattern);
void free_paths(struct paths *paths);

/*
 * clock.c: the wall clock can be set, so it only labels things. A time that is compared with
 * another is named "at". It counts the milliseconds since this boot began, and so is negative
 * for an earlier boot.
 */
#define MINUTE_MS	60000LL
#define HOUR_MS		(60 * MINUTE_MS)
#define DAY_MS		(24 * HOUR_MS)
#define LONG_AGO	(-FAR_AHEAD)
#define FAR_AHEAD	(G_MAXINT64 / 8)

/* A time as it is stored, which place_moment() turns into an "at". */
struct moment {
	__u64 boot;		/* or 0, if only the wall clock's time is known */
	__s64 uptime_ms;
	__u64 wall_ms;
};

double now(void);
__s64 uptime_ms(void);
unsigned long long wall_ms(void);
__s64 boot_wall_ms(void);
__u64 this_boot(void);
struct moment this_moment(void);
void pause_ms(unsigned int ms);

/* child.c */
G_GNUC_NORETURN void become(char **command);
int run_child(char **command);
char *run_into(const char *program, const char *const *words, int output, unsigned int seconds);

#endif
