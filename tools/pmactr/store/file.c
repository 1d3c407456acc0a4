// SPDX-License-Identifier: GPL-2.0
/*
 * The files that the command keeps. Each starts with its kind and the version of
 * its format, and ends with a hash of all before. Readers take no lock, since a
 * file is only ever replaced whole.
 */
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "store.h"

#define ROOT_FOLDER	"/var/lib/pmactr"
#define VERSION		1
#define LAST_ROW	"end %016llx\n"

/* FNV-1a */
#define HASH_START	0xcbf29ce484222325ULL
#define HASH_PRIME	0x100000001b3ULL

static __u64 add_to_hash(__u64 hash, const char *text)
{
	for (; *text; text++)
		hash = (hash ^ (unsigned char)*text) * HASH_PRIME;
	return hash;
}

static const char *setting(const char *variable)
{
	const char *value = getenv(variable);

	return value && *value ? value : NULL;
}

/* Returns NULL if the owner has no state folder. */
char *stored_path(enum owner owner, const char *name)
{
	const char *chosen = setting("PMACTR_STATE_DIR"), *home = setting("HOME");

	if (chosen || !geteuid())
		return owner == OWNER_SELF ? g_strconcat(chosen ?: ROOT_FOLDER, "/", name, NULL) :
					     NULL;
	if (owner == OWNER_ROOT)
		return g_strconcat(ROOT_FOLDER "/", name, NULL);
	if (setting("XDG_STATE_HOME"))
		return g_strconcat(setting("XDG_STATE_HOME"), "/pmactr/", name, NULL);
	return home ? g_strconcat(home, "/.local/state/pmactr/", name, NULL) : NULL;
}

/* A file is absent too under a HOME that this user cannot enter, as after su or setpriv. */
bool is_absent(const char *path)
{
	const char *home = setting("HOME");

	if (!path || !access(path, F_OK))
		return !path;
	return errno == ENOENT || (home && g_str_has_prefix(path, home) && access(home, X_OK));
}

/* Does root's "pmactr check" read what this user stores? */
bool is_store_shared(void)
{
	return !geteuid() || setting("PMACTR_STATE_DIR");
}

/* Does a reboot empty the folder that root's "pmactr check" reads? */
bool is_store_in_memory(void)
{
	struct statfs status;

	if (statfs(setting("PMACTR_STATE_DIR") ?: ROOT_FOLDER, &status))
		return false;
	return status.f_type == TMPFS_MAGIC || status.f_type == RAMFS_MAGIC;
}

/* One's own file comes before root's. */
enum owner find_owner(const char *name)
{
	g_autofree char *path = stored_path(OWNER_SELF, name);

	return is_absent(path) ? OWNER_ROOT : OWNER_SELF;
}

/* Returns false if the file is damaged, or if its version is another. */
static bool read_rows(FILE *file, const char *kind, unsigned int *version, row_cb_t callback,
		      void *data)
{
	g_autofree char *first = g_strdup_printf("pmactr %s %%u", kind);
	g_autofree char *row = NULL;
	size_t size = 0;
	__u64 hash;

	if (getline(&row, &size, file) < 0 || sscanf(row, first, version) != 1 ||
	    *version != VERSION)
		return false;

	hash = add_to_hash(HASH_START, row);
	while (getline(&row, &size, file) > 0) {
		g_autofree char *last = *row == 'e' ? g_strdup_printf(LAST_ROW, hash) : NULL;

		if (!g_strcmp0(row, last))
			return getc(file) == EOF;

		hash = add_to_hash(hash, row);
		*strchrnul(row, '\n') = '\0';
		if (!callback(row, data))
			break;
	}
	return false;
}

/* A file that is absent has no rows. After a problem, the rows must not be used. */
char *load_file(enum owner owner, const char *name, const char *kind, row_cb_t callback, void *data)
{
	g_autofree char *path = stored_path(owner, name);
	unsigned int version = VERSION;
	char *problem = NULL;
	FILE *file;
	bool whole;

	if (is_absent(path))
		return NULL;

	file = fopen(path, "re");
	whole = file && read_rows(file, kind, &version, callback, data);
	if (!file || ferror(file))
		problem = g_strdup_printf("%s: %m", path);
	else if (version != VERSION)
		problem = g_strdup_printf("%s has format version %u; this pmactr knows %d", path,
					  version, VERSION);
	else if (!whole)
		problem = g_strdup_printf("%s is damaged; remove it, and make it again", path);
	if (file)
		fclose(file);
	return problem;
}

