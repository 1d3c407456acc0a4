// SPDX-License-Identifier: GPL-2.0
/* What sysfs and the kernel's log say about the module and its devices, as text for a report. */
#include <glob.h>
#include <sys/klog.h>
#include <sys/utsname.h>

#include "kernel.h"
#include "version.h"

#define DEVICE_FILES	"/{node_type,node_guid,hca_type,board_id,fw_ver,ibdev," \
			"ports/*/{state,phys_state,rate,link_layer,lid,sm_lid,pma_status/*}}"

#define SYSLOG_ACTION_READ_ALL		3
#define SYSLOG_ACTION_SIZE_BUFFER	10

/* Write "PATH: LINE" for each of its lines. */
static void write_file(FILE *out, const char *path)
{
	g_autofree char *name = printable(path);
	FILE *file = fopen(path, "re");
	char line[BUFSIZ];

	while (file && fgets(line, sizeof(line), file)) {
		g_autofree char *text = printable(g_strchomp(line));

		fprintf(out, "%s: %s\n", name, text);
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
	char line[BUFSIZ];

	if (!file)
		return;

	while (fgets(line, sizeof(line), file))
		if (!strncmp(line, "PRETTY_NAME=", strlen("PRETTY_NAME=")))
			fprintf(out, "distribution: %s", line + strlen("PRETTY_NAME="));
	fclose(file);
}

char *write_versions(FILE *out)
{
	struct utsname system;

	fputs("command: " PMACTR_VERSION "\n", out);
	if (uname(&system))
		return g_strdup(strerror(errno));

	fprintf(out, "kernel: %s %s %s\n", system.release, system.version, system.machine);
	write_distribution(out);
	write_files(out, "/proc/sys/kernel/tainted");
	write_files(out, "/sys/module/{pmactr,ib_core,mlx_compat}/{version,srcversion}");
	write_files(out, "/sys/class/infiniband/*/device/driver/module/{version,srcversion}");
	return NULL;
}

char *write_parameters(FILE *out)
{
	if (!write_files(out, "/sys/module/pmactr/parameters/*"))
		return g_strdup("the pmactr module is not loaded");
	return NULL;
}

/* The totals are left out, since the report has another part for them. */
char *write_devices(FILE *out)
{
	glob_t devices;
	size_t i;

	if (glob("/sys/class/infiniband/*", 0, NULL, &devices))
		return g_strdup("there is no RDMA device");

	for (i = 0; i < devices.gl_pathc; i++) {
		g_autofree char *pattern = g_strconcat(devices.gl_pathv[i], DEVICE_FILES, NULL);

		write_files(out, pattern);
	}
	globfree(&devices);
	return NULL;
}

/* Each of the module's lines has its name in it. */
char *write_kernel_log(FILE *out)
{
	int size = klogctl(SYSLOG_ACTION_SIZE_BUFFER, NULL, 0);
	/* As text, the log is larger than in the kernel's buffer. */
	int room = size < (1 << 29) ? 2 * size : size;
	g_autofree char *log = size > 0 ? g_malloc0(room + 1UL) : NULL;
	char *line, *rest = log;

	if (!log || klogctl(SYSLOG_ACTION_READ_ALL, log, room) < 0)
		return g_strdup_printf("cannot read the kernel's log: %m");

	while ((line = strsep(&rest, "\n")))
		if (strstr(line, "pmactr"))
			fprintf(out, "%s\n", line);
	return NULL;
}
