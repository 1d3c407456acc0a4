// SPDX-License-Identifier: GPL-2.0
/* What sysfs and the kernel's log say about the module and its devices, as text for a report. */
#include <sys/klog.h>
#include <sys/utsname.h>

#include "kernel.h"
#include "version.h"

#define DEVICE_FILES	"/{node_type,node_guid,hca_type,board_id,fw_ver,ibdev," \
			"ports/*/{state,phys_state,rate,link_layer,lid,sm_lid,pma_status/*}}"

/* An adapter that has failed may be gone from sysfs, so its driver has to be known by name. */
#define RDMA_WORDS	"pmactr|infiniband|rdma|mlx[45]|bnxt|hfi1|cxgb4|qedr|\\b(ib|iw)_|" \
			"\\b(hns3?|efa|ionic|ice|mana|rxe|siw)[ _:]"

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

/* Returns false if no file matches. */
static bool write_files(FILE *out, const char *folder, const char *pattern)
{
	struct paths paths __cleanup(free_paths) = find_paths(folder, pattern);

	/* The report has the module's totals in another part. */
	for_each(path, &paths)
		if (!strstr(*path, "/hw_counters/pma_"))
			write_file(out, *path);
	return paths.count;
}

char *write_versions(FILE *out)
{
	g_autofree char *release = read_value("/etc", "os-release");
	char *name = strstr(release, "PRETTY_NAME=");
	struct utsname system;

	fputs("command: " PMACTR_VERSION "\n", out);
	if (uname(&system))
		return g_strdup(strerror(errno));

	fprintf(out, "kernel: %s %s %s\n", system.release, system.version, system.machine);
	if (name) {
		name += strlen("PRETTY_NAME=");
		fprintf(out, "distribution: %.*s\n", (int)strcspn(name, "\n"), name);
	}
	write_files(out, "/proc/sys/kernel", "tainted");
	write_files(out, "/sys/module", "{pmactr,ib_core,mlx_compat}/{version,srcversion}");
	write_files(out, "/sys/class/infiniband", "*/device/driver/module/{version,srcversion}");
	return NULL;
}

char *write_parameters(FILE *out)
{
	if (!write_files(out, "/sys/module/pmactr/parameters", "*"))
		return g_strdup("the pmactr module is not loaded");
	return NULL;
}

char *write_devices(FILE *out)
{
	struct paths folders __cleanup(free_paths) = find_devices();

	for_each(folder, &folders)
		write_files(out, *folder, DEVICE_FILES);
	return folders.count ? NULL : g_strdup("there is no RDMA device");
}

/* A device's own hw_counters are left out: in a network namespace, they crash older kernels. */
char *write_hw_counters(FILE *out)
{
	g_autofree struct local_ports ports = list_local_ports();

	for_each(port, &ports) {
		g_autofree char *path = port_path(&port->id.local);

		write_files(out, path, "hw_counters/*");
	}
	return NULL;
}

static bool names_adapter(const char *line, const struct local_ports *ports)
{
	return find_in(port, ports, strstr(line, port->id.local.device) ||
		       (!port->is_virtual && strstr(line, basename(port->bus_path))));
}

/* Only the lines about RDMA are taken, since the report may be sent to strangers. */
char *write_kernel_log(FILE *out)
{
	g_autoptr(GRegex) words = g_regex_new(RDMA_WORDS, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
	g_autofree struct local_ports ports = list_local_ports();
	int size = klogctl(SYSLOG_ACTION_SIZE_BUFFER, NULL, 0);
	/* As text, the log is larger than in the kernel's buffer. */
	int room = size < (1 << 29) ? 2 * size : size;
	g_autofree char *log = size > 0 ? g_malloc0(room + 1UL) : NULL;
	char *line, *rest = log;

	if (!log || klogctl(SYSLOG_ACTION_READ_ALL, log, room) < 0)
		return g_strdup_printf("cannot read the kernel's log: %m");

	while ((line = strsep(&rest, "\n"))) {
		g_autofree char *text = printable_line(line);

		if (g_regex_match(words, text, 0, NULL) || names_adapter(text, &ports))
			fprintf(out, "%s\n", text);
	}
	return NULL;
}
