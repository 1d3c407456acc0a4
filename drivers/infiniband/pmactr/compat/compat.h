/* SPDX-License-Identifier: GPL-2.0 */
/* All that depends on the kernel, or on details that ib_core does not declare. */
#ifndef PMACTR_COMPAT_H
#define PMACTR_COMPAT_H

#include <linux/debugfs.h>
#include <linux/slab.h>
#include <rdma/ib_verbs.h>

#ifdef PMACTR_HAVE_LINUX_UNALIGNED_H
#include <linux/unaligned.h>
#else
#include <asm/unaligned.h>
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

/*
 * Whether ib_core waits for references to a QP or CQ before it has the driver destroy it.
 * If not, a reference keeps only the object's own memory, and nothing that it points to.
 */
static inline bool pmactr_restrack_waits(void)
{
#ifdef PMACTR_HAVE_RESTRACK_BEGIN_DEL
	return true;
#else
	return false;
#endif
}

/* The ID of @cq, which a referenced QP points to, or -1 if it has none or may have been freed. */
static inline s64 pmactr_cq_id(const struct ib_cq *cq)
{
#ifdef PMACTR_HAVE_RESTRACK_BEGIN_DEL
	if (cq && cq->res.valid && !cq->res.no_track)
		return cq->res.id;
#endif
	return -1;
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

/* Also true inside a guest, where the PCI core cannot tell. */
static inline bool pmactr_is_virtual_function(const struct ib_device *ibdev)
{
#ifdef PMACTR_HAVE_KERNEL_CAP_FLAGS
	return ibdev->attrs.kernel_cap_flags & IBK_VIRTUAL_FUNCTION;
#else
	return ibdev->attrs.device_cap_flags & IB_DEVICE_VIRTUAL_FUNCTION;
#endif
}

/*
 * A sub-device has its parent's bus address, but other ports. ib_core sets
 * ibdev->parent only after it has added the clients.
 */
static inline bool pmactr_is_sub_device(const struct ib_device *ibdev)
{
#ifdef PMACTR_HAVE_SUB_DEVICES
	return ibdev->type;
#else
	return false;
#endif
}

#endif
