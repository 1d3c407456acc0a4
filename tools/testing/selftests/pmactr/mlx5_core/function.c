// SPDX-License-Identifier: GPL-2.0
/* The kinds of adapter, their functions and capabilities, and their events. */
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/pci.h>

#include "model.h"

#define SET_CAP(field, value) \
	MLX5_SET(cmd_hca_cap, core->caps.hca[MLX5_CAP_GENERAL]->cur, field, value)

static struct device *model_second_parent;

static const struct model_kind *kind_of(const struct sim_node *node)
{
	return container_of(node->kind, struct model_kind, sim);
}

static void model_set_roce_caps(struct mlx5_core_dev *core)
{
	void *roce = core->caps.hca[MLX5_CAP_ROCE]->cur;

	SET_CAP(roce, 1);
	MLX5_SET(roce_cap, roce, l3_type, MLX5_ROCE_L3_TYPE_IPV4_CAP | MLX5_ROCE_L3_TYPE_IPV6_CAP);
	MLX5_SET(roce_cap, roce, roce_version, MLX5_ROCE_VERSION_2_CAP);
	MLX5_SET(roce_cap, roce, roce_address_table_size, 8);
	core->roce.roce_en = true;
}

/* Each capability makes the driver use more commands, so only those it needs are set. */
static void model_set_caps(struct model_function *function)
{
	struct mlx5_core_dev *core = &function->core;
	const struct model_kind *kind = function->kind;
	void *general_2 = core->caps.hca[MLX5_CAP_GENERAL_2]->cur;

	SET_CAP(port_type, kind->ethernet ? MLX5_CAP_PORT_TYPE_ETH : MLX5_CAP_PORT_TYPE_IB);
	SET_CAP(num_ports, 1);
	SET_CAP(ib_virt, 1);		/* otherwise a query of the port is an SMP */
	SET_CAP(vport_counters, 1);	/* the driver answers PMA Gets itself */
	SET_CAP(set_deth_sqpn, 1);	/* QP1 sends through one UD QP for each P_Key */
	SET_CAP(max_qp_cnt, 8);		/* the driver has hw_counters */
	SET_CAP(out_of_seq_cnt, 1);
	SET_CAP(retransmission_q_counters, 1);
	SET_CAP(enhanced_error_q_counters, 1);
	SET_CAP(log_max_qp, 16);
	SET_CAP(log_max_qp_sz, 15);
	SET_CAP(log_max_cq, 16);
	SET_CAP(log_max_cq_sz, 22);
	SET_CAP(log_max_srq, 16);
	SET_CAP(log_max_srq_sz, 15);
	SET_CAP(log_max_msg, 30);
	SET_CAP(log_bf_reg_size, 9);
	SET_CAP(max_wqe_sz_sq, 1024);
	SET_CAP(max_wqe_sz_rq, 512);

	MLX5_SET(cmd_hca_cap_2, general_2, multiplane, kind->planes);
	MLX5_SET(cmd_hca_cap_2, general_2, multiplane_qp_ud, kind->planes);
	if (kind->ethernet && !kind->switchdev)
		model_set_roce_caps(core);
	if (kind->dual_port) {
		/* The driver makes a device only for the function that has both ports. */
		int nr_ports = function->port->num == 1 ? 2 : 1;

		SET_CAP(native_port_num, function->port->num);
		SET_CAP(affiliate_nic_vport_criteria, 1);
		SET_CAP(num_vhca_ports, nr_ports);
		MLX5_SET(cmd_hca_cap, core->caps.hca[MLX5_CAP_GENERAL]->max, num_vhca_ports,
			 nr_ports);
	}
}

static void model_free(struct model_function *function)
{
	struct mlx5_core_dev *core = &function->core;
	int i;

	model_stop_queues(function);
	model_remove_netdev(function);
	for (i = 0; i < MLX5_CAP_NUM; i++)
		kfree(core->caps.hca[i]);
	kfree(core->iseg);
	free_page((unsigned long)function->uar.map);
	kvfree(function);
}

static struct model_function *model_alloc(struct sim_port *port)
{
	struct model_function *function = kvzalloc(sizeof(*function), GFP_KERNEL);
	struct mlx5_core_dev *core = &function->core;
	bool complete = true;
	int i;

	if (!function)
		return NULL;

