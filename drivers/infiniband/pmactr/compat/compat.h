/* SPDX-License-Identifier: GPL-2.0 */
/* All that depends on the kernel, or on details that ib_core does not declare. */
#ifndef PMACTR_COMPAT_H
#define PMACTR_COMPAT_H

#include <linux/debugfs.h>
#include <linux/slab.h>
#include <rdma/ib_verbs.h>

#include "compat-config.h"

#ifdef PMACTR_HAVE_LINUX_UNALIGNED_H
#include <linux/unaligned.h>
#else
#include <asm/unaligned.h>
#endif

#ifndef kzalloc_obj
#define kzalloc_obj(object, gfp)	kzalloc(sizeof(object), gfp)
#endif

#ifdef PMACTR_HAVE_PORT_CLIENT_GROUPS
/* Exported for ib_cm, but declared in a private header. */
int ib_port_register_client_groups(struct ib_device *ibdev, u32 port_num,
				   const struct attribute_group **groups);
void ib_port_unregister_client_groups(struct ib_device *ibdev, u32 port_num,
				      const struct attribute_group **groups);
#else
static inline int ib_port_register_client_groups(struct ib_device *ibdev, u32 port_num,
						 const struct attribute_group **groups)
{
	return 0;
}

static inline void ib_port_unregister_client_groups(struct ib_device *ibdev, u32 port_num,
						    const struct attribute_group **groups)
{
}
#endif

/* What dev->res is an array of, in ib_core's private restrack.h. */
struct pmactr_restrack_root {
	struct xarray xa;
	u32 next_id;
};

static inline struct pmactr_restrack_root *pmactr_restrack_root(struct ib_device *ibdev,
								enum rdma_restrack_type type)
{
	return (struct pmactr_restrack_root *)ibdev->res + type;
}

/* Check that layout on a device that has no resources yet, within its allocation. */
static inline bool pmactr_restrack_fits(struct ib_device *blank)
{
	enum rdma_restrack_type type;

	if (ksize(blank->res) < RDMA_RESTRACK_MAX * sizeof(struct pmactr_restrack_root))
		return false;

	for (type = 0; type < RDMA_RESTRACK_MAX; type++) {
		struct pmactr_restrack_root *root = pmactr_restrack_root(blank, type);

		if (root->xa.xa_flags != XA_FLAGS_ALLOC || !xa_empty(&root->xa) || root->next_id)
			return false;
	}
	return true;
}

static inline void pmactr_rename_dentry(struct dentry *dentry, const char *name)
{
#ifdef PMACTR_HAVE_DEBUGFS_CHANGE_NAME
	debugfs_change_name(dentry, "%s", name);
#else
	if (!IS_ERR_OR_NULL(dentry))
		debugfs_rename(dentry->d_parent, dentry, dentry->d_parent, name);
#endif
}

/* A sub-device has its parent's bus address, but other ports. */
static inline bool pmactr_is_sub_device(const struct ib_device *ibdev)
{
#ifdef PMACTR_HAVE_SUB_DEVICES
	return ibdev->parent;
#else
	return false;
#endif
}

#endif
