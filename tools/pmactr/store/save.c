// SPDX-License-Identifier: GPL-2.0
/*
 * The file in which "suspend" leaves the module's totals. It has a row with the version of its
 * format, a row with the boot's ID, the number of the module's netlink family, an unused number
 * and the mark, a row of Base64 for each item, and a last row with the SHA-256 of all before.
 */
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "store.h"

#define FOLDER		"/run/pmactr"
#define FIRST_ROW	"pmactr saved %u\n"
#define VERSION		1
#define LAST_ROW_SIZE	(sizeof("end ") + 64)

static const char *folder(void)
{
	const char *chosen = getenv("PMACTR_STATE_DIR");

	return chosen && *chosen ? chosen : FOLDER;
}

static char *save_path(void)
{
	return g_strconcat(folder(), "/saved", NULL);
}

/*
 * Keep another "suspend" or "resume" out until the program ends. Whoever cannot make the lock
 * cannot change the save either, and is told so if that turns out to be needed.
 */
void lock_save(void)
{
	g_autofree char *path = g_strconcat(folder(), "/.saved.lock", NULL);

	g_mkdir_with_parents(folder(), 0755);
	flock(open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600), LOCK_EX);
}

static char *last_row(const char *text, size_t size)
{
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, size);

	return g_strdup_printf("end %s\n", hash);
}

static bool parse_save(char *text, size_t size, struct save *save)
{
	g_autofree char *last = NULL;
	struct item *item;
	char *row;

	if (size < LAST_ROW_SIZE)
		return false;

	size -= LAST_ROW_SIZE;
	last = last_row(text, size);
	if (strcmp(text + size, last))
		return false;

	text[size] = '\0';
	strsep(&text, "\n");
	row = strsep(&text, "\n");
	if (!row || sscanf(row, "%36s %u %*u %llu", save->origin.boot_id, &save->origin.family,
			   &save->origin.mark) < 2)
		return false;

	while (text && *text) {
		item = append(save);
		item->bytes = g_base64_decode(strsep(&text, "\n"), &item->size);
		if (!item->size || item->size > MAX_ITEM_SIZE)
			return false;
	}
	return true;
}

/* The problem does not name the file. After one, the items must not be used. */
char *read_save(struct save *save, bool *found)
{
	g_autofree char *path = save_path(), *text = NULL;
	unsigned int version;
	size_t size;

	*found = !access(path, F_OK) || (errno != ENOENT && errno != ENOTDIR);
	if (!*found)
		return NULL;

	if (!g_file_get_contents(path, &text, &size, NULL))
		return g_strdup("it cannot be read");
	if (sscanf(text, FIRST_ROW, &version) != 1)
		return g_strdup("it is not a save");
	if (version != VERSION)
		return g_strdup_printf("it has format version %u; this pmactr knows %d", version,
				       VERSION);
	return parse_save(text, size, save) ? NULL : g_strdup("it is damaged");
}

/* Replace the file, or leave it as it was. */
char *write_save(const struct save *save)
{
	g_autofree char *path = save_path(), *last = NULL;
	GString *text = g_string_new(NULL);
	GError *error = NULL;
	char *problem;

	g_string_printf(text, FIRST_ROW "%s %u 0 %llu\n", VERSION, save->origin.boot_id,
			save->origin.family, save->origin.mark);
	for_each(item, save) {
		g_autofree char *row = g_base64_encode(item->bytes, item->size);

		g_string_append_printf(text, "%s\n", row);
	}
	last = last_row(text->str, text->len);
	g_string_append(text, last);

	/* The file has the totals of every namespace. */
	umask(077);
	signal(SIGXFSZ, SIG_IGN);
	g_file_set_contents(path, text->str, text->len, &error);
	g_string_free(text, true);
	problem = error ? g_strdup_printf("cannot write %s: %s", path, error->message) : NULL;
	g_clear_error(&error);
	return problem;
}

char *remove_save(void)
{
	g_autofree char *path = save_path();

	if (!unlink(path) || errno == ENOENT || access(path, F_OK))
		return NULL;
	return g_strdup_printf("cannot remove %s: %m", path);
}

/* Say why the save is of no use, and keep it under another name. This takes over the problem. */
char *set_save_aside(char *problem)
{
	g_autofree char *path = save_path();

	return problem_with(path, set_aside(path, ".bad", (const char *[]){ "", NULL }, problem));
}
