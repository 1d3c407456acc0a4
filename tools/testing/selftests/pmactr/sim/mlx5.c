// SPDX-License-Identifier: GPL-2.0
/*
 * Resource dumps as mlx5 gives them, laid out by the kernel's own mlx5_ifc.h.
 *
 * A context starts as noise, so that a field that is read from the wrong bits comes out
 * wrong. A notice segment then tells, as "name=value" words, what MLX5_GET() finds in it.
 */
#include <linux/jhash.h>
#include <linux/mlx5/device.h>
#include <net/netlink.h>
#include <rdma/rdma_netlink.h>

#include "compat/compat.h"
#include "mlx5.h"

#define SEGMENT_RESOURCE	0x1000	/* the firmware chooses this one */
#define SEGMENT_NOTICE		0xfff9
#define SEGMENT_COMMAND		0xfffa
#define SEGMENT_TERMINATE	0xfffb
#define SEGMENT_INFO		0xfffe

#define HEADER_SIZE		MLX5_ST_SZ_BYTES(resource_dump_segment_header)
#define RESOURCE_SIZE		MLX5_ST_SZ_BYTES(resource_dump_resource_segment)

struct sim_dump {
	u8 bytes[2048];
	char notice[1024];
	unsigned int size;
};

/* These need a "dump". */
#define TELL(type, context, field)	sim_tell(dump, #field, MLX5_GET(type, context, field))
#define TELL64(type, context, field)	sim_tell(dump, #field, MLX5_GET64(type, context, field))

static void sim_tell(struct sim_dump *dump, const char *name, u64 value)
{
	size_t length = strlen(dump->notice);

	snprintf(dump->notice + length, sizeof(dump->notice) - length, " %s=%llu", name, value);
}

static void *sim_add_segment(struct sim_dump *dump, u16 type, unsigned int size)
{
	void *segment = dump->bytes + dump->size;

	MLX5_SET(resource_dump_segment_header, segment, length_dw, size / 4);
	MLX5_SET(resource_dump_segment_header, segment, segment_type, type);
	dump->size += size;
	return segment;
}

/* Return the payload, of @size bytes. */
static void *sim_start_dump(struct sim_dump *dump, u32 index, unsigned int size)
{
	void *segment;
	u32 *payload;
	int i;

	sim_add_segment(dump, SEGMENT_INFO, MLX5_ST_SZ_BYTES(resource_dump_info_segment));
	segment = sim_add_segment(dump, SEGMENT_COMMAND,
				  MLX5_ST_SZ_BYTES(resource_dump_command_segment));
	MLX5_SET(resource_dump_command_segment, segment, segment_called, SEGMENT_RESOURCE);
	MLX5_SET(resource_dump_command_segment, segment, index1, index);

	segment = sim_add_segment(dump, SEGMENT_RESOURCE, RESOURCE_SIZE + size);
	MLX5_SET(resource_dump_resource_segment, segment, index1, index);
	payload = segment + RESOURCE_SIZE;
	for (i = 0; i < size / 4; i++)
		payload[i] = jhash_2words(index, i, 0);
	return payload;
}

/* Frees @dump. */
static int sim_finish_dump(struct sim_dump *dump, struct sk_buff *msg)
{
	unsigned int length = strlen(dump->notice);
	void *segment = sim_add_segment(dump, SEGMENT_NOTICE, HEADER_SIZE + ALIGN(length, 4));
	int err;

	memcpy(segment + HEADER_SIZE, dump->notice, length);
	sim_add_segment(dump, SEGMENT_TERMINATE, HEADER_SIZE);
	err = nla_put(msg, RDMA_NLDEV_ATTR_RES_RAW, dump->size, dump->bytes);
	kfree(dump);
	return err;
}

