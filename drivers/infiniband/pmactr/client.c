// SPDX-License-Identifier: GPL-2.0
/* The ib_client: adapters come, go, and are renamed. Only this file knows every layer. */
#include "client.h"
#include "compat/compat.h"
#include "ports/watchlist.h"
#include "publish/companion.h"
#include "publish/debugfs.h"
#include "publish/sysfs.h"

/* A device, and all that publishes it. */
struct pmactr_attachment {
	struct pmactr_dev *dev;
	struct pmactr_dev_hooks hooks;
	struct ib_event_handler events;
	struct pmactr_companion *companion;
	struct pmactr_files *files;
	struct dentry *debugfs;
};

static struct ib_client pmactr_client;

static struct pmactr_attachment *to_attachment(struct pmactr_dev_hooks *hooks)
{
	return container_of(hooks, struct pmactr_attachment, hooks);
}

static int pmactr_counters_hook(struct pmactr_dev_hooks *hooks, u32 num, bool counted,
				unsigned long counters)
{
	return pmactr_sysfs_sync(to_attachment(hooks)->files, num, counted, counters);
}

static void pmactr_changed_hook(struct pmactr_dev_hooks *hooks)
{
	pmactr_companion_update(to_attachment(hooks)->companion);
}

static void pmactr_event(struct ib_event_handler *handler, struct ib_event *event)
{
	struct pmactr_dev *dev = container_of(handler, struct pmactr_attachment, events)->dev;

	switch (event->event) {
	case IB_EVENT_PORT_ACTIVE:
	case IB_EVENT_PORT_ERR:
	case IB_EVENT_LID_CHANGE:
	case IB_EVENT_PKEY_CHANGE:
	case IB_EVENT_SM_CHANGE:
	case IB_EVENT_CLIENT_REREGISTER:
		if (rdma_is_port_valid(dev->ibdev, event->element.port_num))
			pmactr_port_event(pmactr_port(dev, event->element.port_num));
		break;
	default:
		break;
	}
}

static void pmactr_free(struct pmactr_attachment *attachment)
{
	if (attachment->files)
		pmactr_sysfs_free(attachment->files);
	if (attachment->companion)
		pmactr_companion_remove(attachment->companion);
	if (attachment->dev)
		pmactr_dev_put(attachment->dev);
	kfree(attachment);
}

static struct pmactr_attachment *pmactr_alloc(struct ib_device *ibdev)
{
	struct pmactr_attachment *attachment = kzalloc_obj(*attachment, GFP_KERNEL);

	if (!attachment)
		return NULL;

	attachment->hooks.counters = pmactr_counters_hook;
	attachment->hooks.changed = pmactr_changed_hook;
	INIT_IB_EVENT_HANDLER(&attachment->events, ibdev, pmactr_event);

	attachment->dev = pmactr_dev_alloc(ibdev, &attachment->hooks);
	if (!attachment->dev || pmactr_ports_alloc(attachment->dev))
		goto err;

	attachment->companion = pmactr_companion_alloc(attachment->dev);
	if (!attachment->companion)
		goto err;

	attachment->files = pmactr_sysfs_alloc(attachment->dev, attachment->companion);
	if (!attachment->files)
		goto err;

	return attachment;

err:
	pmactr_free(attachment);
	return NULL;
}

static void pmactr_remove(struct ib_device *ibdev, void *data)
{
	struct pmactr_attachment *attachment = data;
	struct pmactr_dev *dev = attachment->dev;
	unsigned long deadline;
	u32 i;

	pmactr_dev_unlist(dev);
	pmactr_debugfs_remove(attachment->debugfs);
	ib_unregister_event_handler(&attachment->events);

	/* The pollers of all ports stop side by side. */
	deadline = pmactr_worker_deadline();
	for (i = 0; i < dev->nr_ports; i++)
		pmactr_worker_signal_all(&dev->ports[i].agent, PMACTR_SIGNAL_STOP);
	for (i = 0; i < dev->nr_ports; i++) {
		pmactr_watch_flush(&dev->ports[i], deadline);
		pmactr_port_stop(&dev->ports[i], deadline);
	}
	pmactr_free(attachment);
}

static int pmactr_start(struct pmactr_attachment *attachment)
{
	struct pmactr_dev *dev = attachment->dev;
	int err = 0;
	u32 i;

	ib_register_event_handler(&attachment->events);
	for (i = 0; !err && dev->queried && i < dev->nr_ports; i++)
		err = pmactr_port_start(&dev->ports[i]);

	err = err ?: pmactr_dev_list(dev);
	if (err) {
		pmactr_remove(dev->ibdev, attachment);
		return err;
	}

	attachment->debugfs = pmactr_debugfs_add(dev);
	ib_set_client_data(dev->ibdev, &pmactr_client, attachment);
	return 0;
}

static int pmactr_add(struct ib_device *ibdev)
{
	struct pmactr_attachment *attachment;
	int err;

	if (pmactr_is_companion(ibdev))
		return -EOPNOTSUPP;

	attachment = pmactr_alloc(ibdev);
	err = attachment ? pmactr_start(attachment) : -ENOMEM;
	if (err)
		ibdev_err(ibdev, "pmactr: cannot attach: %pe\n", ERR_PTR(err));
	return err;
}

static void pmactr_rename(struct ib_device *ibdev, void *data)
{
	struct pmactr_attachment *attachment = data;

	pmactr_dev_rename(attachment->dev);
	pmactr_debugfs_rename(attachment->debugfs, attachment->dev);
}

static struct ib_client pmactr_client = {
	.name = KBUILD_MODNAME,
	.add = pmactr_add,
	.remove = pmactr_remove,
	.rename = pmactr_rename,
	.no_kverbs_req = true,
};

int __init pmactr_client_module_init(void)
{
	return ib_register_client(&pmactr_client);
}

void pmactr_client_module_exit(void)
{
	ib_unregister_client(&pmactr_client);
}
