// SPDX-License-Identifier: GPL-2.0
/* What the firmware tells about a port: its identity, its link and its counters. */
#include <linux/delay.h>
#include <linux/mlx5/port.h>
#include <linux/mlx5/vport.h>
#include <rdma/ib_pma.h>

#include "model.h"

#define REPLY	(IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY)

/* The first counters of PortCountersExtended, in its order. */
enum { XMIT_DATA, RCV_DATA, XMIT_PACKETS, RCV_PACKETS, UNICAST_XMIT, UNICAST_RCV, MULTICAST_XMIT,
	MULTICAST_RCV };

static struct sim_port *port_of(const struct mlx5_core_dev *core)
{
	return to_function(core)->port;
}

/* Turn a MAD into its reply, as the firmware's agents do when the host asks them directly. */
static int model_ask_agent(struct sim_port *port, struct sim_packet *packet)
{
	bool to_pma = packet->mad.mad_hdr.mgmt_class == IB_MGMT_CLASS_PERF_MGMT;
	u32 latency_us = READ_ONCE(port->knobs.latency_us);
	int result = REPLY;

	if (to_pma && latency_us)
		fsleep(latency_us);

	spin_lock_irq(&sim_lock);
	if (to_pma)
		result = sim_pma(port, packet, true);
	else
		sim_sma(port, &packet->mad);
	spin_unlock_irq(&sim_lock);
	return result == REPLY ? 0 : -EIO;
}

int model_mad_ifc(struct model_function *function, void *in, void *out)
{
	struct sim_packet packet = {};
	int err;

	memcpy(&packet.mad, MLX5_ADDR_OF(mad_ifc_in, in, mad), sizeof(packet.mad));
	err = model_ask_agent(function->port, &packet);
	memcpy(MLX5_ADDR_OF(mad_ifc_out, out, response_mad_packet), &packet.mad,
	       sizeof(packet.mad));
	return err;
}

/* The counter registers are filled from the simulator's PMA, so its faults reach them too. */
static int model_read_pma(struct mlx5_core_dev *core, __be16 attr, struct ib_pma_mad *reply)
{
	struct sim_packet packet = {
		.mad.mad_hdr = {
			.mgmt_class = IB_MGMT_CLASS_PERF_MGMT,
			.method = IB_MGMT_METHOD_GET,
			.attr_id = attr,
		},
	};
	int err;

	((struct ib_pma_mad *)&packet.mad)->data[1] = port_of(core)->num;
	err = model_health(core) ?: model_ask_agent(port_of(core), &packet);
	memcpy(reply, &packet.mad, sizeof(*reply));
	return err ?: reply->mad_hdr.status ? -EIO : 0;
}

/* A function, like a plane, carries half of the port's traffic. */
static u64 model_share(const struct ib_pma_mad *reply, int counter)
{
	return get_unaligned_be64(reply->data + 8 + 8 * counter) / 2;
}

int mlx5_core_query_vport_counter(struct mlx5_core_dev *core, u8 other_vport, int vf, u8 port_num,
				  void *out)
{
	struct ib_pma_mad pma;
	int err = model_read_pma(core, IB_PMA_PORT_COUNTERS_EXT, &pma);

#define SET(field, value) MLX5_SET64(query_vport_counter_out, out, field, value)
	SET(transmitted_ib_unicast.octets, 4 * model_share(&pma, XMIT_DATA));
	SET(received_ib_unicast.octets, 4 * model_share(&pma, RCV_DATA));
	SET(transmitted_ib_unicast.packets, model_share(&pma, UNICAST_XMIT));
	SET(received_ib_unicast.packets, model_share(&pma, UNICAST_RCV));
	SET(transmitted_ib_multicast.packets, model_share(&pma, MULTICAST_XMIT));
	SET(received_ib_multicast.packets, model_share(&pma, MULTICAST_RCV));
#undef SET
	return err;
}

static int model_read_ppcnt(struct mlx5_core_dev *core, u8 group, void *set)
{
	bool of_plane = group == MLX5_INFINIBAND_EXTENDED_PORT_COUNTERS_GROUP;
	void *traffic = MLX5_ADDR_OF(ib_ext_port_cntrs_grp_data_layout, set, port_xmit_data_high);
	struct ib_pma_mad pma;
	int err, i;

	err = model_read_pma(core, of_plane ? IB_PMA_PORT_COUNTERS_EXT : IB_PMA_PORT_COUNTERS,
			     &pma);
	if (!of_plane) {
		/* This group has the layout of PortCounters, without its first word. */
		memcpy(set, pma.data + 4, MLX5_ST_SZ_BYTES(ib_port_cntrs_grp_data_layout));
		return err;
	}

	put_unaligned_be64(4 * model_share(&pma, XMIT_DATA), traffic);
	put_unaligned_be64(4 * model_share(&pma, RCV_DATA), traffic + 8);
	for (i = XMIT_PACKETS; i <= MULTICAST_RCV; i++)
		put_unaligned_be64(model_share(&pma, i), traffic + 8 * i);
	return err;
}