	function->kind = kind_of(port->node);
	function->port = port;
	ATOMIC_INIT_NOTIFIER_HEAD(&function->events);
	BLOCKING_INIT_NOTIFIER_HEAD(&function->netdev_events);
	xa_init_flags(&function->mkeys, XA_FLAGS_ALLOC1);
	model_start_queues(function);

	core->pdev = port->node->parent;
	/* The driver tells the ports' network devices apart by their parents. */
	core->device = port->num == 1 ? &core->pdev->dev : model_second_parent;
	core->coredev_type = function->kind->sim.is_vf ? MLX5_COREDEV_VF : MLX5_COREDEV_PF;
	core->state = MLX5_DEVICE_STATE_UP;
	core->issi = 1;
	core->priv.numa_node = NUMA_NO_NODE;
	core->priv.bfreg.up = &function->uar;
	core->priv.eswitch = (struct mlx5_eswitch *)function;

	for (i = 0; i < MLX5_CAP_NUM; i++) {
		core->caps.hca[i] = kzalloc_obj(*core->caps.hca[i], GFP_KERNEL);
		complete &= !!core->caps.hca[i];
	}
	core->iseg = kzalloc(sizeof(*core->iseg), GFP_KERNEL);
	function->uar.map = (void __iomem *)get_zeroed_page(GFP_KERNEL);
	if (complete && core->iseg && function->uar.map && !model_add_netdev(function)) {
		model_set_caps(function);
		return function;
	}

	model_free(function);
	return NULL;
}

static void model_release_adev(struct device *dev)
{
	kfree(container_of(dev, struct mlx5_adev, adev.dev));
}

/* Make mlx5_ib probe a function. @name chooses among its three drivers. */
static int model_plug(struct model_function *function, const char *name)
{
	struct mlx5_adev *adev = kzalloc_obj(*adev, GFP_KERNEL);
	static u32 last_id;
	int err;

	if (!adev)
		return -ENOMEM;

	adev->mdev = &function->core;
	adev->adev.name = name;
	adev->adev.id = last_id++;
	adev->adev.dev.parent = function->core.device;
	adev->adev.dev.release = model_release_adev;
	err = auxiliary_device_init(&adev->adev);
	if (err) {
		kfree(adev);
		return err;
	}

	err = auxiliary_device_add(&adev->adev);
	if (err)
		auxiliary_device_uninit(&adev->adev);
	else
		function->adev = adev;
	return err;
}

static void model_unplug(struct model_function *function)
{
	if (!function->adev)
		return;

	auxiliary_device_delete(&function->adev->adev);
	auxiliary_device_uninit(&function->adev->adev);
	function->adev = NULL;
}

/* Port 2 of a dual-port adapter is affiliated while its own function is plugged in. */
static int model_affiliate(struct model_function *second)
{
	if (second->port->knobs.unaffiliated)
		model_unplug(second);
	else if (!second->adev)
		return model_plug(second, "multiport");
	return 0;
}

static void model_unbind(struct sim_node *node)
{
	struct model_function *function = node->driver_data;

	if (function->second)
		model_unplug(function->second);
	model_unplug(function);

	if (function->second)
		model_free(function->second);
	model_free(function);
	node->driver_data = NULL;
}

/* Return the driver's device, whose first field is the ib_device, or NULL. */
static struct ib_device *model_probed_device(struct model_function *function)
{
	if (function->kind->switchdev)
		return function->reps[0].rep_data[REP_IB].priv;
	return auxiliary_get_drvdata(&function->adev->adev);
}

static int model_bind(struct sim_node *node)
{
	const struct model_kind *kind = kind_of(node);
	struct model_function *function;
	int err;

	if (!node->parent || node->nr_ports != 1 + kind->dual_port)
		return -EINVAL;

	function = model_alloc(&node->ports[1]);
	if (!function)
		return -ENOMEM;

	node->driver_data = function;
	node->ports[1].knobs.fatal = 0;
	err = model_plug(function, kind->switchdev ? "rdma-rep" : "rdma");
	if (!err && kind->dual_port) {
		function->second = model_alloc(&node->ports[2]);
		err = function->second ? model_affiliate(function->second) : -ENOMEM;
	}

	node->ibdev = err ? NULL : model_probed_device(function);
	if (!node->ibdev)
		model_unbind(node);
	return node->ibdev ? 0 : err ?: -ENODEV;
}

static struct model_function *model_function_of(const struct sim_port *port)
{
	struct model_function *function = port->node->driver_data;

	return port->num == 2 ? function->second : function;
}

