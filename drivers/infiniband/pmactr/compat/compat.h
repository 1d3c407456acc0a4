/* SPDX-License-Identifier: GPL-2.0 */
/* All that depends on the kernel, or on details that ib_core does not declare. */
#ifndef PMACTR_COMPAT_H
#define PMACTR_COMPAT_H

#include <rdma/ib_verbs.h>

#include "compat-config.h"

#ifdef HAVE_LINUX_UNALIGNED_H
#include <linux/unaligned.h>
#else
#include <asm/unaligned.h>
#endif

#ifdef HAVE_PORT_CLIENT_GROUPS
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

/* A sub-device has its parent's bus address, but other ports. */
static inline bool pmactr_is_sub_device(const struct ib_device *ibdev)
{
#ifdef HAVE_SUB_DEVICES
	return ibdev->parent;
#else
	return false;
#endif
}

#endif
