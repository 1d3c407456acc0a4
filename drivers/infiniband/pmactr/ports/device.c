// SPDX-License-Identifier: GPL-2.0
/* The table of RDMA devices, with the name and the lasting ID of each. */
#include <linux/pci.h>

#include "compat/compat.h"
#include "ports/device.h"

DEFINE_XARRAY(pmactr_devices);
DECLARE_RWSEM(pmactr_devices_lock);

/* The parent of a subfunction is on the auxiliary bus. */
static bool pmactr_is_made_at_will(struct ib_device *ibdev)
{
	return ibdev->ops.driver_id == RDMA_DRIVER_RXE || ibdev->ops.driver_id == RDMA_DRIVER_SIW ||
	       pmactr_is_sub_device(ibdev) ||
	       (ibdev->dev.parent->bus && !strcmp(ibdev->dev.parent->bus->name, "auxiliary"));
}

static void pmactr_identify(struct pmactr_dev *dev)
{
	struct ib_device *ibdev = dev->ibdev;
	struct device *parent = ibdev->dev.parent;

	if (parent && !pmactr_is_sub_device(ibdev))
		strscpy(dev->id, dev_name(parent), sizeof(dev->id));
	else if (ibdev->node_guid)
		snprintf(dev->id, sizeof(dev->id), "%016llx", be64_to_cpu(ibdev->node_guid));

	pmactr_dev_rename(dev);
	dev->guid = pmactr_is_sub_device(ibdev) ? 0 : be64_to_cpu(ibdev->node_guid);
	dev->is_own_vf = parent && dev_is_pci(parent) && to_pci_dev(parent)->is_virtfn;
	dev->is_vf = dev->is_own_vf || pmactr_is_virtual_function(ibdev);
	dev->is_fixed = parent && !dev->is_own_vf && !pmactr_is_made_at_will(ibdev);
	dev->in_init_net = net_eq(read_pnet(&ibdev->coredev.rdma_net), &init_net);
}

/* Allocate a device without its ports. Return the first reference to it, or NULL. */
struct pmactr_dev *pmactr_dev_alloc(struct ib_device *ibdev)
{
	struct pmactr_dev *dev = kzalloc_obj(*dev, GFP_KERNEL);

	if (!dev)
		return NULL;

	kref_init(&dev->ref);
	spin_lock_init(&dev->lock);
	dev->ibdev = ibdev;
	dev->index = ibdev->index;
	dev->first_port = rdma_start_port(ibdev);
	dev->nr_ports = rdma_end_port(ibdev) - dev->first_port + 1;
	pmactr_identify(dev);
	return dev;
}

static void pmactr_dev_release(struct kref *ref)
{
	struct pmactr_dev *dev = container_of(ref, struct pmactr_dev, ref);

	kvfree(dev->ports);
	kfree(dev);
}

void pmactr_dev_put(struct pmactr_dev *dev)
{
	kref_put(&dev->ref, pmactr_dev_release);
}

int pmactr_dev_list(struct pmactr_dev *dev)
{
	return xa_insert(&pmactr_devices, dev->index, dev, GFP_KERNEL);
}

/* Take a device out of the table, and wait for all who have found it there. */
void pmactr_dev_unlist(struct pmactr_dev *dev)
{
	down_write(&pmactr_devices_lock);
	xa_erase(&pmactr_devices, dev->index);
	up_write(&pmactr_devices_lock);
}

/* Take the name that ib_core now has for it. */
void pmactr_dev_rename(struct pmactr_dev *dev)
{
	spin_lock(&dev->lock);
	strscpy(dev->name, dev_name(&dev->ibdev->dev), sizeof(dev->name));
	spin_unlock(&dev->lock);
}

/*
 * Copy the device's name, which a rename may be changing, into @name and return that. @name has
 * IB_DEVICE_NAME_MAX bytes.
 */
const char *pmactr_dev_name(struct pmactr_dev *dev, char *name)
{
	spin_lock(&dev->lock);
	memcpy(name, dev->name, sizeof(dev->name));
	spin_unlock(&dev->lock);
	return name;
}
