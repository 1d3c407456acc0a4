/* SPDX-License-Identifier: GPL-2.0 */
/* A client's files in the directory of a port. */
#ifndef PMACTR_COMPAT_SYSFS_H
#define PMACTR_COMPAT_SYSFS_H

#include <rdma/ib_verbs.h>

/* The ports exist from before a client is given a device until after it has let go of it. */
static inline struct kobject *pmactr_port_kobj(struct ib_device *ibdev, u32 num)
{
	struct kobject *kobj;
	u32 found;

	list_for_each_entry(kobj, &ibdev->coredev.port_list, entry)
		if (!kstrtou32(kobject_name(kobj), 10, &found) && found == num)
			return kobj;
	return NULL;
}

#ifdef PMACTR_HAVE_IB_SYSFS_H
#include <rdma/ib_sysfs.h>
#else
struct ib_port;
struct port_attribute;

/* This begins like struct port_attribute, which is private to this ib_core. */
struct ib_port_attribute {
	struct attribute attr;
	ssize_t (*core_show)(struct ib_port *port, struct port_attribute *attr, char *buf);
	void *core_store;
	ssize_t (*show)(struct ib_device *ibdev, u32 num, struct ib_port_attribute *attr,
			char *buf);
};

static inline struct ib_device *ib_port_sysfs_get_ibdev_kobj(struct kobject *kobj, u32 *num)
{
	if (kstrtou32(kobject_name(kobj), 10, num))
		*num = 0;
	return container_of(kobj->parent->parent, struct ib_device, dev.kobj);
}

/* A struct ib_port begins with its kobject. */
static inline ssize_t pmactr_core_show(struct ib_port *port, struct port_attribute *core, char *buf)
{
	struct ib_port_attribute *attr = (struct ib_port_attribute *)core;
	struct ib_device *ibdev;
	u32 num;

	ibdev = ib_port_sysfs_get_ibdev_kobj((struct kobject *)port, &num);
	return attr->show(ibdev, num, attr, buf);
}
#endif

/* Set up a file that anyone may read. */
static inline void pmactr_port_attr_init(struct ib_port_attribute *attr, const char *name,
					 typeof_member(struct ib_port_attribute, show) show)
{
	sysfs_attr_init(&attr->attr);
	attr->attr.name = name;
	attr->attr.mode = 0444;
	attr->show = show;
#ifndef PMACTR_HAVE_IB_SYSFS_H
	attr->core_show = pmactr_core_show;
#endif
}

/* Read any file of a port into @buf, which is a page. */
static inline ssize_t pmactr_port_attr_show(struct kobject *port, struct attribute *attr, char *buf)
{
	return port->ktype->sysfs_ops->show(port, attr, buf);
}

#endif
