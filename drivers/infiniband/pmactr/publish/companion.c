// SPDX-License-Identifier: GPL-2.0
/*
 * The counters-only ib_device beside each adapter, for "rdma statistic show". It is not needed
 * where ib_core takes statistics from a client. It has a class of its own, but other network
 * namespaces get a copy in ib_core's class, so it must still look like an adapter to nobody.
 * Documentation/infiniband/pmactr/internals.rst says what each property is for.
 *
 * Companions are registered and unregistered on one ordered workqueue, with no
 * lock held, and no ib_client callback ever waits for that queue. So none of
 * ib_core's locks nest, and a name that is given up for a moment stays free.
 */
#include "publish/hw_stats.h"
#include "publish/publish.h"

#ifndef PMACTR_HAVE_IB_PORT_STATS_H

#define NAME_PATTERN	"pmactr%d"

/* This is one registration of a companion, which gets a new one when its counters change. */
struct pmactr_stats_device {
	struct ib_device ibdev;
	struct pmactr_companion *companion;
	struct pmactr_hw_stats *ports;
};

/* A companion outlives its adapter until its work item has run, so it holds a reference. */
struct pmactr_companion {
	struct pmactr_dev *dev;

	spinlock_t lock;		/* guards the next four */
	bool allowed;
	bool removed;
	int number;			/* the K of pmactrK, or -1 until it is first allowed */
	char name[IB_DEVICE_NAME_MAX];

	struct delayed_work work;	/* owns the next three */
	struct pmactr_stats_device *device;
	unsigned int backoff;		/* jiffies */
	bool name_taken;		/* another device has its name, so let ib_core choose */
};

static struct workqueue_struct *pmactr_companion_wq;
static DEFINE_IDA(pmactr_numbers);
static struct class pmactr_class = { .name = KBUILD_MODNAME };
static typeof_member(struct device, class) pmactr_core_class;

static struct pmactr_stats_device *to_device(struct ib_device *ibdev)
{
	return container_of(ibdev, struct pmactr_stats_device, ibdev);
}

static struct rdma_hw_stats *pmactr_alloc_stats(struct ib_device *ibdev, compat_port_num num)
{
	return num ? pmactr_hw_stats_alloc(&to_device(ibdev)->ports[num - 1]) : NULL;
}

static int pmactr_get_hw_stats(struct ib_device *ibdev, struct rdma_hw_stats *stats,
			       compat_port_num num, int index)
{
	int count = pmactr_hw_stats_get(&to_device(ibdev)->ports[num - 1], stats);

	/* ib_core passes this index when it sets the port up, and then insists on all values. */
	return index == stats->num_counters ? index : count;
}

static int pmactr_modify_hw_stat(struct ib_device *ibdev, u32 num, unsigned int index, bool enable)
{
	struct pmactr_hw_stats *list = &to_device(ibdev)->ports[num - 1];

	if (index >= list->count)
		return -EOPNOTSUPP;

	pmactr_hw_stats_modify(list, index, enable);
	return 0;
}

static int pmactr_query_device(struct ib_device *ibdev, struct ib_device_attr *attr,
			       struct ib_udata *udata)
{
	return 0;
}

static int pmactr_query_port(struct ib_device *ibdev, compat_port_num num,
			     struct ib_port_attr *attr)
{
	attr->state = IB_PORT_NOP;
	attr->active_width = IB_WIDTH_1X;
	attr->active_speed = IB_SPEED_SDR;
	return 0;
}

static int pmactr_get_port_immutable(struct ib_device *ibdev, compat_port_num num,
				     struct ib_port_immutable *immutable)
{
	return 0;
}

static enum rdma_link_layer pmactr_get_link_layer(struct ib_device *ibdev, compat_port_num num)
{
	return IB_LINK_LAYER_UNSPECIFIED;
}

static ssize_t ibdev_show(struct device *device, struct device_attribute *attr, char *buf)
{
	struct pmactr_dev *dev = to_device(rdma_device_to_ibdev(device))->companion->dev;
	char name[IB_DEVICE_NAME_MAX];

	return sysfs_emit(buf, "%s\n", pmactr_dev_name(dev, name));
}
static DEVICE_ATTR_RO(ibdev);

static ssize_t board_id_show(struct device *device, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "%s\n", KBUILD_MODNAME);
}
static DEVICE_ATTR_RO(board_id);
static struct device_attribute dev_attr_hca_type = __ATTR(hca_type, 0444, board_id_show, NULL);

static struct attribute *pmactr_device_attrs[] = {
	&dev_attr_ibdev.attr,
	&dev_attr_board_id.attr,
	&dev_attr_hca_type.attr,
	NULL
};

static const struct attribute_group pmactr_device_group = {
	.attrs = pmactr_device_attrs,
};

static const struct ib_device_ops pmactr_companion_ops = {
	.owner = THIS_MODULE,
	.driver_id = RDMA_DRIVER_UNKNOWN,

	.alloc_hw_port_stats = pmactr_alloc_stats,
	.get_hw_stats = pmactr_get_hw_stats,
	.get_link_layer = pmactr_get_link_layer,
	.get_port_immutable = pmactr_get_port_immutable,
	.query_device = pmactr_query_device,
	.query_port = pmactr_query_port,
};

