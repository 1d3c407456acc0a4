// SPDX-License-Identifier: GPL-2.0
/* The simulator's own driver, which imitates the PMA of one kind of real driver or another. */
#include <linux/delay.h>
#include <linux/pci.h>

#include "sim.h"

/* The port whose counters the driver gives for @port. Needs sim_lock. */
static struct sim_port *sim_answering_port(struct sim_port *port)
{
	if (port->knobs.unaffiliated)
		port->knobs.unaffiliated = 1;
	if (port->knobs.unaffiliated || port->node->kind->representors)
		return &port->node->ports[1];
	return port;
}

static int sim_process_mad(struct ib_device *ibdev, int mad_flags, compat_port_num num,
			   const struct ib_wc *wc, const struct ib_grh *grh,
			   const struct ib_mad *in, struct ib_mad *out, size_t *size,
			   u16 *pkey_index)
{
	struct sim_port *port = sim_port_of(ibdev, num);
	u32 latency_us = READ_ONCE(port->knobs.latency_us);
	int ret = IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY;
	struct sim_packet packet = { .mad = *in };
	u8 class = in->mad_hdr.mgmt_class;

	if (in->mad_hdr.method & IB_MGMT_METHOD_RESP ||
	    (class != IB_MGMT_CLASS_PERF_MGMT && class != IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE))
		return IB_MAD_RESULT_SUCCESS;

	WARN_ON_ONCE(in->mad_hdr.base_version != IB_MGMT_BASE_VERSION);
	if (class == IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE && READ_ONCE(port->knobs.ibsim_sma))
		return sim_ask_ibsim(port, in, out);
	if (class == IB_MGMT_CLASS_PERF_MGMT && latency_us)
		usleep_range(latency_us, latency_us);

	spin_lock_irq(&sim_lock);
	if (class == IB_MGMT_CLASS_PERF_MGMT) {
		port = sim_answering_port(port);
		ret = sim_pma(port, &packet, true);
	} else {
		sim_sma(port, &packet.mad);
	}
	/* One that came off the wire is not a direct call. */
	if (class == IB_MGMT_CLASS_PERF_MGMT && wc)
		port->calls.direct_calls--;
	spin_unlock_irq(&sim_lock);

	*out = packet.mad;
	return ret;
}

static int sim_query_device(struct ib_device *ibdev, struct ib_device_attr *attr,
			    struct ib_udata *udata)
{
	attr->sys_image_guid = ibdev->node_guid;
	attr->kernel_cap_flags = IBK_LOCAL_DMA_LKEY;
	if (to_adapter(ibdev)->node->kind->is_vf)
		attr->kernel_cap_flags |= IBK_VIRTUAL_FUNCTION;
	attr->max_pkeys = 2;
	return 0;
}

static enum rdma_link_layer sim_get_link_layer(struct ib_device *ibdev, compat_port_num num)
{
	return to_adapter(ibdev)->node->kind->core_caps & RDMA_CORE_CAP_PROT_IB ?
	       IB_LINK_LAYER_INFINIBAND : IB_LINK_LAYER_ETHERNET;
}

static int sim_query_port(struct ib_device *ibdev, compat_port_num num, struct ib_port_attr *attr)
{
	struct sim_port *port = sim_port_of(ibdev, num);
	bool ethernet = sim_get_link_layer(ibdev, num) == IB_LINK_LAYER_ETHERNET, up;

	spin_lock_irq(&sim_lock);
	port->calls.port_queries++;
	up = port->knobs.link && port->knobs.unaffiliated != 1;
	attr->state = up ? IB_PORT_ACTIVE : IB_PORT_DOWN;
	/* RoCE drivers report any loss of carrier as "disabled". */
	attr->phys_state = up ? IB_PORT_PHYS_STATE_LINK_UP :
			   ethernet ? IB_PORT_PHYS_STATE_DISABLED : IB_PORT_PHYS_STATE_POLLING;
	attr->lid = port->knobs.lid;
	attr->active_width = port->knobs.width;
	attr->active_speed = port->knobs.speed;
	attr->sm_lid = port->knobs.sm_lid;
	spin_unlock_irq(&sim_lock);

	attr->max_mtu = IB_MTU_4096;
	attr->active_mtu = IB_MTU_4096;
	attr->gid_tbl_len = 2;
	attr->pkey_tbl_len = 2;
	return 0;
}

static int sim_get_port_immutable(struct ib_device *ibdev, compat_port_num num,
				  struct ib_port_immutable *imm)
{
	imm->core_cap_flags = to_adapter(ibdev)->node->kind->core_caps;
	imm->gid_tbl_len = 2;
	imm->pkey_tbl_len = 2;
	if (imm->core_cap_flags & RDMA_CORE_CAP_OPA_MAD)
		imm->max_mad_size = OPA_MGMT_MAD_SIZE;
	else if (imm->core_cap_flags & RDMA_CORE_CAP_IB_MAD)
		imm->max_mad_size = IB_MGMT_MAD_SIZE;
	return 0;
}

