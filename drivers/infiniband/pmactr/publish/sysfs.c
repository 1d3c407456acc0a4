// SPDX-License-Identifier: GPL-2.0
/* pma_counters/ and pma_status/ in the directory of the real port. */
#include "compat/sysfs.h"
#include "publish/facts.h"
#include "publish/reader.h"
#include "publish/sysfs.h"

/* Which files the ports of one device have. */
struct pmactr_files {
	struct pmactr_dev *dev;
	struct pmactr_companion *companion;
	struct pmactr_port_files {
		bool status;
		u64 counters;
		struct kobject *kobj;	/* the kobject that has pma_counters/ */
	} ports[];
};

/* Each device's struct pmactr_files, by ib_device index. It outlives the sysfs files. */
static DEFINE_XARRAY(pmactr_all_files);

static struct ib_port_attribute pmactr_counter_attrs[PMACTR_ALL_COUNTERS];
static struct attribute *pmactr_counter_list[PMACTR_COUNTERS + 1];
static struct ib_port_attribute pmactr_fact_attrs[PMACTR_FACTS];

static struct pmactr_files *pmactr_files_of(struct ib_device *ibdev)
{
	return xa_load(&pmactr_all_files, ibdev->index);
}

static struct pmactr_port *pmactr_port_of(struct ib_device *ibdev, u32 num)
{
	return pmactr_port(pmactr_files_of(ibdev)->dev, num);
}

static ssize_t pmactr_counter_show(struct ib_device *ibdev, u32 num,
				   struct ib_port_attribute *attr, char *buf)
{
	struct pmactr_port *port = pmactr_port_of(ibdev, num);
	const struct pmactr_row *row = pmactr_read_row(port);
	unsigned int id = attr - pmactr_counter_attrs;
	bool present = pmactr_row_present(row) & BIT_ULL(id);
	u64 total = pmactr_row_total(row, id);

	pmactr_port_unlock_row(port);

	/* The file of a counter that has gone is being removed, and must not read as zero. */
	return present ? sysfs_emit(buf, "%llu\n", total) : -ENODEV;
}

/* This is also the only place where ib_core shows a client its port's kobject. */
static umode_t pmactr_counter_visible(struct kobject *kobj, struct attribute *attr, int id)
{
	struct pmactr_port_files *port;
	struct pmactr_files *files;
	u32 num;

	files = pmactr_files_of(ib_port_sysfs_get_ibdev_kobj(kobj, &num));
	port = &files->ports[num - files->dev->first_port];
	port->kobj = kobj;
	return port->counters & BIT_ULL(id) ? attr->mode : 0;
}

static ssize_t pmactr_fact_show(struct ib_device *ibdev, u32 num, struct ib_port_attribute *attr,
				char *buf)
{
	const struct pmactr_fact *fact = &pmactr_facts[attr - pmactr_fact_attrs];
	struct pmactr_port *port = pmactr_port_of(ibdev, num);
	int len;

	if (fact->fresh) {
		pmactr_reader_refresh(port);
		pmactr_reader_await(port);
	}
	len = fact->show(pmactr_port_lock_row(port), buf);
	pmactr_port_unlock_row(port);
	return len;
}

static ssize_t companion_show(struct ib_device *ibdev, u32 num, struct ib_port_attribute *attr,
			      char *buf)
{
	char name[IB_DEVICE_NAME_MAX];

	pmactr_companion_name(pmactr_files_of(ibdev)->companion, name);
	return sysfs_emit(buf, "%s\n", name);
}
static IB_PORT_ATTR_RO(companion);

/* The facts are filled in when the module is loaded. */
static struct attribute *pmactr_status_list[PMACTR_FACTS + 2] = {
	[PMACTR_FACTS] = &ib_port_attr_companion.attr,
};

static const struct attribute_group pmactr_status_group = {
	.name = "pma_status",
	.attrs = pmactr_status_list,
};

static const struct attribute_group pmactr_counter_group = {
	.name = "pma_counters",
	.attrs = pmactr_counter_list,
	.is_visible = pmactr_counter_visible,
};

