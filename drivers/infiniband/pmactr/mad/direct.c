// SPDX-License-Identifier: GPL-2.0
/* The direct transport: the driver's process_mad(), called as ib_core's sysfs does. */
#include <linux/slab.h>

#include "mad/request.h"

/**
 * pmactr_direct_call() - put a query to the driver and wait for it
 * @ibdev: a device that has process_mad()
 * @port: its port
 * @request: the query; receives the status and data
 *
 * Most drivers leave the reply's header and PortSelect untouched, so only the
 * result flags and the status can be checked.
 *
 * Return: 0, -EOPNOTSUPP if the driver has no reply to give, or another errno.
 */
int pmactr_direct_call(struct ib_device *ibdev, u32 port, struct pmactr_request *request)
{
	struct pmactr_attempt *attempt = &request->attempt;
	size_t size = sizeof(struct ib_mad);
	struct ib_mad *in, *out;
	u16 pkey_index = 0;
	int ret;

	in = kcalloc(2, size, GFP_KERNEL);
	if (!in)
		return -ENOMEM;
	out = in + 1;

	pmactr_wire_encode(in, &attempt->query, attempt->tid, NULL);
	ret = ibdev->ops.process_mad(ibdev, IB_MAD_IGNORE_MKEY, port, NULL, NULL, in, out, &size,
				     &pkey_index);

	/* mlx4 can return an errno, whose bits look like flags. */
	if (ret < 0 || !(ret & IB_MAD_RESULT_SUCCESS)) {
		ret = -EIO;
	} else if (!(ret & IB_MAD_RESULT_REPLY)) {
		ret = -EOPNOTSUPP;
	} else {
		attempt->status = be16_to_cpu(out->mad_hdr.status);
		memcpy(request->data, (u8 *)out + PMACTR_DATA_OFFSET, PMACTR_DATA_SIZE);
		ret = pmactr_wire_status(attempt->status);
	}

	kfree(in);
	return ret;
}
