/* SPDX-License-Identifier: GPL-2.0 */
/* What the simulator needs on each kernel, beyond the module's compat/, which has the probes. */
#ifndef SIM_KERNELS_H
#define SIM_KERNELS_H

#include <linux/hrtimer.h>

#include "compat/compat.h"
#include "compat/provider.h"
#include "compat/restrack.h"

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

#ifndef PMACTR_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

/*
 * Tell whether ib_core waits for references to a QP or CQ before it has the driver destroy it.
 * If not, a reference keeps at most the object's own memory, and nothing that it points to.
 */
static inline bool pmactr_restrack_waits(void)
{
#ifdef PMACTR_HAVE_RESTRACK_BEGIN_DEL
	return true;
#else
	return false;
#endif
}

#endif