bool pmactr_is_companion(const struct ib_device *ibdev)
{
	return ibdev->ops.get_hw_stats == pmactr_get_hw_stats;
}

static void pmactr_set_name(struct pmactr_companion *companion, const char *name)
{
	spin_lock(&companion->lock);
	strscpy(companion->name, name, sizeof(companion->name));
	spin_unlock(&companion->lock);
}

/* Copy the name into IB_DEVICE_NAME_MAX bytes. It is empty if there is no registration. */
void pmactr_companion_name(struct pmactr_companion *companion, char *name)
{
	spin_lock(&companion->lock);
	memcpy(name, companion->name, sizeof(companion->name));
	spin_unlock(&companion->lock);
}

/* A companion ends at the last counted port, so that "rdma link" lists no more than it must. */
static u32 pmactr_ports_needed(struct pmactr_dev *dev)
{
	u32 nr_ports = dev->nr_ports;

	while (nr_ports && !pmactr_port_counted(&dev->ports[nr_ports - 1]))
		nr_ports--;
	return nr_ports;
}

/* Return true once some port is known to be worth a companion. */
static bool pmactr_survey(struct pmactr_dev *dev, struct pmactr_hw_stats *ports, u32 nr_ports)
{
	bool wanted = false;
	u32 i;

	for (i = 0; i < nr_ports; i++) {
		/* The state comes first, as the counters are published before it changes. */
		bool probed = pmactr_port_lock_row(&dev->ports[i])->state != PMACTR_STATE_PROBING;

		pmactr_port_unlock_row(&dev->ports[i]);
		if (!pmactr_port_counted(&dev->ports[i]))
			continue;

		pmactr_hw_stats_init(&ports[i], &dev->ports[i]);
		wanted |= probed;
	}
	return wanted;
}

/* ib_core's class frees a device, and the last reference can outlive this module. */
static void pmactr_dealloc(struct pmactr_stats_device *device)
{
	device->ibdev.dev.class = pmactr_core_class;
	ib_dealloc_device(&device->ibdev);
}

static void pmactr_unregister(struct pmactr_companion *companion)
{
	struct pmactr_stats_device *device = companion->device;

	if (!device)
		return;

	ib_unregister_device(&device->ibdev);
	kvfree(device->ports);
	pmactr_dealloc(device);
	companion->device = NULL;
}

static int pmactr_register(struct pmactr_companion *companion, struct pmactr_hw_stats *ports,
			   u32 nr_ports)
{
	struct pmactr_stats_device *device;
	char name[IB_DEVICE_NAME_MAX];
	int err;

	/* Keep the name it had, unless ib_core would take that for a format. */
	pmactr_companion_name(companion, name);
	if (companion->name_taken)
		strscpy(name, NAME_PATTERN, sizeof(name));
	else if (!name[0] || strchr(name, '%'))
		snprintf(name, sizeof(name), NAME_PATTERN, companion->number);

	device = ib_alloc_device(pmactr_stats_device, ibdev);
	if (!device)
		return -ENOMEM;

	device->companion = companion;
	device->ports = ports;
	device->ibdev.dev.class = &pmactr_class;
	device->ibdev.node_type = RDMA_NODE_UNSPECIFIED;
	device->ibdev.phys_port_cnt = nr_ports;
	ib_set_device_ops(&device->ibdev, &pmactr_companion_ops);
	pmactr_set_device_group(&device->ibdev, &pmactr_device_group);
	pmactr_set_modify_stat(&device->ibdev, pmactr_modify_hw_stat);

	err = ib_register_device(&device->ibdev, name, NULL);
	companion->name_taken = err == -ENFILE;
	if (err)
		pmactr_dealloc(device);
	else
		companion->device = device;
	return err;
}

static bool pmactr_serves(const struct pmactr_stats_device *old,
			  const struct pmactr_hw_stats *ports, u32 nr_ports)
{
	u32 i;

	if (!old || old->ibdev.phys_port_cnt != nr_ports)
		return false;

	for (i = 0; i < nr_ports; i++)
		if (!pmactr_hw_stats_serve(&old->ports[i], &ports[i]))
			return false;
	return true;
}

/* The counter set of an ib_device is fixed, so a change means a new device. */
static int pmactr_renew(struct pmactr_companion *companion, bool allowed)
{
	u32 nr_ports = allowed ? pmactr_ports_needed(companion->dev) : 0;
	struct pmactr_stats_device *old = companion->device;
	struct pmactr_hw_stats *ports;
	int err = 0;

	if (!nr_ports) {
		pmactr_unregister(companion);
		pmactr_set_name(companion, "");
		return 0;
	}

	ports = kvcalloc(nr_ports, sizeof(*ports), GFP_KERNEL);
	if (!ports)
		return -ENOMEM;

	if (pmactr_survey(companion->dev, ports, nr_ports) &&
	    !pmactr_serves(old, ports, nr_ports)) {
		pmactr_unregister(companion);
		err = pmactr_register(companion, ports, nr_ports);
		if (!err)
			return 0;
		pmactr_set_name(companion, "");
	}
	kvfree(ports);
	return err;
}

