/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_BASE_FORMAT_H
#define PMACTR_BASE_FORMAT_H

#include <stdio.h>

#define LINE_SIZE	1280

const char *format_line(const char *fmt, ...);
/* The compiler checks the arguments as it does those of printf(). */
#define format(...)	((void)sizeof(printf(__VA_ARGS__)), format_line(__VA_ARGS__))

#endif