int mlx5_core_access_reg(struct mlx5_core_dev *core, void *in, int in_size, void *out, int out_size,
			 u16 reg, int arg, int write)
{
	memset(out, 0, out_size);
	if (reg == MLX5_REG_PPCNT)
		return model_read_ppcnt(core, MLX5_GET(ppcnt_reg, in, grp),
					MLX5_ADDR_OF(ppcnt_reg, out, counter_set));

	if (WARN_ONCE(reg != MLX5_REG_NODE_DESC, "the model lacks register %#x", reg))
		return -EOPNOTSUPP;
	memcpy(out, port_of(core)->node->description, IB_DEVICE_NODE_DESC_MAX);
	return model_health(core);
}

int mlx5_query_hca_vport_context(struct mlx5_core_dev *core, u8 other_vport, u8 port_num, u16 vf,
				 struct mlx5_hca_vport_context *context)
{
	const struct model_kind *kind = to_function(core)->kind;
	struct sim_port *port = port_of(core);

	spin_lock_irq(&sim_lock);
	port->calls.port_queries++;
	*context = (struct mlx5_hca_vport_context) {
		.has_smi = !kind->sim.is_vf,
		.lid = port->knobs.lid,
		.sm_lid = port->knobs.sm_lid,
		.subnet_timeout = 18,
		.vport_state = port->knobs.link ? IB_PORT_ACTIVE : IB_PORT_DOWN,
		.port_physical_state = port->knobs.link ? IB_PORT_PHYS_STATE_LINK_UP :
							  IB_PORT_PHYS_STATE_POLLING,
		.num_plane = kind->planes ? MODEL_PLANES : 0,
	};
	spin_unlock_irq(&sim_lock);
	return model_health(core);
}

/* The simulator keeps the width as PortInfo's bit, and the register has other bits. */
int mlx5_query_ib_port_oper(struct mlx5_core_dev *core, u16 *width, u16 *speed, u8 port_num,
			    u8 plane)
{
	static const u8 widths[] = {
		[IB_WIDTH_1X] = MLX5_PTYS_WIDTH_1X, [IB_WIDTH_2X] = MLX5_PTYS_WIDTH_2X,
		[IB_WIDTH_4X] = MLX5_PTYS_WIDTH_4X, [IB_WIDTH_8X] = MLX5_PTYS_WIDTH_8X,
		[IB_WIDTH_12X] = MLX5_PTYS_WIDTH_12X,
	};
	const struct sim_knobs *knobs = &port_of(core)->knobs;

	*width = widths[min_t(u32, knobs->width, IB_WIDTH_2X)];
	*speed = knobs->speed;
	return model_health(core);
}

/* An Ethernet port runs at 25 Gb/s with one lane, and else at 100. Speed 0 is no protocol. */
int mlx5_query_port_ptys(struct mlx5_core_dev *core, u32 *ptys, int size, int proto_mask,
			 u8 port_num, u8 plane)
{
	const struct sim_knobs *knobs = &port_of(core)->knobs;

	memset(ptys, 0, size);
	if (knobs->link && knobs->speed)
		MLX5_SET(ptys_reg, ptys, eth_proto_oper,
			 BIT(knobs->width == IB_WIDTH_1X ? MLX5E_25GBASE_CR : MLX5E_100GBASE_CR4));
	return model_health(core);
}

void mlx5_query_port_max_mtu(struct mlx5_core_dev *core, u16 *mtu, u8 port_num)
{
	*mtu = 4096;
}

void mlx5_query_port_oper_mtu(struct mlx5_core_dev *core, u16 *mtu, u8 port_num)
{
	*mtu = 4096;
}

int mlx5_query_port_vl_hw_cap(struct mlx5_core_dev *core, u8 *lanes, u8 port_num)
{
	*lanes = 4;
	return model_health(core);
}

int mlx5_query_hca_vport_gid(struct mlx5_core_dev *core, u8 other_vport, u8 port_num, u16 vf,
			     u16 index, union ib_gid *gid)
{
	gid->global.subnet_prefix = cpu_to_be64(0xfe80ULL << 48);
	gid->global.interface_id = index ? 0 : cpu_to_be64(port_of(core)->node->guid + 1);
	return model_health(core);
}

int mlx5_query_hca_vport_pkey(struct mlx5_core_dev *core, u8 other_vport, u8 port_num, u16 vf,
			      u16 index, u16 *pkey)
{
	const struct sim_knobs *knobs = &port_of(core)->knobs;

	*pkey = index == knobs->pkey_index ? knobs->pkey : 0;
	return model_health(core);
}

/* One GUID names the node and its system image, on either kind of link. */
int mlx5_query_hca_vport_node_guid(struct mlx5_core_dev *core, u64 *guid)
{
	*guid = port_of(core)->node->guid;
	return model_health(core);
}

int mlx5_query_hca_vport_system_image_guid(struct mlx5_core_dev *core, u64 *guid)
	__alias(mlx5_query_hca_vport_node_guid);
int mlx5_query_nic_vport_node_guid(struct mlx5_core_dev *core, u64 *guid)
	__alias(mlx5_query_hca_vport_node_guid);
int mlx5_query_nic_vport_system_image_guid(struct mlx5_core_dev *core, u64 *guid)
	__alias(mlx5_query_hca_vport_node_guid);
