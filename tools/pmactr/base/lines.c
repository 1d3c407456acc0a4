// SPDX-License-Identifier: GPL-2.0
/* Files of lines, as people and their editors write them. */
#include <glob.h>

#include "base.h"

#define MAX_MIB		16
#define MAX_SIZE	(MAX_MIB << 20)
#define MAX_LINE	4096
#define MOST_NAMED	20
#define NO_BREAK_SPACE	"\u00a0"
#define BARE_CR		"lines end in a bare carriage return (CR); use LF or CRLF"

char *problem_in_line(const char *path, unsigned int number, char *problem)
{
	g_autofree char *place = problem ? g_strdup_printf("%s:%u", path, number) : NULL;

	return problem_with(place, problem);
}

/* Read all of it, before any line is acted on. */
static char *read_text(const char *path, char *text, size_t *size)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	char *problem = NULL;

	if (!file)
		return g_strdup_printf("%s: %m", path);

	*size = fread(text, 1, MAX_SIZE + 1, file);
	if (ferror(file))
		problem = g_strdup_printf("%s: %m", path);
	else if (*size > MAX_SIZE)
		problem = g_strdup_printf("%s: larger than %d MiB", path, MAX_MIB);
	else
		text[*size] = '\0';
	fclose(file);
	return problem;
}

/* In a file whose lines end in CR alone, the first comment would swallow all later lines. */
static bool has_bare_cr(const char *line)
{
	while ((line = strchr(line, '\r'))) {
		line += strspn(line, " \t\r");
		if (!strchr("#", *line))
			return true;
	}
	return false;
}

/*
 * Pass on each line of a file, or of standard input for "-". Returns a problem if the file
 * cannot be read. The problems of single lines go to keep_last(@bad_line).
 */
char *read_lines(const char *path, line_cb_t callback, void *data, char **bad_line)
{
	g_autofree char *text = g_try_malloc(MAX_SIZE + 1);
	char *line, *end, *problem;
	unsigned int number = 0, nr_bad = 0;
	size_t size = 0;

	problem = text ? read_text(path, text, &size) : g_strdup_printf("%s: %m", path);
	if (problem)
		return problem;

	line = strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3;
	for (; line < text + size; line = end + 1) {
		end = memchr(line, '\n', text + size - line) ?: text + size;
		*end = '\0';
		number++;

		if (line + strlen(line) != end) {
			problem = g_strdup("not plain text; save the file as UTF-8");
		} else if (has_bare_cr(line)) {
			problem = g_strdup(BARE_CR);
		} else if (end - line > MAX_LINE) {
			problem = g_strdup_printf("the line is longer than %d bytes", MAX_LINE);
		} else {
			line[strcspn(line, "#\r")] = '\0';
			for (char *blank = line; (blank = strstr(blank, NO_BREAK_SPACE));)
				memset(blank, ' ', strlen(NO_BREAK_SPACE));
			problem = callback(line, number, data);
		}
		if (problem && ++nr_bad <= MOST_NAMED)
			keep_last(bad_line, problem_in_line(path, number, problem));
		else
			free(problem);
	}
	if (nr_bad > MOST_NAMED)
		keep_last(bad_line, g_strdup_printf("%s: %u lines are bad; is it the right file?",
						    path, nr_bad));
	return NULL;
}

/* The text of a file in sysfs, without its newline. It is empty if the file cannot be read. */
char *read_value(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	char *text;

	return g_file_get_contents(path, &text, NULL, NULL) ? g_strchomp(text) : g_strdup("");
}

/* The paths under a folder that match a glob, in their order. */
struct paths find_paths(const char *folder, const char *pattern)
{
	__cleanup(globfree) glob_t found = {};
	g_autofree char *literal = g_regex_escape_string(folder, -1);
	g_autofree char *whole = g_build_filename(literal, pattern, NULL);

	glob(whole, GLOB_BRACE, NULL, &found);
	return (struct paths){ g_strdupv(found.gl_pathv), found.gl_pathc };
}

void free_paths(struct paths *paths)
{
	g_strfreev(paths->at);
}