static void sim_fill_qpc(void *qpc, const struct ib_qp *qp, const struct ib_qp_attr *attr,
			 const struct sim_work *work)
{
	static const u8 states[IB_QPS_ERR + 1] = {
		[IB_QPS_INIT] = MLX5_QPC_STATE_INIT, [IB_QPS_RTR] = MLX5_QPC_STATE_RTR,
		[IB_QPS_RTS] = MLX5_QPC_STATE_RTS, [IB_QPS_ERR] = MLX5_QPC_STATE_ERR,
	};
	static const u8 types[IB_QPT_MAX] = {
		[IB_QPT_SMI] = MLX5_QPC_ST_QP0, [IB_QPT_GSI] = MLX5_QPC_ST_QP1,
		[IB_QPT_RC] = MLX5_QPC_ST_RC,
	};

	MLX5_SET(qpc, qpc, state, states[attr->qp_state]);
	MLX5_SET(qpc, qpc, st, types[qp->qp_type]);
	MLX5_SET(qpc, qpc, remote_qpn, attr->dest_qp_num);
	if (!work->connected)
		return;

	MLX5_SET(qpc, qpc, mtu, attr->path_mtu);
	MLX5_SET(qpc, qpc, primary_address_path.rlid, rdma_ah_get_dlid(&attr->ah_attr));
	MLX5_SET(qpc, qpc, primary_address_path.ack_timeout, attr->timeout);
	MLX5_SET(qpc, qpc, retry_count, attr->retry_cnt);
	MLX5_SET(qpc, qpc, cur_retry_count, attr->retry_cnt - min_t(u32, work->retries,
								    attr->retry_cnt));
	MLX5_SET(qpc, qpc, rnr_retry, attr->rnr_retry);
	MLX5_SET(qpc, qpc, cur_rnr_retry, attr->rnr_retry);
	MLX5_SET(qpc, qpc, next_send_psn, attr->sq_psn);
	MLX5_SET(qpc, qpc, last_acked_psn, SIM_FIRST_PSN + work->completed - 1);
	MLX5_SET(qpc, qpc, next_rcv_psn, attr->rq_psn);
	MLX5_SET(qpc, qpc, sw_sq_wqebb_counter, work->posted);
	MLX5_SET(qpc, qpc, hw_sq_wqebb_counter, work->completed);
}

static void sim_tell_path(struct sim_dump *dump, void *path)
{
	const __be64 *gid = MLX5_ADDR_OF(ads, path, rgid_rip);

	TELL(ads, path, pkey_index);
	TELL(ads, path, rlid);
	TELL(ads, path, ack_timeout);
	TELL(ads, path, sl);
	TELL(ads, path, vhca_port_num);
	sim_tell(dump, "rgid_high", get_unaligned_be64(gid));
	sim_tell(dump, "rgid_low", get_unaligned_be64(gid + 1));
}

static void sim_tell_qpc(struct sim_dump *dump, void *qpc)
{
	TELL(qpc, qpc, pd);
	TELL(qpc, qpc, mtu);
	TELL(qpc, qpc, log_rq_size);
	TELL(qpc, qpc, log_sq_size);
	TELL(qpc, qpc, remote_qpn);
	sim_tell_path(dump, MLX5_ADDR_OF(qpc, qpc, primary_address_path));
	TELL(qpc, qpc, retry_count);
	TELL(qpc, qpc, rnr_retry);
	TELL(qpc, qpc, cur_rnr_retry);
	TELL(qpc, qpc, cur_retry_count);
	TELL(qpc, qpc, next_send_psn);
	TELL(qpc, qpc, cqn_snd);
	TELL(qpc, qpc, last_acked_psn);
	TELL(qpc, qpc, ssn);
	TELL(qpc, qpc, min_rnr_nak);
	TELL(qpc, qpc, next_rcv_psn);
	TELL(qpc, qpc, cqn_rcv);
	TELL(qpc, qpc, rmsn);
	TELL(qpc, qpc, hw_sq_wqebb_counter);
	TELL(qpc, qpc, sw_sq_wqebb_counter);
	TELL(qpc, qpc, hw_rq_counter);
	TELL(qpc, qpc, sw_rq_counter);
}

