// SPDX-License-Identifier: GPL-2.0
/* The local device and port that a request names. */
#include "publish/netlink/target.h"

const struct nla_policy pmactr_target_policy[PMACTR_A_PORT + 1] = {
	PMACTR_PORT_POLICY,
};

/**
 * pmactr_find_dev() - find DEVICE, and check PORT if it is given
 * @net: the caller's namespace
 * @attrs: its request
 * @extack: receives the reason for an error
 *
 * Return: the device, for as long as pmactr_devices_lock is held, or an error pointer.
 */
struct pmactr_dev *pmactr_find_dev(struct net *net, struct nlattr **attrs,
				   struct netlink_ext_ack *extack)
{
	struct nlattr *name = attrs[PMACTR_A_DEVICE], *port = attrs[PMACTR_A_PORT];
	char text[IB_DEVICE_NAME_MAX];
	struct pmactr_dev *dev;
	unsigned long index;

	if (!name) {
		NL_SET_ERR_MSG(extack, "a device is required");
		return ERR_PTR(-EINVAL);
	}

	xa_for_each(&pmactr_devices, index, dev)
		if (rdma_dev_access_netns(dev->ibdev, net) &&
		    !nla_strcmp(name, pmactr_dev_name(dev, text)))
			break;

	if (!dev)
		NL_SET_ERR_MSG_ATTR(extack, name, "no such RDMA adapter");
	else if (port && !rdma_is_port_valid(dev->ibdev, nla_get_u32(port)))
		NL_SET_ERR_MSG_ATTR(extack, port, "the device has no such port");
	else if (!dev->queried)
		NL_SET_ERR_MSG_ATTR(extack, name, "left out by the exclude or vfs parameter");
	else
		return dev;
	return ERR_PTR(-ENODEV);
}
