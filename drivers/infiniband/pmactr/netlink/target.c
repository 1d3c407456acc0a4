// SPDX-License-Identifier: GPL-2.0
/* The device and the ports that a request names. */
#include "netlink/netlink.h"
#include "params.h"

#define PARAMETER(name)	"/sys/module/" KBUILD_MODNAME "/parameters/" name

/* Return a message that says why the port is not counted and what to do, or NULL. */
static const char *pmactr_excuse(const struct pmactr_port *port)
{
	switch (port->omitted) {
	case PMACTR_OMIT_REPRESENTOR:
		return "a representor, which would only repeat the counters of port 1";
	case PMACTR_OMIT_EXCLUDED:
		return "left out by " PARAMETER("exclude") "; remove it there to count it";
	case PMACTR_OMIT_VF:
		return "a virtual function; to count those, write 1 to the host's "
		       PARAMETER("vfs");
	case PMACTR_OMIT_SUB_DEVICE:
		return "a sub-device, whose traffic its parent has too; to count those, write 1 to "
		       PARAMETER("sub_devices");
	case PMACTR_OMIT_SUSPENDED:
		return "pmactr is suspended; to count again, run \"pmactr resume\"";
	case PMACTR_IN_SCOPE:
		break;
	}

	if (pmactr_params.transport == PMACTR_USE_AGENT && !port->agent.gsi &&
	    port->dev->ibdev->ops.process_mad)
		return "only its driver can be asked; load pmactr without transport=agent";
	return NULL;
}

/* Return that message for @port or, without @port, for a device that has no usable port. */
static const char *pmactr_dev_excuse(struct pmactr_dev *dev, const struct nlattr *port)
{
	u32 i;

	if (port)
		return pmactr_excuse(pmactr_port(dev, nla_get_u32(port)));

	for (i = 0; i < dev->nr_ports; i++)
		if (!pmactr_excuse(&dev->ports[i]))
			return NULL;
	return pmactr_excuse(&dev->ports[0]);
}

/* NL_SET_ERR_MSG_ATTR() takes only a literal. */
static void pmactr_refuse(struct netlink_ext_ack *extack, const struct nlattr *attr,
			  const char *why)
{
	NL_SET_BAD_ATTR(extack, attr);
	if (extack)
		extack->_msg = why;
}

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
	else if (pmactr_dev_excuse(dev, port))
		pmactr_refuse(extack, name, pmactr_dev_excuse(dev, port));
	else
		return dev;
	return ERR_PTR(-ENODEV);
}

/* Copy a set of remote ports into @ports. If @set is NULL, leave @ports as it is. */
int pmactr_parse_ports(const struct nlattr *set, unsigned long *ports,
		       struct netlink_ext_ack *extack)
{
	unsigned int i;

	if (!set)
		return 0;

	for (i = 0; i < PMACTR_PORT_SET_SIZE; i++)
		bitmap_set_value8(ports, ((u8 *)nla_data(set))[i], 8 * i);
	if (bitmap_empty(ports, PMACTR_PORT_SET_BITS) || test_bit(PMACTR_NO_PORT, ports)) {
		NL_SET_ERR_MSG_ATTR(extack, set, "expected one or more of ports 0 to 254");
		return -EINVAL;
	}
	return 0;
}
