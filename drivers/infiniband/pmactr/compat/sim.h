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
