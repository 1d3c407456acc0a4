// SPDX-License-Identifier: GPL-2.0
/*
 * The ib_client: adapters come, go and are renamed, and the parameters that choose
 * among their ports change.
 */
#include <linux/debugfs.h>

#include "client.h"
#include "params.h"
#include "ports/port.h"
#include "publish/publish.h"
#include "save/save.h"
#include "watches/watch.h"

/* A device, and all that publishes it. */
struct pmactr_attachment {
	struct list_head list;
	struct pmactr_dev *dev;
	struct ib_event_handler events;
	struct pmactr_companion *companion;
	struct pmactr_files *files;
	struct dentry *debugfs;
};

static struct ib_client pmactr_client;

/* Guards the next two, the parameters at the end of this file, and which ports are started. */
DEFINE_MUTEX(pmactr_client_lock);
static LIST_HEAD(pmactr_attachments);	/* sorted by bus address */
static bool pmactr_all_found;		/* the adapters that predate pmactr are attached */

static void pmactr_handle_event(struct ib_event_handler *handler, struct ib_event *event)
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
	if (!IS_ERR_OR_NULL(attachment->companion))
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

	INIT_IB_EVENT_HANDLER(&attachment->events, ibdev, pmactr_handle_event);

	attachment->dev = pmactr_dev_alloc(ibdev);
	if (!attachment->dev || pmactr_ports_alloc(attachment->dev))
		goto err;

	attachment->companion = pmactr_companion_alloc(attachment->dev);
	if (IS_ERR(attachment->companion))
		goto err;

	attachment->files = pmactr_sysfs_alloc(attachment->dev, attachment->companion);
	if (!attachment->files)
		goto err;

	return attachment;

err:
	pmactr_free(attachment);
	return NULL;
}

/* Stop the omitted ports, or every port if @all is set. Their pollers stop side by side. */
static void pmactr_stop_ports(struct pmactr_dev *dev, bool all)
{
	unsigned long deadline = pmactr_worker_deadline();
	struct pmactr_port *port, *end = dev->ports + dev->nr_ports;

	for (port = dev->ports; port < end; port++)
		if (port->started && (all || port->omitted))
			pmactr_worker_signal_all(&port->agent, PMACTR_SIGNAL_STOP);

	for (port = dev->ports; port < end; port++) {
		if (port->started && (all || port->omitted)) {
			pmactr_watch_park(port, deadline);
			pmactr_port_stop(port, deadline);
		}
	}
}

/* Once this returns, no netlink request acts on the old value. */
static void pmactr_set_omitted(struct pmactr_port *port, enum pmactr_omission omitted)
{
	down_write(&pmactr_devices_lock);
	port->omitted = omitted;
	up_write(&pmactr_devices_lock);
}

static int pmactr_start_port(struct pmactr_port *port)
{
	int err = pmactr_port_start(port);

	if (err) {
		pmactr_port_stop(port, jiffies);
		return err;
	}

	pmactr_watch_unpark(port);
	pmactr_set_omitted(port, PMACTR_IN_SCOPE);
	return 0;
}

/* Start and stop an adapter's ports as the parameters say. The other ports are not disturbed. */
static int pmactr_apply(struct pmactr_attachment *attachment)
{
	struct pmactr_dev *dev = attachment->dev;
	struct pmactr_port *port, *end = dev->ports + dev->nr_ports;
	int err = pmactr_scope_note_name(dev);
	bool polled = false;

	for (port = dev->ports; port < end; port++) {
		enum pmactr_omission omitted = pmactr_omission(dev, port->num);

		if (omitted && omitted != port->omitted)
			pmactr_set_omitted(port, omitted);
		else if (!omitted && !port->started)
			err = err ?: pmactr_start_port(port);
		polled |= !omitted && port->polled;
	}
	pmactr_stop_ports(dev, false);
	err = pmactr_sysfs_apply(attachment->files) ?: err;

	return pmactr_companion_allow(attachment->companion,
				      polled && pmactr_all_found && pmactr_params.companion) ?: err;
}

static int pmactr_apply_all(void)
{
	struct pmactr_attachment *attachment;
	int err = 0;

	list_for_each_entry(attachment, &pmactr_attachments, list)
		err = pmactr_apply(attachment) ?: err;
	return err;
}

static void pmactr_apply_groups(struct pmactr_dev *dev)
{
	u64 counters = pmactr_counters_of(pmactr_params.groups);
	u32 i;

	for (i = 0; i < dev->nr_ports; i++) {
		pmactr_choose(&dev->ports[i], counters, true);
		pmactr_choose(&dev->ports[i], ~counters, false);
	}
}

static void pmactr_enlist(struct pmactr_attachment *attachment)
{
	struct pmactr_attachment *next;

	list_for_each_entry(next, &pmactr_attachments, list) {
		if (strcmp(next->dev->id, attachment->dev->id) > 0) {
			list_add_tail(&attachment->list, &next->list);
			return;
		}
	}
	list_add_tail(&attachment->list, &pmactr_attachments);
}

static void pmactr_detach(struct pmactr_attachment *attachment, bool removed)
{
	u32 i;

	/* This waits for reads in progress. Those that come later fail with EIO. */
	debugfs_remove(attachment->debugfs);
	ib_unregister_event_handler(&attachment->events);

	/* No port may run once its adapter is off the lists, where a request would miss it. */
	mutex_lock(&pmactr_client_lock);
	pmactr_dev_unlist(attachment->dev);
	list_del(&attachment->list);
	for (i = 0; removed && i < attachment->dev->nr_ports; i++)
		pmactr_port_log_removal(&attachment->dev->ports[i]);
	pmactr_stop_ports(attachment->dev, true);
	mutex_unlock(&pmactr_client_lock);

	pmactr_free(attachment);
}