/* Make the folders that lead to a file. Other users must be able to read root's. */
char *make_folders(const char *path)
{
	g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;

	if (!folder)
		return g_strdup("there is no folder for state: set HOME or PMACTR_STATE_DIR");
	if (!geteuid())
		umask(022);
	return g_mkdir_with_parents(folder, 0777) ? g_strdup_printf("%s: %m", folder) : NULL;
}

/* Keep other writers out until the program ends. No other user can open the lock, and hold it. */
char *lock_store(void)
{
	g_autofree char *path = stored_path(OWNER_SELF, ".lock");
	char *problem = make_folders(path);
	static int lock = -1;

	if (problem)
		return problem;
	if (lock < 0)
		lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	return lock < 0 || flock(lock, LOCK_EX) ? g_strdup_printf("%s: %m", path) : NULL;
}

/* Replace a file, or leave it as it was. */
char *save_file(const char *name, const char *kind, write_cb_t callback, const void *data)
{
	g_autofree char *partial = stored_path(OWNER_SELF, ".partial");
	g_autofree char *path = stored_path(OWNER_SELF, name);
	char *problem = lock_store() ?: make_folders(path);
	GString *text;
	FILE *file;

	if (problem)
		return problem;

	text = g_string_new(NULL);
	g_string_printf(text, "pmactr %s %d\n", kind, VERSION);
	callback(text, data);
	g_string_append_printf(text, LAST_ROW, add_to_hash(HASH_START, text->str));

	signal(SIGXFSZ, SIG_IGN);
	unlink(partial);
	file = fopen(partial, "wxe");
	if (!file || fputs(text->str, file) < 0 || fflush(file) || fsync(fileno(file)) ||
	    rename(partial, path)) {
		problem = g_strdup_printf("cannot write %s: %m", path);
		unlink(partial);
	}
	if (file)
		fclose(file);
	g_string_free(text, true);
	return problem;
}

static bool is_name_taken(const char *name, const char *const *endings)
{
	for (; *endings; endings++) {
		g_autofree char *path = g_strconcat(name, *endings, NULL);

		if (!access(path, F_OK))
			return true;
	}
	return false;
}

/*
 * Add @suffix to the name of a file that is of no use, and a number too if that name is taken.
 * The file consists of one part for each of @endings. This prints @problem, and takes it over.
 */
char *set_aside(const char *path, const char *suffix, const char *const *endings, char *problem)
{
	g_autofree char *aside = g_strconcat(path, suffix, NULL), *cause = problem;

	for (unsigned int number = 2; is_name_taken(aside, endings); number++) {
		free(aside);
		aside = g_strdup_printf("%s%s.%u", path, suffix, number);
	}

	for (; *endings; endings++) {
		g_autofree char *from = g_strconcat(path, *endings, NULL);
		g_autofree char *to = g_strconcat(aside, *endings, NULL);

		if (rename(from, to) && errno != ENOENT)
			return g_strdup_printf("%s; cannot set it aside: %m", cause);
	}
	complain(g_strdup_printf("%s: %s; set aside as %s", path, cause, aside));
	return NULL;
}

/* These two take the next field. A row that has run out becomes NULL. */
__u64 number_field(char **row)
{
	char *field = *row, *end;
	__u64 number = 0;

	if (!field)
		return 0;

	/* A fabric's cabling has a third of a million, for which strtoull() is too slow. */
	if (field[0] == '0' && field[1] == 'x')
		for (end = field + 2; g_ascii_isxdigit(*end); end++)
			number = 16 * number + (*end <= '9' ? *end - '0' : (*end | 32) - 'a' + 10);
	else
		for (end = field; *end >= '0' && *end <= '9'; end++)
			number = 10 * number + *end - '0';
	if (*end && *end != '\t')
		return strtoull(strsep(row, "\t"), NULL, 0);

	*row = *end ? end + 1 : NULL;
	return number;
}

bool text_field(char **row, char *bytes, size_t size)
{
	if (!*row)
		return false;

	from_printable(strsep(row, "\t"), bytes, size);
	return true;
}
