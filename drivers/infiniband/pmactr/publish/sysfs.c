// SPDX-License-Identifier: GPL-2.0
/* pma_counters/ and pma_status/ in the directory of the real port. */
#include <rdma/ib_sysfs.h>

#include "compat/compat.h"
#include "ports/device.h"
#include "publish/sysfs.h"

static struct ib_port_attribute pmactr_counter_attrs[PMACTR_COUNTERS];
static struct attribute *pmactr_counter_list[PMACTR_COUNTERS + 1];

static ssize_t pmactr_counter_show(struct ib_device *ibdev, u32 num,
				   struct ib_port_attribute *attr, char *buf)
{
	struct pmactr_snapshot snapshot;

	pmactr_port_read(pmactr_port_of(ibdev, num), &snapshot);
	return sysfs_emit(buf, "%llu\n", snapshot.tally.count[attr - pmactr_counter_attrs].total);
}

static umode_t pmactr_counter_visible(struct kobject *kobj, struct attribute *attr, int id)
{
	struct ib_device *ibdev;
	u32 num;

	ibdev = ib_port_sysfs_get_ibdev_kobj(kobj, &num);
	return pmactr_port_of(ibdev, num)->counter_files & BIT(id) ? attr->mode : 0;
}

static ssize_t state_show(struct ib_device *ibdev, u32 num, struct ib_port_attribute *attr,
			  char *buf)
{
	static const char * const names[] = {
		[PMACTR_STATE_PROBING] = "probing",
		[PMACTR_STATE_OK] = "ok",
		[PMACTR_STATE_LINK_DOWN] = "link_down",
		[PMACTR_STATE_FAILING] = "failing",
	};
	struct pmactr_snapshot snapshot;

	pmactr_port_peek(pmactr_port_of(ibdev, num), &snapshot);
	return sysfs_emit(buf, "%s\n", names[snapshot.state]);
}
static IB_PORT_ATTR_RO(state);

static ssize_t age_ms_show(struct ib_device *ibdev, u32 num, struct ib_port_attribute *attr,
			   char *buf)
{
	struct pmactr_snapshot snapshot;

	pmactr_port_peek(pmactr_port_of(ibdev, num), &snapshot);
	return sysfs_emit(buf, "%llu\n", snapshot.age_ms);
}
static IB_PORT_ATTR_RO(age_ms);

static ssize_t transport_show(struct ib_device *ibdev, u32 num, struct ib_port_attribute *attr,
			      char *buf)
{
	struct pmactr_snapshot snapshot;

	pmactr_port_peek(pmactr_port_of(ibdev, num), &snapshot);
	return sysfs_emit(buf, "%s\n", snapshot.direct ? "direct" : "agent");
}
static IB_PORT_ATTR_RO(transport);

static ssize_t lower_bound_show(struct ib_device *ibdev, u32 num, struct ib_port_attribute *attr,
				char *buf)
{
	struct pmactr_snapshot snapshot;
	unsigned long counters;
	unsigned int id;
	int len = 0;

	pmactr_port_read(pmactr_port_of(ibdev, num), &snapshot);
	counters = snapshot.tally.lower_bound & pmactr_tally_present(&snapshot.tally);
	for_each_set_bit(id, &counters, PMACTR_COUNTERS)
		len += sysfs_emit_at(buf, len, "%s%s", len ? " " : "", pmactr_counters[id].name);
	return len + sysfs_emit_at(buf, len, "\n");
}
static IB_PORT_ATTR_RO(lower_bound);

static ssize_t companion_show(struct ib_device *ibdev, u32 num, struct ib_port_attribute *attr,
			      char *buf)
{
	struct pmactr_dev *dev = pmactr_port_of(ibdev, num)->dev;

	return pmactr_dev_emit(dev, dev->companion_name, buf);
}
static IB_PORT_ATTR_RO(companion);

static struct attribute *pmactr_status_list[] = {
	&ib_port_attr_state.attr,
	&ib_port_attr_age_ms.attr,
	&ib_port_attr_transport.attr,
	&ib_port_attr_lower_bound.attr,
	&ib_port_attr_companion.attr,
	NULL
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

static int pmactr_set_group(struct pmactr_port *port, const struct attribute_group *group,
			    bool shown)
{
	const struct attribute_group *groups[] = { group, NULL };

	if (shown)
		return ib_port_register_client_groups(port->dev->ibdev, port->num, groups);

	ib_port_unregister_client_groups(port->dev->ibdev, port->num, groups);
	return 0;
}

/**
 * pmactr_sysfs_sync() - add or remove a port's files
 * @port: the port; the caller is its poller, or that is stopped
 * @status: whether to have pma_status/
 * @counters: the files to have in pma_counters/
 *
 * Return: 0 or an errno. Removal cannot fail.
 */
int pmactr_sysfs_sync(struct pmactr_port *port, bool status, unsigned long counters)
{
	int err = 0;

	if (status != port->has_status_files) {
		err = pmactr_set_group(port, &pmactr_status_group, status);
		if (err)
			return err;
		port->has_status_files = status;
	}

	if (counters == port->counter_files)
		return 0;

	if (port->counter_files)
		pmactr_set_group(port, &pmactr_counter_group, false);
	port->counter_files = counters;
	if (counters)
		err = pmactr_set_group(port, &pmactr_counter_group, true);
	if (err)
		port->counter_files = 0;
	return err;
}

void __init pmactr_sysfs_module_init(void)
{
	unsigned int id;

	for (id = 0; id < PMACTR_COUNTERS; id++) {
		struct ib_port_attribute *attr = &pmactr_counter_attrs[id];

		attr->attr.name = pmactr_counters[id].name;
		attr->attr.mode = 0444;
		attr->show = pmactr_counter_show;
		pmactr_counter_list[id] = &attr->attr;
	}
}
