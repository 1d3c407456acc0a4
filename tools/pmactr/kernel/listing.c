// SPDX-License-Identifier: GPL-2.0
/* The QPs, CQs or MRs of all devices, read from debugfs one at a time. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/format.h"
#include "base/text.h"
#include "debugfs.h"
#include "decode/decode.h"
#include "listing.h"
#include "object_text.h"

/* The lines of one object. This header is also what a frozen listing writes before them. */
struct entry {
	int device;		/* an index into the listing's */
	bool narrowed;		/* the module has applied the query */
	size_t length;
};

struct listing {
	struct object_query query;
	struct debugfs_devices devices;
	int next_device;

	FILE *file;		/* of the device before that one, or NULL */
	bool narrowed;
	char *line;		/* the first line of the file's next object */
	size_t line_room;
	ssize_t line_length;	/* negative at its end */

	FILE *frozen;
};

static const char *device_name(const struct listing *listing, int index)
{
	return listing->devices.at[index]->d_name;
}

static bool wants_device(const struct listing *listing, int index)
{
	const char *wanted = listing->query.device;

	return !wanted || !strcmp(wanted, device_name(listing, index));
}

static void fail(const struct listing *listing, int device, const char *problem)
{
	char text[TEXT_SIZE];

	errx(EXIT_FAILURE, "%s: %s", as_printable(device_name(listing, device), text), problem);
}

/*
 * Return a descriptor that lists only what the query wants, or -1. A kernel in lockdown
 * refuses, and a copy of the file must not be written to.
 */
static int open_narrowed(const char *path, const struct object_query *query)
{
	struct statfs filesystem;
	int fd;

	if ((!query->by_id && !query->pid) || statfs(path, &filesystem) ||
	    filesystem.f_type != DEBUGFS_MAGIC)
		return -1;

	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd >= 0 && (query->by_id ? dprintf(fd, "id %u", query->id) :
				       dprintf(fd, "pid %u", query->pid)) < 0) {
		close(fd);
		return -1;
	}
	return fd;
}

/* Leaves the file NULL if the device has gone. */
static void open_device(struct listing *listing, int index)
{
	const char *path = format("%s/%s/%s_detail", debugfs_root(), device_name(listing, index),
				  object_kinds[listing->query.kind]);
	int fd = open_narrowed(path, &listing->query);

	listing->narrowed = fd >= 0;
	listing->file = fd >= 0 ? fdopen(fd, "r") : fopen(path, "re");
	if (listing->file)
		listing->line_length = getline(&listing->line, &listing->line_room, listing->file);
	else if (errno != ENOENT && errno != EIO && errno != ENODEV)
		fail(listing, index, debugfs_problem(errno));
}

static void close_device(struct listing *listing)
{
	int index = listing->next_device - 1, error = errno;
	char text[TEXT_SIZE];

	if (ferror(listing->file) && error != EIO)
		fail(listing, index, strerror(error));
	if (ferror(listing->file))
		warnx("%s went away while it was being listed",
		      as_printable(device_name(listing, index), text));
	fclose(listing->file);
	listing->file = NULL;
}

/* Up to the next line that is not indented. NULL at the end, or if a read error cut it short. */
static char *read_lines_of_one(struct listing *listing, size_t *length)
{
	char *text = NULL;
	FILE *lines;

	if (listing->line_length < 0 || ferror(listing->file)) {
		close_device(listing);
		return NULL;
	}

	lines = open_memstream(&text, length);
	if (!lines)
		err(EXIT_FAILURE, NULL);
	do {
		fwrite(listing->line, 1, listing->line_length, lines);
		listing->line_length = getline(&listing->line, &listing->line_room, listing->file);
	} while (listing->line_length > 0 && listing->line[0] == ' ' && !ferror(listing->file));

	if (ferror(listing->file))
		close_device(listing);
	if (fclose(lines))
		err(EXIT_FAILURE, NULL);
	if (listing->file)
		return text;

	free(text);
	return NULL;
}

