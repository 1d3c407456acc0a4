/* SPDX-License-Identifier: GPL-2.0 */
/* What only the simulated adapter needs. */
#ifndef PMACTR_COMPAT_SIM_H
#define PMACTR_COMPAT_SIM_H

#include <linux/hrtimer.h>

#include "compat.h"
#include "provider.h"
#include "restrack.h"

#ifdef PMACTR_HAVE_LINUX_HEX_H
#include <linux/hex.h>
#endif

#ifdef PMACTR_HAVE_CREATE_CQ_BUNDLE
#define compat_create_cq_data	uverbs_attr_bundle
#else
#define compat_create_cq_data	ib_udata
#endif

#ifdef PMACTR_HAVE_REG_MR_DMAH
#define COMPAT_REG_MR_TAIL	struct ib_dmah *dmah, struct ib_udata *udata
#else
#define COMPAT_REG_MR_TAIL	struct ib_udata *udata
#endif

#ifndef PMACTR_HAVE_KERNEL_CAP_FLAGS
#define kernel_cap_flags	device_cap_flags
#define IBK_LOCAL_DMA_LKEY	IB_DEVICE_LOCAL_DMA_LKEY
#define IBK_VIRTUAL_FUNCTION	IB_DEVICE_VIRTUAL_FUNCTION
#endif

/*
 * COMPAT_DEFINE_QP_OPS() makes COMPAT_QP_OPS of sim_create_qp() and sim_destroy_qp(), which
 * leave it to ib_core to allocate and free a struct sim_qp. An older ib_core does neither.
 */
#ifdef PMACTR_HAVE_CORE_ALLOCATES_QP
#define COMPAT_DEFINE_QP_OPS()
#define COMPAT_QP_OPS \
	.create_qp = sim_create_qp, .destroy_qp = sim_destroy_qp, \
	INIT_RDMA_OBJ_SIZE(ib_qp, sim_qp, ibqp)
#else
#define COMPAT_DEFINE_QP_OPS()								\
static struct ib_qp *compat_create_qp(struct ib_pd *pd, struct ib_qp_init_attr *attr,	\
				      struct ib_udata *udata)				\
{											\
	struct ib_qp *qp = kzalloc(sizeof(struct sim_qp), GFP_KERNEL);			\
	int err = -ENOMEM;								\
											\
	if (qp) {									\
		qp->device = pd->device;						\
		qp->port = attr->port_num;						\
		err = sim_create_qp(qp, attr, udata);					\
	}										\
	if (err)									\
		kfree(qp);								\
	return err ? ERR_PTR(err) : qp;							\
}											\
											\
static int compat_destroy_qp(struct ib_qp *qp, struct ib_udata *udata)			\
{											\
	sim_destroy_qp(qp, udata);							\
	kfree(qp);									\
	return 0;									\
}
#define COMPAT_QP_OPS	.create_qp = compat_create_qp, .destroy_qp = compat_destroy_qp
#endif

/* As mlx5 does before it registers one. Return false if ib_core has no such thing. */
static inline bool compat_make_sub_device(struct ib_device *ibdev)
{
#ifdef PMACTR_HAVE_SUB_DEVICES
	ibdev->type = RDMA_DEVICE_TYPE_SMI;
	return true;
#else
	return false;
#endif
}

#ifndef PMACTR_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#endif
