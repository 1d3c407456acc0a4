// SPDX-License-Identifier: GPL-2.0
/* An adapter's way to the PCIe root, and the errors on it. A guest shows little of either. */
#include "samples.h"

static const struct {
	enum sampled counter;
	const char *file;
	const char *total;
} errors[] = {
	{ PCIE_CORRECTABLE_ERRORS, "aer_dev_correctable", "TOTAL_ERR_COR " },
	{ PCIE_NONFATAL_ERRORS, "aer_dev_nonfatal", "TOTAL_ERR_NONFATAL " },
	{ PCIE_FATAL_ERRORS, "aer_dev_fatal", "TOTAL_ERR_FATAL " },
};

/* Returns 0 for a file that is absent or empty, or says "Unknown". */
static double read_number(const char *folder, const char *name)
{
	g_autofree char *text = read_value(folder, name);

	return g_ascii_strtod(text, NULL);
}

static double lower_maximum(const char *lower, const char *upper, const char *name)
{
	double first = read_number(lower, name), second = read_number(upper, name);

	return MIN(first, second);
}

/* The width stays 0 unless both ends tell all that is needed. */
static struct bus_link read_bus_link(const char *lower, const char *upper)
{
	struct bus_link link = {
		.width = read_number(lower, "current_link_width"),
		.most_width = lower_maximum(lower, upper, "max_link_width"),
		.speed = read_number(lower, "current_link_speed"),
		.most_speed = lower_maximum(lower, upper, "max_link_speed"),
	};

	if (!link.most_width || link.most_width > 32 || link.speed <= 0 || link.most_speed <= 0)
		link.width = 0;
	g_strlcpy(link.address, basename(lower), sizeof(link.address));
	return link;
}

/*
 * Return the link that has the least of what its ends could do, or one of no width if all have
 * it all. A link joins a device to the bridge above it. Between that bridge and the next device
 * up is only the inside of a switch.
 */
struct bus_link worst_bus_link(const struct local_port *port)
{
	g_autofree char *lower = sysfs_path(port->bus_path);
	struct bus_link link, worst = {};

	while (has_file(lower, "max_link_width")) {
		g_autofree char *upper = g_path_get_dirname(lower);

		link = read_bus_link(lower, upper);
		if (bus_link_share(&link) < bus_link_share(&worst))
			worst = link;
		free(lower);
		lower = g_path_get_dirname(upper);
	}
	return worst;
}

static void add_errors(const char *place, size_t i, struct sample *sample, bool *found)
{
	g_autofree char *folder = sysfs_path(place);
	g_autofree char *text = read_value(folder, errors[i].file);
	const char *total = strstr(text, errors[i].total);

	if (total)
		sample->value += strtoull(total + strlen(errors[i].total), NULL, 10);
	*found = *found || total;
}

/* Either end of any link on the way to the root may be the one that counts an error. */
void sample_bus(struct sampling *sampling)
{
	for (size_t i = 0; i < ARRAY_SIZE(errors) && !sampling->port->is_virtual; i++) {
		g_autofree char *place = g_strdup(sampling->port->bus_path);
		struct sample sample = { .source = this_boot(), .from_zero = true };
		bool found = false;

		for (; strchr(place, '/'); *strrchr(place, '/') = '\0')
			add_errors(place, i, &sample, &found);
		if (found)
			add_sample(sampling, errors[i].counter, sample);
	}
}

/*
 * An HGX board manages its NVSwitches through four InfiniBand functions of one card. Only the
 * card's product data says so. That is slow to read, and only root may.
 */
bool is_internal(const struct local_port *port)
{
	g_autofree char *folder = sysfs_path(port->bus_path);
	g_autofree char *path = g_build_filename(folder, "vpd", NULL);
	g_autofree char *data = NULL;
	size_t size;

	folder[strlen(folder) - 1] = '3';
	if (!port->infiniband || port->is_virtual || access(folder, F_OK) ||
	    !g_file_get_contents(path, &data, &size, NULL))
		return false;
	return memmem(data, size, "SW_MNG", 6) || memmem(data, size, "mezz internal", 13);
}
