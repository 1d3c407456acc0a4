// SPDX-License-Identifier: GPL-2.0
/* pmactr report: any part may fail, and is then named in place of being there. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/array.h"
#include "base/capture.h"
#include "base/format.h"
#include "base/text.h"
#include "kernel/debugfs.h"
#include "kernel/host_facts.h"
#include "print/json.h"
#include "records/object.h"
#include "report.h"
#include "select/words.h"
#include "store/archive.h"

#define PART_SECONDS	60

struct gap {
	char part[LINE_SIZE];
	char reason[LINE_SIZE];
};

struct report {
	struct archive archive;
	bool contexts;
	struct {
		struct gap *at;
		size_t count;
	} missing;
};

static const struct {
	const char *name;
	const char *(*write)(FILE *out);
	const char *words[5];	/* or else what this command prints for these */
} parts[] = {
	{ "versions.txt", write_versions },
	{ "parameters.txt", write_parameters },
	{ "devices.txt", write_devices },
	{ "totals.txt", .words = { "pmactr", "show" } },
	{ "totals.json", .words = { "pmactr", "-j", "show" } },
	{ "links.txt", .words = { "pmactr", "links", "all" } },
	{ "watches.txt", .words = { "pmactr", "watch", "list" } },
	{ "log.txt", .words = { "pmactr", "log" } },
	{ "kernel-log.txt", write_kernel_log },
};

static const char *const port_files[] = { "counters", "stats", "errors" };

static void note_missing(struct report *report, const char *part, const char *reason)
{
	struct gap *gap = append(&report->missing);

	snprintf(gap->part, sizeof(gap->part), "%s", part);
	snprintf(gap->reason, sizeof(gap->reason), "%s", reason);
}

/* Half a part would pass for a whole one, so it is dropped. */
static void close_part(struct report *report, const char *part, FILE *file, const char *problem)
{
	bool failed = ferror(file);

	if ((fclose(file) || failed) && !problem)
		problem = format("cannot write it: %s", strerror(errno));
	if (problem) {
		note_missing(report, part, problem);
		drop_from_archive(&report->archive, part);
	}
}

static void add_parts(struct report *report)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(parts); i++) {
		FILE *file = add_to_archive(&report->archive, parts[i].name);
		const char *problem = parts[i].write ? parts[i].write(file) :
			run_into("/proc/self/exe", parts[i].words, fileno(file), PART_SECONDS);

		if (problem && !strncmp(problem, "pmactr: ", strlen("pmactr: ")))
			problem += strlen("pmactr: ");
		close_part(report, parts[i].name, file, problem);
	}
}

/* The copies keep their places, so that PMACTR_DEBUGFS can point at them. */
static void add_debugfs_file(struct report *report, const char *name)
{
	const char *part = format("debugfs/%s", name), *problem = NULL;
	FILE *out = add_to_archive(&report->archive, part);
	FILE *in = fopen(format("%s/%s", debugfs_root(), name), "re");
	char buffer[BUFSIZ];
	size_t size;

	while (in && (size = fread(buffer, 1, sizeof(buffer), in)))
		fwrite(buffer, 1, size, out);
	if (!in || ferror(in))
		problem = debugfs_problem(errno);
	if (in)
		fclose(in);
	close_part(report, part, out, problem);
}

static void add_debugfs_device(struct report *report, const char *device)
{
	DIR *ports = opendir(format("%s/%s/ports", debugfs_root(), device));
	const struct dirent *port;
	size_t i;

	if (!ports)
		note_missing(report, format("debugfs/%s/ports", device), debugfs_problem(errno));
	while (ports && (port = readdir(ports)))
		for (i = 0; port->d_name[0] != '.' && i < ARRAY_SIZE(port_files); i++)
			add_debugfs_file(report, format("%s/ports/%s/%s", device, port->d_name,
							port_files[i]));
	if (ports)
		closedir(ports);

	for (i = 0; report->contexts && i < OBJECT_KINDS; i++)
		add_debugfs_file(report, format("%s/%s_detail", device, object_kinds[i]));
}

static void add_debugfs(struct report *report)
{
	struct debugfs_devices devices;
	const char *problem = list_debugfs_devices(&devices);
	int i;

	if (problem)
		note_missing(report, "debugfs", problem);
	for (i = 0; i < devices.count; i++)
		add_debugfs_device(report, devices.at[i]->d_name);
	free_debugfs_devices(&devices);
}

static void write_missing(const struct report *report, const char *prefix, FILE *out)
{
	char part[TEXT_SIZE], reason[TEXT_SIZE];
	size_t i;

	for (i = 0; i < report->missing.count; i++)
		fprintf(out, "%s%s: %s\n", prefix, as_printable(report->missing.at[i].part, part),
			as_printable(report->missing.at[i].reason, reason));
}

static void print_text(const struct report *report)
{
	puts(report->archive.path);
	fflush(stdout);
	write_missing(report, "pmactr: missing ", stderr);
	if (report->contexts)
		fputs("pmactr: contexts hold memory keys and addresses; share this with care\n",
		      stderr);
}

static void print_json(const struct report *report)
{
	struct json_object *json = json_object_new_object(), *missing = json_object_new_object();
	char part[TEXT_SIZE], reason[TEXT_SIZE];
	size_t i;

	for (i = 0; i < report->missing.count; i++) {
		as_utf8(report->missing.at[i].part, part);
		as_utf8(report->missing.at[i].reason, reason);
		json_object_object_add(missing, part, json_object_new_string(reason));
	}
	json_object_object_add(json, "file", json_object_new_string(report->archive.path));
	json_object_object_add(json, "contexts", json_object_new_boolean(report->contexts));
	json_object_object_add(json, "missing", missing);
	json_line(json);
}

int cmd_report(int argc, char **argv, bool json)
{
	struct report report = { .contexts = take(&argv, "contexts") };
	time_t seconds = time(NULL);
	char name[48];
	FILE *file;

	(void)argc;
	if (*argv)
		unexpected(*argv, "report [contexts]");

	strftime(name, sizeof(name), "pmactr-report-%Y%m%d-%H%M%S", gmtime(&seconds));
	start_archive(&report.archive, name);
	add_parts(&report);
	add_debugfs(&report);
	file = add_to_archive(&report.archive, "missing.txt");
	write_missing(&report, "", file);
	close_part(&report, "missing.txt", file, NULL);
	finish_archive(&report.archive);

	(json ? print_json : print_text)(&report);
	free(report.missing.at);
	return EXIT_SUCCESS;
}