static void pmactr_remove(struct ib_device *ibdev, void *attachment)
{
	pmactr_detach(attachment, true);
}

static int pmactr_start(struct pmactr_attachment *attachment)
{
	struct pmactr_dev *dev = attachment->dev;
	int err;

	ib_register_event_handler(&attachment->events);

	mutex_lock(&pmactr_client_lock);
	pmactr_enlist(attachment);
	pmactr_apply_groups(dev);
	err = pmactr_apply(attachment) ?: pmactr_dev_list(dev);
	mutex_unlock(&pmactr_client_lock);
	if (err) {
		pmactr_detach(attachment, false);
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
	int err;

	pmactr_debugfs_rename(attachment->debugfs, attachment->dev);

	mutex_lock(&pmactr_client_lock);
	pmactr_dev_rename(attachment->dev);
	err = pmactr_apply(attachment);
	mutex_unlock(&pmactr_client_lock);
	if (err)
		ibdev_err(ibdev, "pmactr: cannot apply the new name: %pe\n", ERR_PTR(err));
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
	int err = ib_register_client(&pmactr_client);

	if (err)
		return err;

	/* Only now can the companions be numbered in order. */
	mutex_lock(&pmactr_client_lock);
	pmactr_all_found = true;
	err = pmactr_apply_all();
	mutex_unlock(&pmactr_client_lock);

	if (err)
		ib_unregister_client(&pmactr_client);
	return err;
}

void pmactr_client_module_exit(void)
{
	ib_unregister_client(&pmactr_client);
}

/* Stop all ports, or start them again. After -ENOMEM, another call completes the change. */
int pmactr_client_suspend(bool suspended)
{
	int err = suspended ? pmactr_set_mark() : 0;

	lockdep_assert_held(&pmactr_client_lock);
	if (err)
		return err;
	if (!suspended)
		pmactr_remove_mark();

	WRITE_ONCE(pmactr_params.suspended, suspended);
	return pmactr_apply_all();
}

/*
 * Set a boolean parameter or "exclude", which is the one without kp->arg. After -ENOMEM, writing
 * the same value again completes the change.
 */
static int pmactr_set_and_apply(const char *text, const struct kernel_param *kp)
{
	int err;

	mutex_lock(&pmactr_client_lock);
	err = kp->arg ? param_set_bool(text, kp) : pmactr_set_exclude(text, kp);
	err = err ?: pmactr_apply_all();
	mutex_unlock(&pmactr_client_lock);
	return err;
}

/* Return the groups that a comma-separated list names, or -EINVAL. */
static int pmactr_parse_groups(const char *text)
{
	char copy[32], *rest, *name;
	int group, groups = 0;

	if (strscpy(copy, text, sizeof(copy)) < 0)
		return -EINVAL;

	rest = strim(copy);
	if (!*rest || !strcmp(rest, "none"))
		return 0;

	while ((name = strsep(&rest, ","))) {
		for (group = PMACTR_DETAILS; strcmp(name, pmactr_groups[group].name); group++)
			if (group == PMACTR_ALL_GROUPS - 1)
				return -EINVAL;
		groups |= BIT(group);
	}
	return groups;
}

static int pmactr_get_groups(char *buf, const struct kernel_param *kp)
{
	unsigned int group;
	int len = 0;

	for_each_set_bit(group, &pmactr_params.groups, PMACTR_ALL_GROUPS)
		len += sysfs_emit_at(buf, len, "%s%s", len ? "," : "", pmactr_groups[group].name);
	return len + sysfs_emit_at(buf, len, "\n");
}

/* Writing this parameter overrides what "rdma statistic set" has chosen. */
static int pmactr_set_groups(const char *text, const struct kernel_param *kp)
{
	struct pmactr_attachment *attachment;
	int groups = pmactr_parse_groups(text);

	if (groups < 0)
		return groups;

	mutex_lock(&pmactr_client_lock);
	pmactr_params.groups = groups;
	list_for_each_entry(attachment, &pmactr_attachments, list)
		pmactr_apply_groups(attachment->dev);
	mutex_unlock(&pmactr_client_lock);
	return 0;
}

static const struct kernel_param_ops pmactr_groups_ops = {
	.set = pmactr_set_groups,
	.get = pmactr_get_groups,
};

static const struct kernel_param_ops pmactr_exclude_ops = {
	.set = pmactr_set_and_apply,
	.get = pmactr_get_exclude,
};

static const struct kernel_param_ops pmactr_choice_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = pmactr_set_and_apply,
	.get = param_get_bool,
};

module_param_cb(companion, &pmactr_choice_ops, &pmactr_params.companion, 0644);
MODULE_PARM_DESC(companion, "Register a pmactrK device for \"rdma statistic\" (default on)");
module_param_cb(totals_in_counters, &pmactr_choice_ops, &pmactr_params.totals_in_counters, 0644);
MODULE_PARM_DESC(totals_in_counters, "Show the totals of errors in counters/ (default off)");
module_param_cb(exclude, &pmactr_exclude_ops, NULL, 0644);
MODULE_PARM_DESC(exclude, "Comma-separated GLOB[/PORT]: bus addresses or names never to query");
module_param_cb(vfs, &pmactr_choice_ops, &pmactr_params.vfs, 0644);
MODULE_PARM_DESC(vfs, "Also count virtual functions on the host that owns them (default off)");
module_param_cb(sub_devices, &pmactr_choice_ops, &pmactr_params.sub_devices, 0644);
MODULE_PARM_DESC(sub_devices, "Also count the planes of multi-plane adapters (default off)");
module_param_cb(groups, &pmactr_groups_ops, NULL, 0644);
MODULE_PARM_DESC(groups, "Optional counters of local ports: details, fec, or both (default none)");
