// SPDX-License-Identifier: GPL-2.0
/* Marks: all totals at one moment, in a file for each name. */
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/format.h"
#include "base/text.h"
#include "marks.h"
#include "select/parse.h"

#define KIND		"mark"
#define MAX_NAME	64
#define LETTERS		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

/* So it cannot leave its folder, nor be taken for another word. */
static bool is_mark_name(const char *name)
{
	__u64 ms;

	return strspn(name, LETTERS) && !name[strspn(name, LETTERS "._-:+")] &&
	       strlen(name) <= MAX_NAME && strcmp(name, "del") && !parse_duration(name, &ms);
}

const char *checked_mark_name(const char *name)
{
	char text[TEXT_SIZE];

	if (!is_mark_name(name))
		errx(EXIT_USAGE, "'%s' cannot name a mark; expected up to %d %s",
		     as_printable(name, text), MAX_NAME,
		     "letters and digits, with . _ - : + after the first, and no time such as 10m");
	return name;
}

static const char *mark_path(enum owner owner, const char *name)
{
	return stored_path(owner, format("marks/%s", checked_mark_name(name)));
}

static bool owner_has(enum owner owner, const char *name)
{
	const char *path = mark_path(owner, name);

	return path && !access(path, F_OK);
}

bool has_mark(const char *name)
{
	return is_mark_name(name) && (owner_has(OWNER_SELF, name) || owner_has(OWNER_ROOT, name));
}

/* One's own, or else root's. */
struct baseline load_mark(const char *name)
{
	struct baseline mark = {};
	enum owner owner;

	for (owner = 0; owner < OWNERS; owner++)
		if (load_file(mark_path(owner, name), KIND, read_baseline_row, &mark))
			return mark;
	errx(EXIT_FAILURE, "there is no mark '%s'; \"pmactr mark\" lists them", name);
}

void save_mark(const char *name, const struct baseline *mark)
{
	char file[sizeof("marks/") + MAX_NAME];

	snprintf(file, sizeof(file), "marks/%s", checked_mark_name(name));
	save_file(file, KIND, write_baseline, mark);
}

void delete_mark(const char *name)
{
	const char *path = mark_path(OWNER_SELF, name);

	if (path && !unlink(path))
		return;
	if (!path || errno == ENOENT)
		errx(EXIT_FAILURE, "you have no mark '%s'", name);
	err(EXIT_FAILURE, "%s", path);
}

static int is_mark(const struct dirent *entry)
{
	return is_mark_name(entry->d_name);
}

static bool visit(enum owner owner, const char *name, mark_cb_t callback, void *data)
{
	struct baseline mark = {};
	const char *problem;

	if (owner != OWNER_SELF && owner_has(OWNER_SELF, name))
		return true;

	problem = try_to_load(mark_path(owner, name), KIND, read_baseline_row, &mark);
	if (problem)
		warnx("%s", problem);
	else
		callback(name, &mark, data);
	free_baseline(&mark);
	return !problem;
}

/* Pass on each mark that load_mark() can find. Returns false if one is damaged, and names it. */
bool walk_marks(mark_cb_t callback, void *data)
{
	struct dirent **entries;
	const char *folder;
	enum owner owner;
	bool good = true;
	int i, count;

	for (owner = 0; owner < OWNERS; owner++) {
		folder = stored_path(owner, "marks");
		count = folder ? scandir(folder, &entries, is_mark, versionsort) : -1;
		for (i = 0; i < count; i++) {
			good &= visit(owner, entries[i]->d_name, callback, data);
			free(entries[i]);
		}
		if (count >= 0)
			free(entries);
	}
	return good;
}
