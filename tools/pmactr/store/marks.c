// SPDX-License-Identifier: GPL-2.0
/* Marks: all totals at one moment, in a file for each name. */
#include <dirent.h>

#include "select/select.h"
#include "store.h"

#define KIND		"mark"
#define FOLDER		"marks/"
#define MAX_NAME	64
#define LETTERS		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

/* A name must not lead out of its folder, nor be taken for another word of a command. */
bool is_mark_name(const char *name)
{
	__u64 ms;

	return strspn(name, LETTERS) && !name[strspn(name, LETTERS "._-:+")] &&
	       strlen(name) <= MAX_NAME && strcmp(name, "del") && !parse_duration(name, &ms);
}

char *take_mark(char ***at, const char **name)
{
	*name = value(at);
	if (is_mark_name(*name))
		return NULL;
	if (parse_duration(*name, &(__u64){ 0 }))
		return g_strdup_printf("'%s' cannot name a mark; " TRY_LINKS, *name, *name);
	return g_strdup_printf("'%.200s' cannot name a mark; expected up to %d %s", *name, MAX_NAME,
			       "letters and digits, with . _ - : + after the first, and no time such as 10m");
}

bool has_mark(const char *name)
{
	g_autofree char *file = g_strconcat(FOLDER, name, NULL);
	g_autofree char *path = stored_path(find_owner(file), file);

	return is_mark_name(name) && path && !access(path, F_OK);
}

char *load_mark(const char *name, struct baseline *mark)
{
	g_autofree char *file = g_strconcat(FOLDER, name, NULL);
	char *problem = load_file(find_owner(file), file, KIND, read_baseline_row, mark);

	index_baseline(mark);
	return problem ?: (has_mark(name) ? NULL :
			   g_strdup_printf("there is no mark '%s'; \"pmactr mark\" lists them",
					   name));
}

char *save_mark(const char *name, const struct baseline *mark)
{
	g_autofree char *file = g_strconcat(FOLDER, name, NULL);

	return save_file(file, KIND, write_baseline, mark);
}

char *delete_mark(const char *name)
{
	g_autofree char *file = g_strconcat(FOLDER, name, NULL);
	g_autofree char *path = stored_path(OWNER_SELF, file);

	if (path && !unlink(path))
		return NULL;
	if (!path || errno == ENOENT)
		return g_strdup_printf("you have no mark '%s'", name);
	return g_strdup_printf("%s: %m", path);
}

static int is_mark(const struct dirent *entry)
{
	return is_mark_name(entry->d_name);
}

static char *visit(enum owner owner, const char *name, mark_cb_t callback, void *data)
{
	g_autofree char *file = g_strconcat(FOLDER, name, NULL);
	struct baseline mark __cleanup(free_baseline) = {};
	char *problem;

	if (owner != OWNER_SELF && find_owner(file) != owner)
		return NULL;

	problem = load_mark(name, &mark);
	if (!problem)
		callback(name, &mark, data);
	return problem;
}

/* Pass on each mark that load_mark() can find. A damaged one does not keep the rest out. */
char *walk_marks(mark_cb_t callback, void *data)
{
	char *problem = NULL;

	for (enum owner owner = 0; owner < OWNERS; owner++) {
		g_autofree char *folder = stored_path(owner, FOLDER);
		g_autofree struct dirent **entries = NULL;
		int count = folder ? scandir(folder, &entries, is_mark, versionsort) : 0;

		for (int i = 0; i < count; i++) {
			keep_last(&problem, visit(owner, entries[i]->d_name, callback, data));
			free(entries[i]);
		}
	}
	return problem;
}
