// SPDX-License-Identifier: GPL-2.0
/* Compiled once for each PROBE_ name by probe.sh, and never linked. */
#include <linux/debugfs.h>
#include <linux/hrtimer.h>
#include <rdma/ib_verbs.h>

#ifdef PROBE_LINUX_UNALIGNED_H
#include <linux/unaligned.h>
#endif

#ifdef PROBE_SUB_DEVICES
static_assert(offsetof(struct ib_device, parent));
#endif

#ifdef PROBE_DEBUGFS_CHANGE_NAME
typeof(debugfs_change_name) *probe;
#endif

/* The rest are for the simulated adapter. */

#ifdef PROBE_LINUX_HEX_H
#include <linux/hex.h>
#endif

#ifdef PROBE_HRTIMER_SETUP
typeof(hrtimer_setup) *probe;
#endif

#ifdef PROBE_CREATE_CQ_BUNDLE
static_assert(__same_type(((struct ib_device *)NULL)->ops.create_cq,
			  int (*)(struct ib_cq *, const struct ib_cq_init_attr *,
				  struct uverbs_attr_bundle *)));
#endif

#ifdef PROBE_REG_MR_DMAH
static_assert(sizeof(struct ib_dmah));
#endif
