/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_BASE_TEXT_H
#define PMACTR_BASE_TEXT_H

#include <stddef.h>

/* Room for a name or description of 64 bytes, each of which can become four. */
#define TEXT_SIZE	(4 * 64 + 1)

const char *as_utf8(const char *bytes, char *text);
const char *as_printable(const char *bytes, char *text);
void from_printable(const char *text, char *bytes, size_t size);

#endif
