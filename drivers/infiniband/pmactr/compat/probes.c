// SPDX-License-Identifier: GPL-2.0
/*
 * Compiled by probe.sh, and never linked. No probe may depend on another.
 * A missing header ends the compilation, so those probes come before the slow part.
 */
#ifdef PROBE_LINUX_UNALIGNED_H
#include <linux/unaligned.h>
#endif

#ifdef PROBE_LINUX_HEX_H
#include <linux/hex.h>
#endif

#ifdef PROBE_IB_SYSFS_H
#include <rdma/ib_sysfs.h>
#endif

#ifdef PROBE_IB_PORT_STATS_H
#include <rdma/ib_port_stats.h>
#endif

#include <linux/debugfs.h>
#include <linux/hrtimer.h>
#include <rdma/ib_mad.h>
#include <rdma/ib_verbs.h>

#ifdef PROBE_SUB_DEVICES
static_assert(offsetof(struct ib_device, type));
#endif

#ifdef PROBE_DEBUGFS_CHANGE_NAME
typeof(debugfs_change_name) *probe_debugfs_change_name;
#endif

#ifdef PROBE_TIMER_DELETE_SYNC
typeof(timer_delete_sync) *probe_timer_delete_sync;
#endif

#ifdef PROBE_KERNEL_CAP_FLAGS
static_assert(offsetof(struct ib_device_attr, kernel_cap_flags));
#endif

#ifdef PROBE_STAT_DESC
static_assert(sizeof(struct rdma_stat_desc));
#endif

#ifdef PROBE_HW_PORT_STATS
static_assert(offsetof(struct ib_device, ops.alloc_hw_port_stats));
#endif

#ifdef PROBE_DEVICE_GROUP
static_assert(offsetof(struct ib_device, ops.device_group));
#endif

#ifdef PROBE_CANCEL_MAD_AGENT
static_assert(__same_type(&ib_cancel_mad,
			  void (*)(struct ib_mad_agent *, struct ib_mad_send_buf *)));
#endif

#ifdef PROBE_U32_PORTS
static_assert(__same_type(((struct ib_device *)NULL)->ops.query_port,
			  int (*)(struct ib_device *, u32, struct ib_port_attr *)));
#endif

/* The rest are for the simulated adapter. */

#ifdef PROBE_HRTIMER_SETUP
typeof(hrtimer_setup) *probe_hrtimer_setup;
#endif

#ifdef PROBE_CREATE_CQ_BUNDLE
static_assert(__same_type(((struct ib_device *)NULL)->ops.create_cq,
			  int (*)(struct ib_cq *, const struct ib_cq_init_attr *,
				  struct uverbs_attr_bundle *)));
#endif

#ifdef PROBE_REG_MR_DMAH
static_assert(sizeof(struct ib_dmah));
#endif

#ifdef PROBE_CORE_ALLOCATES_QP
static_assert(offsetof(struct ib_device, ops.size_ib_qp));
#endif