static void pmactr_companion_work(struct work_struct *work)
{
	struct pmactr_companion *companion = container_of(work, struct pmactr_companion, work.work);
	bool allowed, removed;

	spin_lock(&companion->lock);
	allowed = companion->allowed;
	removed = companion->removed;
	spin_unlock(&companion->lock);

	if (removed) {
		/* This run may be an earlier one, with that of the removal still queued. */
		cancel_delayed_work(&companion->work);
		pmactr_unregister(companion);
		pmactr_dev_put(companion->dev);
		kfree(companion);
	} else if (pmactr_renew(companion, allowed)) {
		companion->backoff = clamp(2 * companion->backoff, HZ / 10U, 60U * HZ);
		queue_delayed_work(pmactr_companion_wq, &companion->work, companion->backoff);
	} else {
		companion->backoff = 0;
	}
}

/* Return a companion that is not registered yet, or ERR_PTR(-ENOMEM). */
struct pmactr_companion *pmactr_companion_alloc(struct pmactr_dev *dev)
{
	struct pmactr_companion *companion = kzalloc_obj(*companion, GFP_KERNEL);

	if (!companion)
		return ERR_PTR(-ENOMEM);

	companion->dev = pmactr_dev_get(dev);
	companion->number = -1;
	spin_lock_init(&companion->lock);
	INIT_DELAYED_WORK(&companion->work, pmactr_companion_work);
	return companion;
}

/* Queue the work that brings a companion, which is not removed, in line with the ports. */
void pmactr_companion_update(struct pmactr_companion *companion)
{
	mod_delayed_work(pmactr_companion_wq, &companion->work, 0);
}

/**
 * pmactr_companion_allow() - say whether the adapter may have a companion
 * @companion: one that has not been removed, and for which no other call is under way
 * @allowed: whether it may; the first time that it may, it gets the lowest free number
 *
 * Return: 0 or -ENOMEM.
 */
int pmactr_companion_allow(struct pmactr_companion *companion, bool allowed)
{
	int number = companion->number;

	/* ib_core gives no hw_counters to port 0, the only port of a switch. */
	allowed = allowed && companion->dev->in_init_net && companion->dev->first_port;
	if (allowed && number < 0) {
		number = ida_alloc(&pmactr_numbers, GFP_KERNEL);
		if (number < 0)
			return number;
	}

	spin_lock(&companion->lock);
	companion->number = number;
	companion->allowed = allowed;
	spin_unlock(&companion->lock);

	pmactr_companion_update(companion);
	return 0;
}

/* Queue the work that unregisters and frees a companion. The ports must have stopped. */
void pmactr_companion_remove(struct pmactr_companion *companion)
{
	int number = companion->number;

	spin_lock(&companion->lock);
	companion->removed = true;
	mod_delayed_work(pmactr_companion_wq, &companion->work, 0);
	spin_unlock(&companion->lock);

	/* Whoever gets the number next is registered later on the same queue. */
	if (number >= 0)
		ida_free(&pmactr_numbers, number);
}

static void pmactr_follow_name(struct ib_device *ibdev, void *data)
{
	pmactr_set_name(to_device(ibdev)->companion, dev_name(&ibdev->dev));
}

static int pmactr_claim(struct ib_device *ibdev)
{
	if (!pmactr_is_companion(ibdev))
		return -EOPNOTSUPP;

	pmactr_follow_name(ibdev, NULL);
	return 0;
}

/*
 * libibverbs asks each device for its "uverbs" character device, and ib_core
 * runs modprobe whenever no client of that name has the device. This one
 * answers "not supported" for companions.
 */
static struct ib_client pmactr_uverbs_client = {
	.name = "uverbs",
	.add = pmactr_claim,
	.rename = pmactr_follow_name,
	.no_kverbs_req = true,
};

/* Take the rules for namespaces from ib_core's class, which only a device leads to. */
static int __init pmactr_class_register(void)
{
	struct pmactr_stats_device *device = ib_alloc_device(pmactr_stats_device, ibdev);

	if (!device)
		return -ENOMEM;

	pmactr_core_class = device->ibdev.dev.class;
	ib_dealloc_device(&device->ibdev);

	pmactr_class.ns_type = pmactr_core_class->ns_type;
	pmactr_class.namespace = pmactr_core_class->namespace;
	return class_register(&pmactr_class);
}

int __init pmactr_companion_module_init(void)
{
	int err;

	pmactr_companion_wq = alloc_ordered_workqueue("pmactr_companion", 0);
	if (!pmactr_companion_wq)
		return -ENOMEM;

	err = pmactr_class_register();
	if (err)
		goto err_queue;

	err = ib_register_client(&pmactr_uverbs_client);
	if (!err)
		return 0;

	class_unregister(&pmactr_class);
err_queue:
	destroy_workqueue(pmactr_companion_wq);
	return err;
}

void pmactr_companion_module_exit(void)
{
	destroy_workqueue(pmactr_companion_wq);
	ib_unregister_client(&pmactr_uverbs_client);
	class_unregister(&pmactr_class);
}

#endif
