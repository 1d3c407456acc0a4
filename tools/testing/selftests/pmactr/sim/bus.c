// SPDX-License-Identifier: GPL-2.0
/* Where an adapter sits, and binding a driver to it. The hardware outlives that, as in a reload. */
#include <linux/pci.h>

#include "sim.h"

/* A bus address, which several adapters may share. Only commands touch these. */
struct sim_function {
	struct pci_dev pdev;
	struct list_head list;
	unsigned int users;
};

static LIST_HEAD(sim_functions);

static void sim_release_parent(struct device *dev)
{
	kfree(container_of(to_pci_dev(dev), struct sim_function, pdev));
}

/* A device with a bus address. A VF only claims to be on the PCI bus, which never sees it. */
int sim_add_parent(struct sim_node *node, const char *address, bool own_vf)
{
	struct sim_function *function;
	struct pci_dev *parent;
	int err;

	list_for_each_entry(function, &sim_functions, list) {
		if (!strcmp(dev_name(&function->pdev.dev), address)) {
			function->users++;
			node->parent = &function->pdev;
			return 0;
		}
	}

	function = kzalloc_obj(*function, GFP_KERNEL);
	if (!function)
		return -ENOMEM;

	parent = &function->pdev;
	device_initialize(&parent->dev);
	parent->dev.release = sim_release_parent;
	parent->dev.dma_mask = &parent->dma_mask;
	parent->dev.dma_parms = &parent->dma_parms;
	parent->dma_mask = DMA_BIT_MASK(64);
	err = dev_set_name(&parent->dev, "%s", address) ?: device_add(&parent->dev);
	if (err) {
		put_device(&parent->dev);
		return err;
	}

	/* User space tells a VF by this link. */
	err = own_vf ? sysfs_create_link(&parent->dev.kobj, &parent->dev.kobj, "physfn") : 0;
	if (err) {
		device_unregister(&parent->dev);
		return err;
	}

	parent->is_virtfn = own_vf;
	parent->dev.bus = own_vf ? &pci_bus_type : NULL;
	function->users = 1;
	list_add(&function->list, &sim_functions);
	node->parent = parent;
	return 0;
}

void sim_remove_parent(struct sim_node *node)
{
	struct sim_function *function = container_of(node->parent, struct sim_function, pdev);

	if (!node->parent || --function->users)
		return;

	list_del(&function->list);
	node->parent->dev.bus = NULL;
	device_unregister(&node->parent->dev);
}

static const struct sim_driver *sim_driver_of(const struct sim_node *node)
{
	return node->kind->ops ?: &sim_own_driver;
}

int sim_bind(struct sim_node *node)
{
	return node->ibdev || node->kind->is_switch ? -EBUSY : sim_driver_of(node)->bind(node);
}

void sim_unbind(struct sim_node *node)
{
	if (!node->ibdev)
		return;

	sim_destroy_objects(node);
	sim_driver_of(node)->unbind(node);
	node->ibdev = NULL;
}

void sim_port_event(struct sim_port *port, enum ib_event_type type)
{
	if (port->node->ibdev)
		sim_driver_of(port->node)->event(port, type);
}

int sim_knobs_changed(struct sim_port *port)
{
	const struct sim_driver *driver = sim_driver_of(port->node);

	return port->node->ibdev && driver->knobs_changed ? driver->knobs_changed(port) : 0;
}
