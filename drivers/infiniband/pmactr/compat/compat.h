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

static inline void pmactr_rename_dentry(struct dentry *dentry, const char *name)
{
#ifdef PMACTR_HAVE_DEBUGFS_CHANGE_NAME
	debugfs_change_name(dentry, "%s", name);
#else
	if (!IS_ERR_OR_NULL(dentry))
		debugfs_rename(dentry->d_parent, dentry, dentry->d_parent, name);
#endif
}

/* This also recognizes a virtual function inside a guest, where the PCI core cannot. */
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
