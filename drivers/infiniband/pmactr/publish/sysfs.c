// SPDX-License-Identifier: GPL-2.0
/* pma_counters/ and pma_status/ in the directory of the real port, and each port's provider. */
#include "publish/provider.h"
#include "publish/publish.h"

/* Which files the ports of one device have. */
struct pmactr_files {
	struct pmactr_dev *dev;
	struct pmactr_companion *companion;
	struct pmactr_port_files {
		struct kobject *kobj;
		bool status;
		u64 counters;
		struct pmactr_provider provider;
	} ports[];
};

/* Each device's struct pmactr_files, by ib_device index. It outlives the sysfs files. */
static DEFINE_XARRAY(pmactr_all_files);

static struct ib_port_attribute pmactr_counter_attrs[PMACTR_ALL_COUNTERS];
static struct attribute *pmactr_counter_list[PMACTR_COUNTERS + 1];
static struct ib_port_attribute pmactr_fact_attrs[PMACTR_FACTS];
static struct ib_port_attribute pmactr_companion_attr;

static struct pmactr_files *pmactr_files_of(struct ib_device *ibdev)
{
	return xa_load(&pmactr_all_files, ibdev->index);
}

static struct pmactr_port_files *pmactr_port_files(struct ib_device *ibdev, u32 num)
{
	return &pmactr_files_of(ibdev)->ports[num - rdma_start_port(ibdev)];
}

static ssize_t pmactr_counter_show(struct ib_device *ibdev, u32 num,
				   struct ib_port_attribute *attr, char *buf)
{
	struct pmactr_port *port = pmactr_port_files(ibdev, num)->provider.port;
	const struct pmactr_row *row = pmactr_read_row(port);
	unsigned int id = attr - pmactr_counter_attrs;
	bool present = pmactr_row_present(row) & BIT_ULL(id);
	u64 total = pmactr_row_total(row, id);

	pmactr_port_unlock_row(port);

	/* The file of a counter that has gone is being removed, and must not read as zero. */
	return present ? sysfs_emit(buf, "%llu\n", total) : -ENODEV;
}

static umode_t pmactr_counter_visible(struct kobject *kobj, struct attribute *attr, int id)
{
	u32 num;
	struct ib_device *ibdev = ib_port_sysfs_get_ibdev_kobj(kobj, &num);

	return pmactr_port_files(ibdev, num)->counters & BIT_ULL(id) ? attr->mode : 0;
}

static ssize_t pmactr_fact_show(struct ib_device *ibdev, u32 num, struct ib_port_attribute *attr,
				char *buf)
{
	const struct pmactr_fact *fact = &pmactr_facts[attr - pmactr_fact_attrs];
	struct pmactr_port *port = pmactr_port_files(ibdev, num)->provider.port;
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

/* The facts are filled in when the module is loaded. */
static struct attribute *pmactr_status_list[PMACTR_FACTS + 2] = {
	[PMACTR_FACTS] = &pmactr_companion_attr.attr,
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

/* Add and remove the optional counters' files singly, so that the other files stay in place. */
static int pmactr_sync_optional(struct pmactr_port_files *port, u64 counters)
{
	const char *dir = pmactr_counter_group.name;
	unsigned int id;
	int err = 0;

	for (id = PMACTR_COUNTERS; port->counters && !err && id < PMACTR_ALL_COUNTERS; id++) {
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

static int pmactr_sync_standard(struct pmactr_port_files *port, u64 counters)
{
	int err;

	if (port->counters) {
		pmactr_sync_optional(port, 0);
		sysfs_remove_group(port->kobj, &pmactr_counter_group);
	}

	port->counters = counters;
	err = counters ? sysfs_create_group(port->kobj, &pmactr_counter_group) : 0;
	if (err)
		port->counters = 0;
	return err;
}

/* Add or remove a port's files, and return 0 or an errno. Removal cannot fail. */
static int pmactr_sync(struct pmactr_port *port, bool counted, u64 counters, unsigned long cleared)
{
	struct pmactr_port_files *files = pmactr_port_files(port->dev->ibdev, port->num);
	int err = 0;

	if (counted && !files->status)
		err = sysfs_create_group(files->kobj, &pmactr_status_group);
	else if (!counted && files->status)
		sysfs_remove_group(files->kobj, &pmactr_status_group);
	if (err)
		return err;
	files->status = counted;

	if ((counters ^ files->counters) & PMACTR_STANDARD_SET)
		err = pmactr_sync_standard(files, counters & PMACTR_STANDARD_SET);
	return err ?: pmactr_sync_optional(files, counters) ?:
	       pmactr_provider_sync(&files->provider, counters & PMACTR_STANDARD_SET, cleared);
}

static void pmactr_changed(struct pmactr_dev *dev)
{
	pmactr_companion_update(pmactr_files_of(dev->ibdev)->companion);
}

static const struct pmactr_dev_hooks pmactr_hooks = { pmactr_sync, pmactr_changed };

/* Follow a change of the parameters on each port of a device. Return 0 or an errno. */
int pmactr_sysfs_apply(struct pmactr_files *files)
{
	int err = 0;
	u32 i;

	for (i = 0; i < files->dev->nr_ports; i++)
		err = pmactr_provider_apply(&files->ports[i].provider) ?: err;
	return err;
}

/* Give a device the hooks that keep its files. Return their state, or NULL if memory is short. */
struct pmactr_files *pmactr_sysfs_alloc(struct pmactr_dev *dev, struct pmactr_companion *companion)
{
	struct pmactr_files *files = kvzalloc(struct_size(files, ports, dev->nr_ports), GFP_KERNEL);
	u32 i;

	if (!files)
		return NULL;

	for (i = 0; i < dev->nr_ports; i++) {
		files->ports[i].kobj = pmactr_port_kobj(dev->ibdev, dev->first_port + i);
		pmactr_provider_init(&files->ports[i].provider, &dev->ports[i]);
	}
	dev->hooks = &pmactr_hooks;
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

	for (id = 0; id < PMACTR_ALL_COUNTERS; id++)
		pmactr_port_attr_init(&pmactr_counter_attrs[id], pmactr_counters[id].name,
				      pmactr_counter_show);
	for (id = 0; id < PMACTR_COUNTERS; id++)
		pmactr_counter_list[id] = &pmactr_counter_attrs[id].attr;

	for (id = 0; id < PMACTR_FACTS; id++) {
		pmactr_port_attr_init(&pmactr_fact_attrs[id], pmactr_facts[id].name,
				      pmactr_fact_show);
		pmactr_status_list[id] = &pmactr_fact_attrs[id].attr;
	}
	pmactr_port_attr_init(&pmactr_companion_attr, "companion", companion_show);
	pmactr_provider_module_init();
}
