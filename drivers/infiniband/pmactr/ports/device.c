// SPDX-License-Identifier: GPL-2.0
/* The ib_client: adapters come, go, and are renamed. */
#include <linux/pci.h>

#include "compat/compat.h"
#include "params.h"
#include "ports/device.h"
#include "publish/companion.h"
#include "publish/debugfs.h"

DEFINE_XARRAY(pmactr_devices);
DECLARE_RWSEM(pmactr_devices_lock);

static struct ib_client pmactr_client;

/*
 * Indexes of the devices that "exclude" matched. A move to another namespace
 * adds a device again, by then perhaps under a new name.
 */
static DEFINE_XARRAY(pmactr_excluded_devices);

/**
 * pmactr_port_of() - find a port from one of its sysfs files
 * @ibdev: a device that pmactr is a client of
 * @num: a valid port number
 *
 * Return: the port.
 */
struct pmactr_port *pmactr_port_of(struct ib_device *ibdev, u32 num)
{
	struct pmactr_dev *dev = ib_get_client_data(ibdev, &pmactr_client);

	return &dev->ports[num - dev->first_port];
}

/**
 * pmactr_dev_emit() - show a name that a rename may be changing
 * @dev: the device
 * @name: its name or its companion's
 * @buf: a sysfs buffer
 *
 * Return: the length.
 */
ssize_t pmactr_dev_emit(struct pmactr_dev *dev, const char *name, char *buf)
{
	ssize_t len;

	spin_lock(&dev->lock);
	len = sysfs_emit(buf, "%s\n", name);
	spin_unlock(&dev->lock);
	return len;
}

static void pmactr_event(struct ib_event_handler *handler, struct ib_event *event)
{
	struct pmactr_dev *dev = container_of(handler, struct pmactr_dev, events);

	switch (event->event) {
	case IB_EVENT_PORT_ACTIVE:
	case IB_EVENT_PORT_ERR:
	case IB_EVENT_LID_CHANGE:
	case IB_EVENT_PKEY_CHANGE:
	case IB_EVENT_SM_CHANGE:
	case IB_EVENT_CLIENT_REREGISTER:
		if (rdma_is_port_valid(dev->ibdev, event->element.port_num))
			pmactr_port_event(&dev->ports[event->element.port_num - dev->first_port]);
		break;
	default:
		break;
	}
}

static int pmactr_identify(struct pmactr_dev *dev)
{
	struct ib_device *ibdev = dev->ibdev;
	struct device *parent = ibdev->dev.parent;
	bool own_vf = parent && dev_is_pci(parent) && to_pci_dev(parent)->is_virtfn;

	if (parent && !pmactr_is_sub_device(ibdev))
		strscpy(dev->id, dev_name(parent), sizeof(dev->id));
	else if (ibdev->node_guid)
		snprintf(dev->id, sizeof(dev->id), "%016llx", be64_to_cpu(ibdev->node_guid));

	strscpy(dev->name, dev_name(&ibdev->dev), sizeof(dev->name));
	dev->is_vf = own_vf || ibdev->attrs.kernel_cap_flags & IBK_VIRTUAL_FUNCTION;
	dev->in_init_net = net_eq(read_pnet(&ibdev->coredev.rdma_net), &init_net);

	if (pmactr_excluded(dev->name) || (parent && pmactr_excluded(dev_name(parent))))
		return xa_err(xa_store(&pmactr_excluded_devices, ibdev->index, xa_mk_value(1),
				       GFP_KERNEL));

	dev->queried = !xa_load(&pmactr_excluded_devices, ibdev->index) &&
		       (!own_vf || pmactr_params.vfs);
	return 0;
}

static void pmactr_remove(struct ib_device *ibdev, void *data)
{
	struct pmactr_dev *dev = data;
	u32 i;

	down_write(&pmactr_devices_lock);
	xa_erase(&pmactr_devices, dev->index);
	up_write(&pmactr_devices_lock);

	pmactr_debugfs_remove(dev);
	ib_unregister_event_handler(&dev->events);
	for (i = 0; i < dev->nr_ports; i++)
		pmactr_port_stop(&dev->ports[i]);

	pmactr_companion_remove(dev);
}

static struct pmactr_dev *pmactr_dev_alloc(struct ib_device *ibdev)
{
	u32 i, nr_ports = rdma_end_port(ibdev) - rdma_start_port(ibdev) + 1;
	struct pmactr_dev *dev;

	dev = kvzalloc(struct_size(dev, ports, nr_ports), GFP_KERNEL);
	if (!dev)
		return NULL;

	spin_lock_init(&dev->lock);
	dev->ibdev = ibdev;
	dev->index = ibdev->index;
	dev->first_port = rdma_start_port(ibdev);
	dev->nr_ports = nr_ports;
	for (i = 0; i < nr_ports; i++)
		pmactr_port_init(&dev->ports[i], dev, dev->first_port + i);
	pmactr_companion_init(dev);
	INIT_IB_EVENT_HANDLER(&dev->events, ibdev, pmactr_event);
	return dev;
}

static int pmactr_start(struct pmactr_dev *dev)
{
	int err;
	u32 i;

	ib_set_client_data(dev->ibdev, &pmactr_client, dev);
	ib_register_event_handler(&dev->events);

	err = pmactr_identify(dev);
	for (i = 0; !err && dev->queried && i < dev->nr_ports; i++)
		err = pmactr_port_start(&dev->ports[i]);
	if (!err)
		err = xa_insert(&pmactr_devices, dev->index, dev, GFP_KERNEL);

	if (err)
		pmactr_remove(dev->ibdev, dev);
	else
		pmactr_debugfs_add(dev);
	return err;
}

static int pmactr_add(struct ib_device *ibdev)
{
	struct pmactr_dev *dev;
	int err;

	if (pmactr_is_companion(ibdev))
		return -EOPNOTSUPP;

	dev = pmactr_dev_alloc(ibdev);
	err = dev ? pmactr_start(dev) : -ENOMEM;
	if (err)
		ibdev_err(ibdev, "pmactr: cannot attach: %pe\n", ERR_PTR(err));
	return err;
}

static void pmactr_rename(struct ib_device *ibdev, void *data)
{
	struct pmactr_dev *dev = data;

	spin_lock(&dev->lock);
	strscpy(dev->name, dev_name(&ibdev->dev), sizeof(dev->name));
	spin_unlock(&dev->lock);
	pmactr_debugfs_rename(dev);
}

static struct ib_client pmactr_client = {
	.name = KBUILD_MODNAME,
	.add = pmactr_add,
	.remove = pmactr_remove,
	.rename = pmactr_rename,
	.no_kverbs_req = true,
};

int __init pmactr_device_module_init(void)
{
	int err = ib_register_client(&pmactr_client);

	if (err)
		xa_destroy(&pmactr_excluded_devices);
	return err;
}

void pmactr_device_module_exit(void)
{
	ib_unregister_client(&pmactr_client);
	xa_destroy(&pmactr_excluded_devices);
}
