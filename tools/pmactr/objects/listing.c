// SPDX-License-Identifier: GPL-2.0
/* The QPs, CQs or MRs of all devices, read from debugfs one at a time. */
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

#include "kernel/kernel.h"
#include "objects.h"

/* A frozen listing has this before the lines of each object. */
struct entry {
	const char *device;
	bool narrowed;		/* the module has applied the query */
	size_t length;
};

struct listing {
	struct object_query query;
	char **problem;		/* the listing ends when there is one */
	char **devices, **next_device;

	struct entry entry;	/* of the object that was read last */
	FILE *file;		/* of its device, or NULL */
	bool is_copy;		/* that is a plain file, as in a report */
	char *line;		/* the first line of the file's next object */
	size_t line_room;
	ssize_t line_length;	/* negative at the file's end */

	FILE *frozen;
};

static void fail(const struct listing *listing, const char *cause)
{
	*listing->problem = g_strdup_printf("%s: %s", listing->entry.device, cause);
}

static bool is_copy(const char *path)
{
	struct statfs filesystem;

	return g_file_test(path, G_FILE_TEST_IS_REGULAR) && !statfs(path, &filesystem) &&
	       filesystem.f_type != DEBUGFS_MAGIC;
}

/* Return a descriptor that lists only what the query wants, or -1, as in a kernel's lockdown. */
static int open_narrowed(const char *path, const struct object_query *query)
{
	int fd;

	if ((!query->by_id && !query->pid) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return -1;

	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd >= 0 && (query->by_id ? dprintf(fd, "id %u", query->id) :
				       dprintf(fd, "pid %u", query->pid)) < 0) {
		close(fd);
		return -1;
	}
	return fd;
}

/* Leaves the file NULL if the device has gone, or is not asked about. */
static void open_device(struct listing *listing, const char *device)
{
	g_autofree char *folder = g_build_filename(debugfs_root(), device, NULL);
	g_autofree char *path = g_strdup_printf("%s/%s_detail", folder,
						object_kinds[listing->query.kind]);
	int fd;

	if (listing->query.device && strcmp(listing->query.device, device))
		return;

	/* The plain listing spares the driver a dump of each context. A report does not have it. */
	listing->is_copy = is_copy(path);
	if (listing->query.brief && !listing->is_copy)
		*strrchr(path, '_') = '\0';

	fd = listing->is_copy ? -1 : open_narrowed(path, &listing->query);
	listing->entry = (struct entry){ device, fd >= 0 };
	listing->file = fd >= 0 ? fdopen(fd, "r") : fopen(path, "re");
	if (listing->file)
		listing->line_length = getline(&listing->line, &listing->line_room, listing->file);
	else if (errno != ENOENT && errno != EIO && errno != ENODEV)
		fail(listing, debugfs_problem(errno));
	/* Today's module makes "qp", "qp_detail" and "ports" in this order. */
	else if (has_file(folder, "ports") && !has_file(folder, "qp_detail") &&
		 has_file(folder, "qp"))
		fail(listing, "the loaded module is older than this command; reload it");
}

static void close_device(struct listing *listing)
{
	if (ferror(listing->file) && errno != EIO)
		fail(listing, strerror(errno));
	else if (ferror(listing->file))
		complain(g_strdup_printf("%s went away while it was being listed",
					 listing->entry.device));
	fclose(g_steal_pointer(&listing->file));
}

/* Read up to the next line that is not indented. Returns NULL at the end, or after an error. */
static char *read_lines_of_one(struct listing *listing)
{
	GString *lines;

	if (listing->line_length < 0 || ferror(listing->file)) {
		close_device(listing);
		return NULL;
	}

	lines = g_string_new(NULL);
	do {
		g_string_append_len(lines, listing->line, listing->line_length);
		listing->line_length = getline(&listing->line, &listing->line_room, listing->file);
	} while (listing->line_length > 0 && listing->line[0] == ' ' && !ferror(listing->file));

	if (ferror(listing->file))
		close_device(listing);
	listing->entry.length = lines->len;
	return g_string_free(lines, !listing->file);
}

static char *read_live(struct listing *listing)
{
	char *text = NULL;

	while (!text && !*listing->problem && (listing->file || *listing->next_device)) {
		if (listing->file)
			text = read_lines_of_one(listing);
		else
			open_device(listing, *listing->next_device++);
	}
	return text;
}

static char *read_frozen(struct listing *listing)
{
	g_autofree char *text = NULL;

	if (fread(&listing->entry, sizeof(listing->entry), 1, listing->frozen))
		text = g_malloc0(listing->entry.length + 1);
	if (text && fread(text, listing->entry.length, 1, listing->frozen))
		return g_steal_pointer(&text);

	if (text || ferror(listing->frozen))
		*listing->problem = g_strdup_printf("cannot read back the first reading: %m");
	return NULL;
}

/* Once *@problem is set, by this listing or by anyone else, it yields no more objects. */
struct listing *open_listing(const struct object_query *query, char **problem)
{
	struct listing *listing = g_new0(struct listing, 1);

	*listing = (struct listing){ *query, problem };
	*problem = *problem ?: list_debugfs_devices(&listing->devices);
	listing->next_device = listing->devices;
	return listing;
}

bool listing_lacks_device(const struct listing *listing)
{
	return listing->query.device &&
	       !g_strv_contains((const char *const *)listing->devices, listing->query.device);
}

/* Read all of it now, into a file that has no name, from which next_object() then takes it. */
void freeze_listing(struct listing *listing)
{
	FILE *file = tmpfile();
	char *text;

	while (file && (text = read_live(listing))) {
		fwrite(&listing->entry, sizeof(listing->entry), 1, file);
		fwrite(text, listing->entry.length, 1, file);
		free(text);
	}
	if (!*listing->problem && (!file || fflush(file) || ferror(file)))
		*listing->problem = g_strdup_printf("cannot keep the first reading in %s: %m",
						    P_tmpdir);
	if (file)
		rewind(file);
	listing->frozen = file;
}

/* This is known once the listing has been read. */
bool listing_is_copy(const struct listing *listing)
{
	return listing->is_copy;
}

/* An object's pid is that of the thread that made it, so any thread of the process matches. */
static bool matches(const struct object_query *query, const struct object *object)
{
	g_autofree char *thread = g_strdup_printf("/proc/%u/task/%u", query->pid, object->pid);

	if (query->by_id)
		return object->id == query->id;
	return !query->pid || object->pid == query->pid || !access(thread, F_OK);
}

/* Frees what @object held; start with an empty one. Returns false at the end. */
bool next_object(struct listing *listing, struct object *object)
{
	const struct entry *entry = &listing->entry;

	for (;;) {
		g_autofree char *text = NULL;

		free_object(object);
		if (!*listing->problem)
			text = (listing->frozen ? read_frozen : read_live)(listing);
		if (!text)
			return false;

		if (strlen(text) != entry->length || !parse_object(text, object))
			fail(listing, "its listing is not in the module's format");
		else if (entry->narrowed || matches(&listing->query, object))
			break;
	}

	object->kind = listing->query.kind;
	strcpy(object->device, entry->device);
	decode_context(object);
	add_source_gid(object, listing->is_copy);
	return true;
}

void close_listing(struct listing *listing)
{
	if (listing->file)
		fclose(listing->file);
	if (listing->frozen)
		fclose(listing->frozen);
	g_strfreev(listing->devices);
	free(listing->line);
	free(listing);
}
