/* SPDX-License-Identifier: GPL-2.0 */
/* The MAD formats, under the kernel's names. Fields that nothing here uses are padding. */
#ifndef STUB_IB_MAD_H
#define STUB_IB_MAD_H

#define IB_MGMT_MAD_SIZE				256
#define IB_MGMT_BASE_VERSION				1
#define IB_MGMT_CLASS_SUBN_LID_ROUTED			0x01
#define IB_MGMT_CLASS_SUBN_ADM				0x03
#define IB_MGMT_CLASS_PERF_MGMT				0x04
#define IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE		0x81
#define IB_MGMT_METHOD_GET				0x01
#define IB_MGMT_METHOD_SET				0x02
#define IB_MGMT_METHOD_GET_RESP				0x81
#define IB_MGMT_MAD_STATUS_BUSY				0x01
#define IB_MGMT_MAD_STATUS_REDIRECT_REQD		0x02
#define IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD		0x08
#define IB_MGMT_MAD_STATUS_UNSUPPORTED_METHOD_ATTRIB	0x0c
#define IB_MGMT_MAD_STATUS_INVALID_ATTRIB_VALUE		0x1c

#define IB_MAD_RESULT_FAILURE	0
#define IB_MAD_RESULT_SUCCESS	1
#define IB_MAD_RESULT_REPLY	2

#define IB_DEFAULT_PKEY_FULL	0xffff
#define IB_DEVICE_NODE_DESC_MAX	64
#define IB_QP1_QKEY		0x80010000
#define IB_QPN_MASK		0xffffff
#define IB_PORT_DOWN		1
#define IB_PORT_INIT		2
#define IB_PORT_ACTIVE		4
#define RDMA_NODE_IB_CA		1
#define RDMA_NODE_IB_SWITCH	2

#define IB_LID_PERMISSIVE		cpu_to_be16(0xffff)
#define IB_MULTICAST_LID_BASE		cpu_to_be16(0xc000)
#define IB_SMP_DIRECTION		cpu_to_be16(0x8000)
#define IB_SMP_ATTR_NODE_DESC		cpu_to_be16(0x10)
#define IB_SMP_ATTR_NODE_INFO		cpu_to_be16(0x11)
#define IB_SMP_ATTR_SWITCH_INFO		cpu_to_be16(0x12)
#define IB_SMP_ATTR_PORT_INFO		cpu_to_be16(0x15)
#define IB_PMA_CLASS_PORT_INFO		cpu_to_be16(0x01)
#define IB_PMA_PORT_COUNTERS		cpu_to_be16(0x12)
#define IB_PMA_PORT_COUNTERS_EXT	cpu_to_be16(0x1d)

#pragma pack(push, 1)

struct ib_mad_hdr {
	u8 base_version, mgmt_class, class_version, method;
	__be16 status, pad_6;
	__be64 tid;
	__be16 attr_id;
	u8 pad_18[6];
};

struct ib_mad {
	struct ib_mad_hdr mad_hdr;
	u8 pad_24[232];
};

struct ib_pma_mad {
	struct ib_mad_hdr mad_hdr;
	u8 pad_24[40], data[192];
};

struct ib_smp {
	u8 pad_0, mgmt_class, pad_2, method;
	__be16 status;
	u8 pad_6, hop_cnt, pad_8[8];
	__be16 attr_id, pad_18;
	__be32 attr_mod;
	u8 pad_24[8];
	__be16 dr_slid, dr_dlid;
	u8 pad_36[28], data[64], initial_path[64], pad_192[64];
};

struct ib_class_port_info {
	u8 base_version, class_version;
	__be16 capability_mask;
	__be32 cap_mask2_resp_time;
	u8 pad_8[16];
	__be32 redirect_tcslfl;
	__be16 redirect_lid, redirect_pkey;
	__be32 redirect_qp, redirect_qkey;
};

struct ib_node_info {
	u8 base_version, class_version, node_type, num_ports;
	__be64 sys_guid, node_guid, port_guid;
	__be16 partition_cap;
	u8 pad_30[6], local_port_num;
};

struct ib_port_info {
	u8 pad_0[16];
	__be16 lid;
	u8 pad_18[10], local_port_num, pad_29[3], linkspeed_portstate;
};

#pragma pack(pop)

static inline u32 ib_get_cpi_capmask2(const struct ib_class_port_info *info)
{
	return be32_to_cpu(info->cap_mask2_resp_time) >> 5;
}

#endif
