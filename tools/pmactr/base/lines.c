// SPDX-License-Identifier: GPL-2.0
/* Files of lines, as people and their editors write them. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lines.h"

#define MAX_MIB		16
#define MAX_SIZE	(MAX_MIB << 20)

void warn_line(const char *path, unsigned int number, const char *problem)
{
	warnx("%s:%u: %s", path, number, problem);
}

/* All of it, before any line is acted on. Exits on an error. */
static char *read_text(const char *path, size_t *size)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	char *text = malloc(MAX_SIZE + 1);

	if (!file || !text)
		err(EXIT_FAILURE, "%s", path);

	*size = fread(text, 1, MAX_SIZE + 1, file);
	if (ferror(file))
		err(EXIT_FAILURE, "%s", path);
	if (*size > MAX_SIZE)
		errx(EXIT_FAILURE, "%s: larger than %d MiB", path, MAX_MIB);

	fclose(file);
	text[*size] = '\0';
	return text;
}

/* After a CR there may be only blanks and a comment. Else lines would hide in a comment. */
static bool has_bare_cr(const char *line)
{
	for (; (line = strchr(line, '\r')); line++)
		if (!strchr("#", line[strspn(line, " \t\r")]))
			return true;
	return false;
}

/* Pass on each line of a file, or of standard input for "-". Returns false if any was bad. */
bool read_lines(const char *path, line_cb_t callback, void *data)
{
	unsigned int number = 0;
	char *text, *line, *end;
	const char *problem;
	bool good = true;
	size_t size;

	text = read_text(path, &size);
	line = strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3;
	for (; line < text + size; line = end + 1) {
		end = memchr(line, '\n', text + size - line) ?: text + size;
		*end = '\0';
		number++;

		if (line + strlen(line) != end) {
			problem = "not plain text; save the file as UTF-8";
		} else if (has_bare_cr(line)) {
			problem = "lines end in a bare carriage return (CR); use LF or CRLF";
		} else {
			line[strcspn(line, "#\r")] = '\0';
			problem = callback(line, number, data);
		}
		if (problem)
			warn_line(path, number, problem);
		good &= !problem;
	}
	free(text);
	return good;
}