static int sim_query_gid(struct ib_device *ibdev, compat_port_num num, int index, union ib_gid *gid)
{
	gid->global.subnet_prefix = cpu_to_be64(0xfe80ULL << 48);
	gid->global.interface_id = index ? 0 : cpu_to_be64(to_adapter(ibdev)->node->guid + num);
	return 0;
}

static int sim_query_pkey(struct ib_device *ibdev, compat_port_num num, u16 index, u16 *pkey)
{
	struct sim_knobs *knobs = &sim_port_of(ibdev, num)->knobs;

	*pkey = index == READ_ONCE(knobs->pkey_index) ? READ_ONCE(knobs->pkey) : 0x8001;
	return 0;
}

/* A bare "rdma statistic show" stops at a device that has none. */
static struct rdma_hw_stats *sim_alloc_hw_port_stats(struct ib_device *ibdev, compat_port_num num)
{
	static struct rdma_stat_desc descs[100] = { { "out_of_buffer" } };
	static char names[ARRAY_SIZE(descs)][32];
	u32 i, count;

	if (!num)
		return NULL;

	count = clamp_t(u32, sim_port_of(ibdev, num)->knobs.own_stats, 1, ARRAY_SIZE(descs));
	for (i = 1; i < count; i++) {
		snprintf(names[i], sizeof(names[i]), "out_of_buffer_of_queue_%u", i);
		descs[i].name = names[i];
	}
	return rdma_alloc_hw_stats_struct(descs, count, RDMA_HW_STATS_DEFAULT_LIFESPAN);
}

static int sim_get_hw_stats(struct ib_device *ibdev, struct rdma_hw_stats *stats,
			    compat_port_num num, int index)
{
	return stats->num_counters;
}

static ssize_t sim_model_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "simulated\n");
}

static struct device_attribute sim_board_id = __ATTR(board_id, 0444, sim_model_show, NULL);
static struct device_attribute sim_hca_type = __ATTR(hca_type, 0444, sim_model_show, NULL);

static struct attribute *sim_attrs[] = {
	&sim_board_id.attr,
	&sim_hca_type.attr,
	NULL
};

static const struct attribute_group sim_group = {
	.attrs = sim_attrs,
};

static const struct ib_device_ops sim_ops = {
	.owner = THIS_MODULE,
	.uverbs_abi_ver = 1,

	.alloc_hw_port_stats = sim_alloc_hw_port_stats,
	.get_hw_stats = sim_get_hw_stats,
	.get_link_layer = sim_get_link_layer,
	.get_port_immutable = sim_get_port_immutable,
	.query_device = sim_query_device,
	.query_gid = sim_query_gid,
	.query_pkey = sim_query_pkey,
	.query_port = sim_query_port,
};

static int sim_register(struct sim_node *node)
{
	struct sim_adapter *adapter;
	struct ib_device *ibdev;
	int err;

	adapter = ib_alloc_device(sim_adapter, ibdev);
	if (!adapter)
		return -ENOMEM;

	adapter->node = node;

	ibdev = &adapter->ibdev;
	ibdev->node_type = RDMA_NODE_IB_CA;
	ibdev->node_guid = cpu_to_be64(node->guid);
	ibdev->phys_port_cnt = node->nr_ports;
	ibdev->num_comp_vectors = 1;
	ibdev->dev.parent = node->parent ? &node->parent->dev : NULL;
	ib_set_device_ops(ibdev, &sim_ops);
	ib_set_device_ops(ibdev, &sim_verbs_ops);
	pmactr_set_device_group(ibdev, &sim_group);
	ibdev->ops.driver_id = node->kind->driver;
	/* As the real one, this driver has no hw_counters. */
	if (node->kind->driver == RDMA_DRIVER_MTHCA)
		ibdev->ops.alloc_hw_port_stats = NULL;
	if (!node->kind->no_process_mad)
		ibdev->ops.process_mad = sim_process_mad;
	if (!node->no_raw)
		ib_set_device_ops(ibdev, &sim_raw_ops);

	err = ib_register_device(ibdev, node->name, NULL);
	if (err)
		ib_dealloc_device(ibdev);
	else
		node->ibdev = ibdev;
	return err;
}

static void sim_unregister(struct sim_node *node)
{
	ib_unregister_device(node->ibdev);
	ib_dealloc_device(node->ibdev);
}

static void sim_dispatch_event(struct sim_port *port, enum ib_event_type type)
{
	struct ib_event event = {
		.device = port->node->ibdev, .element.port_num = port->num, .event = type,
	};

	ib_dispatch_event(&event);
}

const struct sim_driver sim_own_driver = {
	.bind = sim_register,
	.unbind = sim_unregister,
	.event = sim_dispatch_event,
};
