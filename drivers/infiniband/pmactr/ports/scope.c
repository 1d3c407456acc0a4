// SPDX-License-Identifier: GPL-2.0
/*
 * Which local ports pmactr may query. The caller serializes all calls here
 * with each other, and with changes of the parameters.
 */
#include "compat/compat.h"
#include "params.h"
#include "pma/quirks.h"
#include "ports/device.h"

/*
 * This holds, by ib_device index, the name under which "exclude" matched a device. That name
 * goes on matching after a rename, and after a move to another namespace, which removes the
 * device and adds it again.
 */
static DEFINE_XARRAY(pmactr_matched_names);

static bool pmactr_matches_a_port(struct pmactr_dev *dev, const char *name)
{
	u32 i;

	for (i = 0; i < dev->nr_ports; i++)
		if (pmactr_excluded(name, dev->first_port + i))
			return true;
	return false;
}

/**
 * pmactr_scope_note_name() - remember a name that "exclude" matches, or forget it
 * @dev: a device that is new or renamed, or any device after "exclude" has changed
 *
 * Return: 0 or -ENOMEM.
 */
int pmactr_scope_note_name(struct pmactr_dev *dev)
{
	char *matched = xa_load(&pmactr_matched_names, dev->index);
	char name[IB_DEVICE_NAME_MAX];

	if (matched && pmactr_matches_a_port(dev, matched))
		return 0;

	kfree(xa_erase(&pmactr_matched_names, dev->index));
	if (!pmactr_matches_a_port(dev, pmactr_dev_name(dev, name)))
		return 0;

	matched = kstrdup(name, GFP_KERNEL);
	if (matched && !xa_insert(&pmactr_matched_names, dev->index, matched, GFP_KERNEL))
		return 0;

	kfree(matched);
	return -ENOMEM;
}

static bool pmactr_is_excluded(struct pmactr_dev *dev, u32 num)
{
	const char *matched = xa_load(&pmactr_matched_names, dev->index);
	struct device *parent = dev->ibdev->dev.parent;
	char name[IB_DEVICE_NAME_MAX];

	return pmactr_excluded(pmactr_dev_name(dev, name), num) ||
	       (matched && pmactr_excluded(matched, num)) ||
	       (parent && pmactr_excluded(dev_name(parent), num));
}

/* In switchdev mode, each port after the first represents the port of another function. */
static bool pmactr_is_representor(struct ib_device *ibdev, u32 num)
{
	return num > 1 && pmactr_quirk(ibdev->ops.driver_id, 0)->repeats_port_1 &&
	       ibdev->port_data[num].immutable.core_cap_flags == RDMA_CORE_PORT_RAW_PACKET;
}

/* Return the first reason to leave a port alone, or PMACTR_IN_SCOPE if there is none. */
enum pmactr_omission pmactr_omission(struct pmactr_dev *dev, u32 num)
{
	if (pmactr_is_representor(dev->ibdev, num))
		return PMACTR_OMIT_REPRESENTOR;
	if (pmactr_is_excluded(dev, num))
		return PMACTR_OMIT_EXCLUDED;
	if (dev->is_own_vf && !pmactr_params.vfs)
		return PMACTR_OMIT_VF;
	if (pmactr_is_sub_device(dev->ibdev) && !pmactr_params.sub_devices)
		return PMACTR_OMIT_SUB_DEVICE;
	return pmactr_is_suspended() ? PMACTR_OMIT_SUSPENDED : PMACTR_IN_SCOPE;
}

void pmactr_scope_module_exit(void)
{
	unsigned long index;
	char *name;

	xa_for_each(&pmactr_matched_names, index, name)
		kfree(name);
	xa_destroy(&pmactr_matched_names);
}