static void model_event(struct sim_port *port, enum ib_event_type type)
{
	/* The driver reads an event later, from a work item, so each kind has its own storage. */
	static struct mlx5_eqe eqes[] = {
		[IB_EVENT_PORT_ACTIVE] = { .sub_type = MLX5_PORT_CHANGE_SUBTYPE_ACTIVE },
		[IB_EVENT_PORT_ERR] = { .sub_type = MLX5_PORT_CHANGE_SUBTYPE_DOWN },
		[IB_EVENT_LID_CHANGE] = { .sub_type = MLX5_PORT_CHANGE_SUBTYPE_LID },
		[IB_EVENT_PKEY_CHANGE] = { .sub_type = MLX5_PORT_CHANGE_SUBTYPE_PKEY },
		[IB_EVENT_SM_CHANGE] = { .sub_type = MLX5_PORT_CHANGE_SUBTYPE_CLIENT_REREG },
	};
	struct model_function *function = model_function_of(port);

	if (function->kind->ethernet) {
		model_update_carrier(function);
		return;
	}

	eqes[type].data.port.port = 1 << 4;
	atomic_notifier_call_chain(&function->events, MLX5_EVENT_TYPE_PORT_CHANGE, &eqes[type]);
}

static int model_knobs_changed(struct sim_port *port)
{
	struct model_function *function = model_function_of(port);

	if (port->knobs.fatal && !model_health(&function->core)) {
		WRITE_ONCE(function->core.state, MLX5_DEVICE_STATE_INTERNAL_ERROR);
		atomic_notifier_call_chain(&function->events, MLX5_DEV_EVENT_SYS_ERROR, (void *)1);
	}
	return port->num == 2 ? model_affiliate(function) : 0;
}

/*
 * The driver starts to listen for port events only after it has registered its device,
 * by when a client may have read the LID. The knob probe_lid changes it at that moment.
 */
static void model_change_lid_unheard(struct sim_port *port)
{
	u64 sent = READ_ONCE(port->calls.sent);
	int tries = 1000;

	while (READ_ONCE(port->calls.sent) == sent && tries--)
		fsleep(10 * USEC_PER_MSEC);

	spin_lock_irq(&sim_lock);
	sim_route(port->knobs.lid, port, NULL);
	port->knobs.lid = port->knobs.probe_lid;
	port->knobs.probe_lid = 0;
	sim_route(port->knobs.lid, NULL, port);
	spin_unlock_irq(&sim_lock);
	model_event(port, IB_EVENT_LID_CHANGE);
}

int mlx5_notifier_register(struct mlx5_core_dev *core, struct notifier_block *nb)
{
	struct model_function *function = to_function(core);

	/* The QPs for MADs exist once the device is registered. */
	if (function->port->knobs.probe_lid && !list_empty(&function->mad_qps))
		model_change_lid_unheard(function->port);
	return atomic_notifier_chain_register(&function->events, nb);
}

int mlx5_notifier_unregister(struct mlx5_core_dev *core, struct notifier_block *nb)
{
	return atomic_notifier_chain_unregister(&to_function(core)->events, nb);
}

static const struct sim_driver model_driver = {
	.bind = model_bind,
	.unbind = model_unbind,
	.event = model_event,
	.knobs_changed = model_knobs_changed,
};

#define KIND(text, ...)	{ text, .ops = &model_driver, .mask = 0x5a00, __VA_ARGS__ }

static const struct model_kind model_kinds[] = {
	{ KIND("mlx5") },
	{ KIND("mlx5_vf", .is_vf = true) },
	{ KIND("mlx5_planes"), .planes = true },
	{ KIND("mlx5_roce"), .ethernet = true },
	{ KIND("mlx5_dual"), .ethernet = true, .dual_port = true },
	{ KIND("mlx5_switchdev"), .ethernet = true, .switchdev = true },
};

/* There is no way back: the module stays until the guest ends. */
static int __init model_init(void)
{
	int i;

	model_second_parent = root_device_register("mlx5_port_2");
	if (IS_ERR(model_second_parent))
		return PTR_ERR(model_second_parent);

	for (i = 0; i < ARRAY_SIZE(model_kinds); i++)
		sim_add_kind(&model_kinds[i].sim);
	return 0;
}
module_init(model_init);

MODULE_DESCRIPTION("A model of mlx5_core and its firmware, for testing pmactr");
MODULE_LICENSE("GPL");
