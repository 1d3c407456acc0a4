// SPDX-License-Identifier: GPL-2.0
/* Short strings that nobody has to free. */
#include <stdarg.h>

#include "common.h"
#include "format.h"

/* The result lasts for the next 31 calls. */
const char *format_line(const char *fmt, ...)
{
	static char lines[32][LINE_SIZE];
	static unsigned int next;
	char *line = lines[next++ % ARRAY_SIZE(lines)];
	va_list args;

	va_start(args, fmt);
	vsnprintf(line, LINE_SIZE, fmt, args);
	va_end(args);
	return line;
}
