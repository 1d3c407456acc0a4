// SPDX-License-Identifier: GPL-2.0
/* As much of a Subnet Management Agent as smpquery and perfquery need. */
#include <rdma/ib_smi.h>

#include "hardware.h"

static void sim_node_info(struct sim_port *port, struct ib_node_info *info)
{
	struct sim_node *node = port->node;

	info->base_version = 1;
	info->class_version = 1;
	info->node_type = node->kind->is_switch ? RDMA_NODE_IB_SWITCH : RDMA_NODE_IB_CA;
	info->num_ports = node->nr_ports;
	info->sys_guid = cpu_to_be64(node->guid);
	info->node_guid = cpu_to_be64(node->guid);
	info->port_guid = cpu_to_be64(node->guid + (node->kind->is_switch ? 0 : port->num));
	info->partition_cap = cpu_to_be16(2);
	info->local_port_num = port->num;
}

/* Every port supports all widths and speeds. A switch may hide the extended ones. */
static void sim_put_link(const struct sim_knobs *knobs, u8 *data, bool extended)
{
	u8 enabled = knobs->speeds >> 4 & 0x0f;

	data[29] = knobs->widths;
	data[30] = 0x1f;
	data[31] = knobs->width;
	data[32] = 0x70 | (!knobs->link ? IB_PORT_DOWN :
			   knobs->inactive ? IB_PORT_INIT : IB_PORT_ACTIVE);
	data[33] = knobs->link ? 0x50 : 0x20;
	data[35] = min(knobs->speed, 4U) << 4 | (knobs->speeds & 0x07);
	if (!extended)
		return;

	data[56] = (knobs->speed >> 8) << 5 | 0x08 | knobs->speeds >> 8;
	data[62] = (min(knobs->speed, 0x80U) & 0xf0) | 0x0f;
	data[63] = enabled ?: 30;
}

static u16 sim_port_info(struct sim_port *port, u32 modifier, struct ib_port_info *info)
{
	u32 num = modifier & ~BIT(31);
	struct sim_node *node = port->node;
	struct sim_port *asked;

	if (num > node->nr_ports)
		return IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE;
	asked = num || node->kind->is_switch ? &node->ports[num] : port;

	/* Of a switch's ports, only port 0 has a LID and capabilities. */
	if (!node->kind->is_switch || !num) {
		info->lid = cpu_to_be16(asked->knobs.lid);
		put_unaligned_be16(0xc000, (u8 *)info + 22);
		put_unaligned_be16(asked->knobs.fec_told ? 0x1c32 : 0x1c30, (u8 *)info + 60);
	}
	asked->calls.port_infos++;
	info->local_port_num = port->num;
	sim_put_link(&asked->knobs, (u8 *)info, !node->kind->is_switch || modifier & BIT(31));
	return 0;
}

static u16 sim_port_info_extended(struct sim_port *port, u32 num, u8 *data)
{
	const struct sim_knobs *knobs;

	if (num > port->node->nr_ports)
		return IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE;

	knobs = &port->node->ports[num].knobs;
	data[3] = knobs->fec_told == 2;
	data[5] = knobs->fec_mode;
	return knobs->fec_told ? 0 : IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB;
}

/* Tell whether an SMP from afar is dropped on its way to @port. */
bool sim_smp_is_lost(struct sim_port *port, const struct ib_mad *mad)
{
	bool lost = !port->knobs.smp || be16_to_cpu(mad->mad_hdr.attr_id) == port->knobs.lost_attr;

	port->calls.lost_smps += lost;
	return lost;
}

/* Turn an SMP that came in by @port into its reply, in place. */
void sim_sma(struct sim_port *port, struct ib_mad *mad)
{
	struct ib_smp *smp = (struct ib_smp *)mad;
	u16 status = 0;

	port->calls.smps++;
	memset(smp->data, 0, sizeof(smp->data));

	if (smp->method != IB_MGMT_METHOD_GET)
		status = IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD;
	else if (smp->attr_id == IB_SMP_ATTR_NODE_INFO)
		sim_node_info(port, (void *)smp->data);
	else if (smp->attr_id == IB_SMP_ATTR_NODE_DESC)
		memcpy(smp->data, port->node->description, sizeof(smp->data));
	else if (smp->attr_id == IB_SMP_ATTR_PORT_INFO)
		status = sim_port_info(port, be32_to_cpu(smp->attr_mod), (void *)smp->data);
	else if (smp->attr_id == cpu_to_be16(0x33))
		status = sim_port_info_extended(port, be32_to_cpu(smp->attr_mod), smp->data);
	else if (smp->attr_id != IB_SMP_ATTR_SWITCH_INFO)
		status = IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB;

	smp->method = IB_MGMT_METHOD_GET_RESP;
	smp->status = cpu_to_be16(status);
	if (smp->mgmt_class == IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE)
		smp->status |= IB_SMP_DIRECTION;
}
EXPORT_SYMBOL_GPL(sim_sma);