static int pmactr_set_group(struct ib_device *ibdev, u32 num, const struct attribute_group *group,
			    bool shown)
{
	if (shown)
		return pmactr_port_group_add(ibdev, num, group);

	pmactr_port_group_remove(ibdev, num, group);
	return 0;
}

/* Add and remove the optional counters' files singly, so that the other files stay in place. */
static int pmactr_sync_optional(struct pmactr_port_files *port, u64 counters)
{
	const char *dir = pmactr_port_group_dir(&pmactr_counter_group);
	unsigned int id;
	int err = 0;

	for (id = PMACTR_COUNTERS; port->kobj && !err && id < PMACTR_ALL_COUNTERS; id++) {
		struct attribute *attr = &pmactr_counter_attrs[id].attr;

		if (!((counters ^ port->counters) & BIT_ULL(id)))
			continue;
		if (counters & BIT_ULL(id))
			err = sysfs_add_file_to_group(port->kobj, attr, dir);
		else
			sysfs_remove_file_from_group(port->kobj, attr, dir);
		if (!err)
			port->counters ^= BIT_ULL(id);
	}
	return err;
}

static int pmactr_sync_standard(struct pmactr_port_files *port, struct ib_device *ibdev, u32 num,
				u64 counters)
{
	int err = 0;

	if (port->counters) {
		pmactr_sync_optional(port, 0);
		pmactr_set_group(ibdev, num, &pmactr_counter_group, false);
	}

	port->counters = counters;
	if (counters)
		err = pmactr_set_group(ibdev, num, &pmactr_counter_group, true);
	if (err || !counters) {
		port->counters = 0;
		port->kobj = NULL;
	}
	return err;
}

/**
 * pmactr_sysfs_sync() - add or remove a port's files
 * @files: the state of its device's files
 * @num: the port, for which no other call is under way
 * @status: whether to have pma_status/
 * @counters: the files to have in pma_counters/
 *
 * Return: 0 or an errno. Removal cannot fail.
 */
int pmactr_sysfs_sync(struct pmactr_files *files, u32 num, bool status, u64 counters)
{
	struct pmactr_port_files *port = &files->ports[num - files->dev->first_port];
	struct ib_device *ibdev = files->dev->ibdev;
	int err = 0;

	if (status != port->status) {
		err = pmactr_set_group(ibdev, num, &pmactr_status_group, status);
		if (err)
			return err;
		port->status = status;
	}

	if (counters == port->counters)
		return 0;

	if ((counters ^ port->counters) & PMACTR_STANDARD_SET)
		err = pmactr_sync_standard(port, ibdev, num, counters & PMACTR_STANDARD_SET);
	return err ?: pmactr_sync_optional(port, counters);
}

/* Return the state that pmactr_sysfs_sync() needs for a device, or NULL if memory is short. */
struct pmactr_files *pmactr_sysfs_alloc(struct pmactr_dev *dev, struct pmactr_companion *companion)
{
	struct pmactr_files *files = kvzalloc(struct_size(files, ports, dev->nr_ports), GFP_KERNEL);

	if (!files)
		return NULL;

	files->dev = dev;
	files->companion = companion;
	if (!xa_insert(&pmactr_all_files, dev->index, files, GFP_KERNEL))
		return files;

	kvfree(files);
	return NULL;
}

/* The device's ports must have no files left. */
void pmactr_sysfs_free(struct pmactr_files *files)
{
	xa_erase(&pmactr_all_files, files->dev->index);
	kvfree(files);
}

void __init pmactr_sysfs_module_init(void)
{
	unsigned int id;

	for (id = 0; id < PMACTR_ALL_COUNTERS; id++) {
		struct ib_port_attribute *attr = &pmactr_counter_attrs[id];

		attr->attr.name = pmactr_counters[id].name;
		attr->attr.mode = 0444;
		attr->show = pmactr_counter_show;
		if (id < PMACTR_COUNTERS)
			pmactr_counter_list[id] = &attr->attr;
	}

	for (id = 0; id < PMACTR_FACTS; id++) {
		struct ib_port_attribute *attr = &pmactr_fact_attrs[id];

		attr->attr.name = pmactr_facts[id].name;
		attr->attr.mode = 0444;
		attr->show = pmactr_fact_show;
		pmactr_status_list[id] = &attr->attr;
	}
}
