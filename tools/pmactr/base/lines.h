/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_BASE_LINES_H
#define PMACTR_BASE_LINES_H

#include <stdbool.h>

/* Gets a line without its comment, and may change it. Returns NULL, or what is wrong. */
typedef const char *(*line_cb_t)(char *line, unsigned int number, void *data);

bool read_lines(const char *path, line_cb_t callback, void *data);
void warn_line(const char *path, unsigned int number, const char *problem);

#endif
