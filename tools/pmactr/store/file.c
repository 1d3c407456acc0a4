// SPDX-License-Identifier: GPL-2.0
/*
 * The files that the command keeps. Each starts with its kind and the version of
 * its format, and ends with a hash of all before. Readers take no lock, since a
 * file is only ever replaced whole.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/format.h"
#include "base/text.h"
#include "file.h"

#define ROOT_FOLDER	"/var/lib/pmactr"
#define VERSION		1
#define MAX_ROW		8192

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

/* Returns NULL if there is no such folder. The path lasts as long as one from format(). */
const char *stored_path(enum owner owner, const char *name)
{
	const char *chosen = setting("PMACTR_STATE_DIR");

	if (chosen || !geteuid())
		return owner == OWNER_SELF ? format("%s/%s", chosen ?: ROOT_FOLDER, name) : NULL;
	if (owner == OWNER_ROOT)
		return format(ROOT_FOLDER "/%s", name);
	if (setting("XDG_STATE_HOME"))
		return format("%s/pmactr/%s", setting("XDG_STATE_HOME"), name);
	return setting("HOME") ? format("%s/.local/state/pmactr/%s", setting("HOME"), name) : NULL;
}

static const char *read_rows(FILE *file, const char *kind, row_cb_t callback, void *data)
{
	const char *damaged = "is damaged; remove it, and make it again";
	unsigned int version;
	char row[MAX_ROW];
	__u64 hash;

	if (!fgets(row, sizeof(row), file) ||
	    sscanf(row, format("pmactr %s %%u", kind), &version) != 1)
		return damaged;
	if (version != VERSION)
		return format("has format version %u; this pmactr knows %d", version, VERSION);

	hash = add_to_hash(HASH_START, row);
	while (fgets(row, sizeof(row), file)) {
		if (!strncmp(row, "end ", 4) && !strcmp(row, format("end %016llx\n", hash)))
			return getc(file) == EOF ? NULL : damaged;

		hash = add_to_hash(hash, row);
		*strchrnul(row, '\n') = '\0';
		if (!callback(row, data))
			break;
	}
	return damaged;
}

/* Returns NULL, or a line that names the file and its fault. Then its rows are not to be used. */
const char *try_to_load(const char *path, const char *kind, row_cb_t callback, void *data)
{
	FILE *file = fopen(path, "re");
	const char *problem;

	if (!file)
		return format("%s: %s", path, strerror(errno));

	problem = read_rows(file, kind, callback, data);
	problem = ferror(file) ? format("%s: %s", path, strerror(errno)) :
		  problem ? format("%s %s", path, problem) : NULL;
	fclose(file);
	return problem;
}

/* After su or setpriv, HOME may be a folder that this user cannot enter, and has nothing in. */
static bool is_closed_home(const char *path)
{
	const char *home = setting("HOME");

	return home && !strncmp(path, home, strlen(home)) && access(home, X_OK);
}

/* Returns false if there is no such file. Exits on an error. */
bool load_file(const char *path, const char *kind, row_cb_t callback, void *data)
{
	const char *problem;

	if (!path || (access(path, F_OK) && (errno == ENOENT || is_closed_home(path))))
		return false;

	problem = try_to_load(path, kind, callback, data);
	if (problem)
		errx(EXIT_FAILURE, "%s", problem);
	return true;
}

/* The path of a file to write, with the folders that lead to it made. Others read root's. */
static char *prepare_path(const char *name)
{
	const char *wanted = stored_path(OWNER_SELF, name);
	char *path = wanted ? strdup(wanted) : NULL, *slash;

	if (!path)
		errx(EXIT_FAILURE, "there is no folder for state: set HOME or PMACTR_STATE_DIR");

	if (!geteuid())
		umask(022);
	for (slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		if (mkdir(path, 0777) && errno != EEXIST)
			err(EXIT_FAILURE, "%s", path);
	}
	return path;
}

/* Keep other writers out until the program ends. No other user can open the lock, and hold it. */
void lock_store(void)
{
	static int lock = -1;
	char *path;

	if (lock >= 0)
		return;

	path = prepare_path(".lock");
	lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (lock < 0 || flock(lock, LOCK_EX))
		err(EXIT_FAILURE, "%s", path);
	free(path);
}

/* Replace a file, or leave it as it was and exit. */
void save_file(const char *name, const char *kind, write_cb_t callback, const void *data)
{
	char *path = prepare_path(name), *partial = prepare_path(".partial"), *text;
	size_t size;
	FILE *file = open_memstream(&text, &size);

	if (!file)
		err(EXIT_FAILURE, NULL);
	fprintf(file, "pmactr %s %d\n", kind, VERSION);
	callback(file, data);
	if (fclose(file))
		err(EXIT_FAILURE, NULL);

	lock_store();
	signal(SIGXFSZ, SIG_IGN);
	unlink(partial);
	file = fopen(partial, "wxe");
	if (!file || fprintf(file, "%send %016llx\n", text, add_to_hash(HASH_START, text)) < 0 ||
	    fflush(file) || fsync(fileno(file)) || fclose(file) || rename(partial, path)) {
		warn("cannot write %s", path);
		unlink(partial);
		exit(EXIT_FAILURE);
	}
	free(text);
	free(partial);
	free(path);
}

/* These two take the next field. A row that has run out becomes NULL. */
__u64 number_field(char **row)
{
	return *row ? strtoull(strsep(row, "\t"), NULL, 0) : 0;
}

bool text_field(char **row, char *bytes, size_t size)
{
	if (!*row)
		return false;

	from_printable(strsep(row, "\t"), bytes, size);
	return true;
}
