/* SPDX-License-Identifier: GPL-2.0 */
/* Small helpers of newer kernels, under their own names. Kbuild includes this in every file. */
#ifndef PMACTR_COMPAT_BACKPORTS_H
#define PMACTR_COMPAT_BACKPORTS_H

#include <linux/kernel.h>
#include <linux/slab.h>

#include "compat-config.h"

#ifndef kzalloc_obj
#define kzalloc_obj(object, gfp)	kzalloc(sizeof(object), gfp)
#endif

#ifndef lower_16_bits
#define lower_16_bits(n)	((u16)(n))
#define upper_16_bits(n)	((u16)((n) >> 16))
#endif

#ifndef PMACTR_HAVE_TIMER_DELETE_SYNC
#define timer_delete_sync	del_timer_sync
#endif

#ifdef PMACTR_HAVE_CANCEL_MAD_AGENT
#include <rdma/ib_mad.h>

static inline void pmactr_cancel_mad(struct ib_mad_send_buf *buf)
{
	ib_cancel_mad(buf->mad_agent, buf);
}

#define ib_cancel_mad	pmactr_cancel_mad
#endif

#endif