int sim_mlx5_dump_qp(struct sk_buff *msg, const struct ib_qp *qp, const struct ib_qp_attr *attr,
		     const struct sim_work *work)
{
	struct sim_dump *dump = kzalloc_obj(*dump, GFP_KERNEL);
	void *out;

	if (!dump)
		return -ENOMEM;

	out = sim_start_dump(dump, qp->qp_num, MLX5_ST_SZ_BYTES(query_qp_out));
	sim_fill_qpc(MLX5_ADDR_OF(query_qp_out, out, qpc), qp, attr, work);
	sim_tell_qpc(dump, MLX5_ADDR_OF(query_qp_out, out, qpc));
	return sim_finish_dump(dump, msg);
}

static void sim_tell_cqc(struct sim_dump *dump, void *cqc)
{
	TELL(cqc, cqc, cqe_sz);
	TELL(cqc, cqc, cc);
	TELL(cqc, cqc, oi);
	TELL(cqc, cqc, cq_period_mode);
	TELL(cqc, cqc, cqe_comp_en);
	TELL(cqc, cqc, log_cq_size);
	TELL(cqc, cqc, cq_period);
	TELL(cqc, cqc, cq_max_count);
	/* Older kernels have another name for the word that follows. */
	sim_tell(dump, "c_eqn_or_apu_element",
		 get_unaligned_be32(cqc + MLX5_BYTE_OFF(cqc, cq_period) + 4));
	TELL(cqc, cqc, last_notified_index);
	TELL(cqc, cqc, last_solicit_index);
	TELL(cqc, cqc, consumer_counter);
	TELL(cqc, cqc, producer_counter);
}

int sim_mlx5_dump_cq(struct sk_buff *msg, const struct ib_cq *cq, const struct sim_work *work)
{
	struct sim_dump *dump = kzalloc_obj(*dump, GFP_KERNEL);
	bool overflow = work->completed - work->polled > cq->cqe + 1;
	void *out, *cqc;

	if (!dump)
		return -ENOMEM;

	out = sim_start_dump(dump, cq->res.id & GENMASK(23, 0), MLX5_ST_SZ_BYTES(query_cq_out));
	cqc = MLX5_ADDR_OF(query_cq_out, out, cq_context);
	MLX5_SET(cqc, cqc, status, overflow ? MLX5_CQC_STATUS_CQ_OVERFLOW : MLX5_CQC_STATUS_OK);
	MLX5_SET(cqc, cqc, st, MLX5_CQC_ST_FIRED);
	MLX5_SET(cqc, cqc, log_cq_size, ilog2(cq->cqe + 1));
	if (work->connected) {
		MLX5_SET(cqc, cqc, producer_counter, work->completed);
		MLX5_SET(cqc, cqc, consumer_counter, work->polled);
	}
	sim_tell_cqc(dump, cqc);
	return sim_finish_dump(dump, msg);
}

static void sim_tell_mkc(struct sim_dump *dump, void *mkc)
{
	TELL(mkc, mkc, free);
	TELL(mkc, mkc, access_mode_4_2);
	TELL(mkc, mkc, umr_en);
	TELL(mkc, mkc, a);
	TELL(mkc, mkc, rw);
	TELL(mkc, mkc, rr);
	TELL(mkc, mkc, lw);
	TELL(mkc, mkc, lr);
	TELL(mkc, mkc, access_mode_1_0);
	TELL(mkc, mkc, qpn);
	TELL(mkc, mkc, mkey_7_0);
	TELL(mkc, mkc, length64);
	TELL(mkc, mkc, pd);
	TELL64(mkc, mkc, start_addr);
	TELL64(mkc, mkc, len);
	TELL(mkc, mkc, translations_octword_size);
}

int sim_mlx5_dump_mr(struct sk_buff *msg, const struct ib_mr *mr)
{
	struct sim_dump *dump = kzalloc_obj(*dump, GFP_KERNEL);
	void *out, *mkc;

	if (!dump)
		return -ENOMEM;

	out = sim_start_dump(dump, mr->lkey >> 8, MLX5_ST_SZ_BYTES(query_mkey_out));
	mkc = MLX5_ADDR_OF(query_mkey_out, out, memory_key_mkey_entry);
	MLX5_SET(mkc, mkc, mkey_7_0, mr->lkey);
	MLX5_SET64(mkc, mkc, len, mr->length);
	sim_tell_mkc(dump, mkc);
	return sim_finish_dump(dump, msg);
}
