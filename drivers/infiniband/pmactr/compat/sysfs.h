/* SPDX-License-Identifier: GPL-2.0 */
/* A client's files in the directory of a port. It has state, so only one file may include it. */
#ifndef PMACTR_COMPAT_SYSFS_H
#define PMACTR_COMPAT_SYSFS_H

#include "compat/provider.h"

#ifdef PMACTR_HAVE_IB_SYSFS_H
#include <rdma/ib_sysfs.h>
#else
struct ib_port_attribute {
	struct attribute attr;
	ssize_t (*show)(struct ib_device *ibdev, u32 num, struct ib_port_attribute *attr,
			char *buf);
};

#define IB_PORT_ATTR_RO(name)	struct ib_port_attribute ib_port_attr_##name = __ATTR_RO(name)

/* This ib_core takes a kobject from a client, not a group. So each group gets one. */
struct pmactr_port_dir {
	struct kobject kobj;
	struct list_head list;
	struct ib_device *ibdev;
	u32 num;
	struct attribute_group files;
};

static inline struct ib_device *ib_port_sysfs_get_ibdev_kobj(struct kobject *kobj, u32 *num)
{
	struct pmactr_port_dir *dir = container_of(kobj, struct pmactr_port_dir, kobj);

	*num = dir->num;
	return dir->ibdev;
}
#endif

/* Where a group's files are, below the kobject that its is_visible() is given. */
static inline const char *pmactr_port_group_dir(const struct attribute_group *group)
{
#ifdef PMACTR_HAVE_IB_SYSFS_H
	return group->name;
#else
	return NULL;
#endif
}

#if defined(PMACTR_HAVE_PORT_CLIENT_GROUPS) && defined(PMACTR_HAVE_IB_SYSFS_H)

/* Exported for ib_cm, but declared in a private header. */
int ib_port_register_client_groups(struct ib_device *ibdev, u32 port_num,
				   const struct attribute_group **groups);
void ib_port_unregister_client_groups(struct ib_device *ibdev, u32 port_num,
				      const struct attribute_group **groups);

static inline int pmactr_port_group_add(struct ib_device *ibdev, u32 num,
					const struct attribute_group *group)
{
	const struct attribute_group *groups[] = { group, NULL };

	return ib_port_register_client_groups(ibdev, num, groups);
}

static inline void pmactr_port_group_remove(struct ib_device *ibdev, u32 num,
					    const struct attribute_group *group)
{
	const struct attribute_group *groups[] = { group, NULL };

	ib_port_unregister_client_groups(ibdev, num, groups);
}

#elif defined(PMACTR_HAVE_PORT_MODULE_STAT) && !defined(PMACTR_HAVE_IB_SYSFS_H)

/* Exported for ib_cm, but declared in a private header. It puts @kobj if it fails. */
int ib_port_register_module_stat(struct ib_device *ibdev, compat_port_num num,
				 struct kobject *kobj, struct kobj_type *ktype, const char *name);

static LIST_HEAD(pmactr_port_dirs);
static DEFINE_SPINLOCK(pmactr_port_dirs_lock);

static inline ssize_t pmactr_port_dir_show(struct kobject *kobj, struct attribute *attr, char *buf)
{
	struct ib_port_attribute *port_attr = container_of(attr, struct ib_port_attribute, attr);
	struct pmactr_port_dir *dir = container_of(kobj, struct pmactr_port_dir, kobj);

	return port_attr->show(dir->ibdev, dir->num, port_attr, buf);
}

static inline void pmactr_port_dir_release(struct kobject *kobj)
{
	kfree(container_of(kobj, struct pmactr_port_dir, kobj));
}

static inline int pmactr_port_group_add(struct ib_device *ibdev, u32 num,
					const struct attribute_group *group)
{
	static const struct sysfs_ops ops = { .show = pmactr_port_dir_show };
	static const struct kobj_type type = {
		.sysfs_ops = &ops,
		.release = pmactr_port_dir_release,
	};
	struct pmactr_port_dir *dir = kzalloc_obj(*dir, GFP_KERNEL);
	int err;

	if (!dir)
		return -ENOMEM;

	dir->ibdev = ibdev;
	dir->num = num;
	dir->files = *group;
	dir->files.name = NULL;

	err = ib_port_register_module_stat(ibdev, num, &dir->kobj, (void *)&type, group->name);
	if (err)
		return err;

	err = sysfs_create_group(&dir->kobj, &dir->files);
	if (err) {
		kobject_put(&dir->kobj);
		return err;
	}

	spin_lock(&pmactr_port_dirs_lock);
	list_add(&dir->list, &pmactr_port_dirs);
	spin_unlock(&pmactr_port_dirs_lock);
	return 0;
}

/* @group must have been added. */
static inline void pmactr_port_group_remove(struct ib_device *ibdev, u32 num,
					    const struct attribute_group *group)
{
	struct pmactr_port_dir *dir;

	spin_lock(&pmactr_port_dirs_lock);
	list_for_each_entry(dir, &pmactr_port_dirs, list)
		if (dir->ibdev == ibdev && dir->num == num && dir->files.attrs == group->attrs)
			break;
	list_del(&dir->list);
	spin_unlock(&pmactr_port_dirs_lock);

	kobject_del(&dir->kobj);
	kobject_put(&dir->kobj);
}

#else

static inline int pmactr_port_group_add(struct ib_device *ibdev, u32 num,
					const struct attribute_group *group)
{
	return 0;
}

static inline void pmactr_port_group_remove(struct ib_device *ibdev, u32 num,
					    const struct attribute_group *group)
{
}

#endif

#endif