static char *read_live(struct listing *listing, struct entry *entry)
{
	char *text = NULL;

	while (!text && (listing->file || listing->next_device < listing->devices.count)) {
		if (listing->file)
			text = read_lines_of_one(listing, &entry->length);
		else if (wants_device(listing, listing->next_device++))
			open_device(listing, listing->next_device - 1);
	}
	entry->device = listing->next_device - 1;
	entry->narrowed = listing->narrowed;
	return text;
}

static char *read_frozen(struct listing *listing, struct entry *entry)
{
	char *text;

	if (!fread(entry, sizeof(*entry), 1, listing->frozen) && !ferror(listing->frozen))
		return NULL;

	text = ferror(listing->frozen) ? NULL : calloc(1, entry->length + 1);
	if (!text || !fread(text, entry->length, 1, listing->frozen))
		err(EXIT_FAILURE, "cannot read back the first reading");
	return text;
}

/* A module from before these files would seem to have no objects. */
static void check_module(const struct listing *listing)
{
	const char *device;

	if (!listing->devices.count)
		return;

	/* The module makes "qp", "qp_detail" and "ports" in this order, and removes all at once. */
	device = format("%s/%s", debugfs_root(), device_name(listing, 0));
	if (!access(format("%s/ports", device), F_OK) &&
	    access(format("%s/qp_detail", device), F_OK) && !access(format("%s/qp", device), F_OK))
		errx(EXIT_FAILURE, "the loaded module is older than this command; reload it");
}

struct listing *open_listing(const struct object_query *query)
{
	struct listing *listing = calloc(1, sizeof(*listing));
	const char *problem;

	if (!listing)
		err(EXIT_FAILURE, NULL);

	listing->query = *query;
	problem = list_debugfs_devices(&listing->devices);
	if (problem)
		errx(EXIT_FAILURE, "%s", problem);
	check_module(listing);
	return listing;
}

bool listing_lacks_device(const struct listing *listing)
{
	int i;

	for (i = 0; i < listing->devices.count; i++)
		if (wants_device(listing, i))
			return false;
	return listing->query.device;
}

/* Read all of it now, into a file that has no name, from which next_object() then takes it. */
void freeze_listing(struct listing *listing)
{
	struct entry entry = {};
	FILE *file = tmpfile();
	char *text;

	while (file && (text = read_live(listing, &entry))) {
		fwrite(&entry, sizeof(entry), 1, file);
		fwrite(text, entry.length, 1, file);
		free(text);
	}
	if (!file || fflush(file) || ferror(file))
		err(EXIT_FAILURE, "cannot keep the first reading in " P_tmpdir);

	rewind(file);
	listing->frozen = file;
}

/* As the module does it: a listing names the thread that made an object. */
static bool matches(const struct object_query *query, const struct object *object)
{
	if (query->by_id)
		return object->id == query->id;
	return !query->pid || object->pid == query->pid ||
	       !access(format("/proc/%u/task/%u", query->pid, object->pid), F_OK);
}

/* Frees what @object held; start with an empty one. Returns false at the end. */
bool next_object(struct listing *listing, struct object *object)
{
	struct entry entry;
	char *text;
	bool good;

	do {
		free_object(object);
		text = (listing->frozen ? read_frozen : read_live)(listing, &entry);
		if (!text)
			return false;

		good = strlen(text) == entry.length && parse_object(text, object);
		free(text);
		if (!good)
			fail(listing, entry.device, "its listing is not in the module's format");
	} while (!entry.narrowed && !matches(&listing->query, object));

	object->kind = listing->query.kind;
	strcpy(object->device, device_name(listing, entry.device));
	decode_context(object);
	return true;
}

void close_listing(struct listing *listing)
{
	if (listing->file)
		fclose(listing->file);
	if (listing->frozen)
		fclose(listing->frozen);
	free_debugfs_devices(&listing->devices);
	free(listing->line);
	free(listing);
}
