// SPDX-License-Identifier: GPL-2.0
/* pmactr report: a part that cannot be had is left out, and named with the reason. */
#include <dirent.h>
#include <time.h>

#include "commands.h"
#include "kernel/kernel.h"
#include "objects/objects.h"
#include "print/json.h"
#include "select/select.h"
#include "store/store.h"

#define PART_SECONDS	60
#define PREFIX		"pmactr: "

struct report {
	struct archive archive;
	bool contexts;
	struct json_object *missing;	/* the reason for each part that is left out */
};

static const struct {
	const char *name;
	char *(*write)(FILE *out);
	const char *words[5];	/* or else what this command prints for these */
} parts[] = {
	{ "versions.txt", write_versions },
	{ "parameters.txt", write_parameters },
	{ "devices.txt", write_devices },
	{ "hw-counters.txt", write_hw_counters },
	{ "totals.txt", .words = { "pmactr", "show" } },
	{ "totals.json", .words = { "pmactr", "-j", "show" } },
	{ "links.txt", .words = { "pmactr", "links", "all" } },
	{ "watches.txt", .words = { "pmactr", "watch", "list" } },
	{ "log.txt", .words = { "pmactr", "log" } },
	{ "kernel-log.txt", write_kernel_log },
};

static const char *const port_files[] = { "counters", "stats", "errors" };

static void note_missing(struct report *report, const char *part, char *problem)
{
	g_autofree char *name = g_utf8_make_valid(part, -1);

	if (problem)
		add_string(report->missing, name, problem);
	free(problem);
}

/* A part that was written only in half could be taken for complete, so it is dropped. */
static void close_part(struct report *report, const char *part, FILE *file, char *problem)
{
	bool failed = ferror(file);

	if ((fclose(file) || failed) && !problem)
		problem = g_strdup_printf("cannot write it: %m");
	if (problem)
		drop_from_archive(&report->archive, part);
	note_missing(report, part, problem);
}

static char *run_part(const char *const *words, FILE *file)
{
	g_autofree char *said = run_into("/proc/self/exe", words, fileno(file), PART_SECONDS);
	const char *last;

	if (!said)
		return NULL;

	/* Any lines before the last are warnings. */
	last = strrchr(said, '\n') ? strrchr(said, '\n') + 1 : said;
	return g_strdup(g_str_has_prefix(last, PREFIX) ? last + strlen(PREFIX) : last);
}

static void add_parts(struct report *report)
{
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		FILE *file = add_to_archive(&report->archive, parts[i].name);

		if (file)
			close_part(report, parts[i].name, file,
				   parts[i].write ? parts[i].write(file) :
						    run_part(parts[i].words, file));
	}
}

static void add_copy(struct report *report, const char *part, const char *path)
{
	FILE *out = add_to_archive(&report->archive, part), *in = out ? fopen(path, "re") : NULL;
	char buffer[BUFSIZ];
	size_t size;

	while (in && (size = fread(buffer, 1, sizeof(buffer), in)))
		fwrite(buffer, 1, size, out);
	if (out)
		close_part(report, part, out,
			   !in || ferror(in) ? g_strdup(debugfs_problem(errno)) : NULL);
	if (in)
		fclose(in);
}

/* The copies keep their places, so that PMACTR_DEBUGFS can point at them. This frees the name. */
static void add_debugfs_file(struct report *report, char *name)
{
	g_autofree char *path = g_strdup_printf("%s/%s", debugfs_root(), name);
	g_autofree char *part = g_strdup_printf("debugfs/%s", name);

	add_copy(report, part, path);
	free(name);
}

/* The entries in use tell whose source GID has gone. Entry 0 shows that the table was read. */
static void add_gids(struct report *report, const char *device)
{
	g_autofree char *folder = device_path(device);
	struct paths paths __cleanup(free_paths) = find_paths(folder, "ports/*/gids/*");

	for_each(path, &paths) {
		const char *name = *path + strlen(folder);
		g_autofree char *part = g_strconcat("debugfs/", device, name, NULL);
		g_autofree char *gid = read_value(folder, name);

		if (gid[strspn(gid, "0:")] || g_str_has_suffix(name, "/0"))
			add_copy(report, part, *path);
	}
}

static void add_debugfs_device(struct report *report, const char *device)
{
	g_autofree char *path = g_strdup_printf("%s/%s/ports", debugfs_root(), device);
	g_autofree char *part = g_strdup_printf("debugfs/%s/ports", device);
	DIR *ports = opendir(path);
	const struct dirent *port;

	if (!ports)
		note_missing(report, part, g_strdup(debugfs_problem(errno)));
	while (ports && (port = readdir(ports)))
		for (size_t i = 0; port->d_name[0] != '.' && i < ARRAY_SIZE(port_files); i++)
			add_debugfs_file(report, g_strdup_printf("%s/ports/%s/%s", device,
								 port->d_name, port_files[i]));
	if (ports)
		closedir(ports);

	for (size_t i = 0; report->contexts && i < OBJECT_KINDS; i++)
		add_debugfs_file(report, g_strdup_printf("%s/%s_detail", device, object_kinds[i]));
	if (report->contexts)
		add_gids(report, device);
}

static void write_missing(const struct report *report, const char *prefix, FILE *out)
{
	json_object_object_foreach(report->missing, name, problem) {
		g_autofree char *reason = printable_line(json_object_get_string(problem));
		g_autofree char *part = printable(name);

		fprintf(out, "%s%s: %s\n", prefix, part, reason);
	}
}

static void print_result(const struct report *report, bool json)
{
	struct json_object *object = json ? json_object_new_object() : NULL;

	if (json) {
		add_string(object, "file", report->archive.path);
		add_bool(object, "contexts", report->contexts);
		add_json(object, "missing", json_object_get(report->missing));
		json_line(object);
		return;
	}

	puts(report->archive.path);
	fflush(stdout);
	write_missing(report, PREFIX "missing ", stderr);
	if (report->contexts)
		warnx("contexts hold memory keys and addresses; share this with care");
}

int cmd_report(char **words, bool json)
{
	g_auto(GStrv) devices = NULL;
	struct report report = { .contexts = take(&words, "contexts") };
	time_t seconds = time(NULL);
	char name[48], *problem;
	FILE *file;

	if (*words)
		return usage_error(unexpected(*words));

	report.missing = json_object_new_object();
	strftime(name, sizeof(name), "pmactr-report-%Y%m%d-%H%M%S", gmtime(&seconds));
	start_archive(&report.archive, name);
	add_parts(&report);
	note_missing(&report, "debugfs", list_debugfs_devices(&devices));
	for (char **device = devices; *device; device++)
		add_debugfs_device(&report, *device);

	file = add_to_archive(&report.archive, "missing.txt");
	if (file) {
		write_missing(&report, "", file);
		close_part(&report, "missing.txt", file, NULL);
	}

	problem = finish_archive(&report.archive);
	if (!problem)
		print_result(&report, json);
	json_object_put(report.missing);
	return status_of(problem);
}
