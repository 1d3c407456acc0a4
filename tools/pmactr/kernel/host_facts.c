// SPDX-License-Identifier: GPL-2.0
/* What sysfs and the kernel's log say about the module and its devices, as text for a report. */
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/utsname.h>

#include "base/format.h"
#include "base/text.h"
#include "host_facts.h"
#include "version.h"

#define SYSLOG_ACTION_READ_ALL		3
#define SYSLOG_ACTION_SIZE_BUFFER	10

/* Write "PATH: LINE" for each of its lines. */
static void write_file(FILE *out, const char *path)
{
	char line[LINE_SIZE], name[TEXT_SIZE], text[TEXT_SIZE];
	FILE *file = fopen(path, "re");

	as_printable(path, name);
	while (file && fgets(line, sizeof(line), file)) {
		line[strcspn(line, "\n")] = '\0';
		fprintf(out, "%s: %s\n", name, as_printable(line, text));
	}
	if (!file || ferror(file))
		fprintf(out, "%s: (%s)\n", name, strerror(errno));
	if (file)
		fclose(file);
}

/* Returns how many files match. */
static size_t write_files(FILE *out, const char *pattern)
{
	glob_t paths;
	size_t i;

	if (glob(pattern, GLOB_BRACE, NULL, &paths))
		return 0;

	for (i = 0; i < paths.gl_pathc; i++)
		write_file(out, paths.gl_pathv[i]);
	globfree(&paths);
	return i;
}

static void write_distribution(FILE *out)
{
	FILE *file = fopen("/etc/os-release", "re");
	char line[LINE_SIZE];

	if (!file)
		return;

	while (fgets(line, sizeof(line), file))
		if (!strncmp(line, "PRETTY_NAME=", strlen("PRETTY_NAME=")))
			fprintf(out, "distribution: %s", line + strlen("PRETTY_NAME="));
	fclose(file);
}

const char *write_versions(FILE *out)
{
	struct utsname system;

	fputs("command: " PMACTR_VERSION "\n", out);
	if (uname(&system))
		return strerror(errno);

	fprintf(out, "kernel: %s %s %s\n", system.release, system.version, system.machine);
	write_distribution(out);
	write_files(out, "/proc/sys/kernel/tainted");
	write_files(out, "/sys/module/{pmactr,ib_core,mlx_compat}/{version,srcversion}");
	write_files(out, "/sys/class/infiniband/*/device/driver/module/{version,srcversion}");
	return NULL;
}

const char *write_parameters(FILE *out)
{
	if (!write_files(out, "/sys/module/pmactr/parameters/*"))
		return "the pmactr module is not loaded";
	return NULL;
}

/* Without the totals, which are a part of their own. */
const char *write_devices(FILE *out)
{
	glob_t devices;
	size_t i;

	if (glob("/sys/class/infiniband/*", 0, NULL, &devices))
		return "there is no RDMA device";

	for (i = 0; i < devices.gl_pathc; i++) {
		const char *path = devices.gl_pathv[i];

		write_files(out, format("%s/{node_type,node_guid,hca_type,board_id,fw_ver,ibdev}",
					path));
		write_files(out, format("%s/ports/*/{state,phys_state,rate,link_layer,lid,sm_lid}",
					path));
		write_files(out, format("%s/ports/*/pma_status/*", path));
	}
	globfree(&devices);
	return NULL;
}

/* Each of the module's lines has its name in it. */
const char *write_kernel_log(FILE *out)
{
	int size = klogctl(SYSLOG_ACTION_SIZE_BUFFER, NULL, 0);
	/* As text, the log is larger than in the kernel's buffer. */
	int room = size < (1 << 29) ? 2 * size : size;
	char *log = size > 0 ? calloc(1, room + 1UL) : NULL, *rest = log;
	const char *problem = NULL;

	if (!log || klogctl(SYSLOG_ACTION_READ_ALL, log, room) < 0)
		problem = format("cannot read the kernel's log: %s", strerror(errno));

	while (!problem && rest) {
		const char *line = strsep(&rest, "\n");

		if (strstr(line, "pmactr"))
			fprintf(out, "%s\n", line);
	}
	free(log);
	return problem;
}
