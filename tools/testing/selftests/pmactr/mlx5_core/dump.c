// SPDX-License-Identifier: GPL-2.0
/*
 * Resource dumps, laid out by the kernel's own mlx5_ifc.h.
 *
 * The context of an object that is not in use is noise, so that a field that is read from
 * the wrong bits comes out wrong. A notice segment then tells, as "name=value" words, what
 * MLX5_GET() finds in it.
 */
#include <linux/jhash.h>
#include <linux/mlx5/rsc_dump.h>

#include "model.h"

#define SEGMENT_RESOURCE	0x1000	/* the firmware chooses this one */
#define SEGMENT_NOTICE		0xfff9
#define SEGMENT_COMMAND		0xfffa
#define SEGMENT_TERMINATE	0xfffb
#define SEGMENT_INFO		0xfffe

#define HEADER_SIZE		MLX5_ST_SZ_BYTES(resource_dump_segment_header)
#define RESOURCE_SIZE		MLX5_ST_SZ_BYTES(resource_dump_resource_segment)

/* The driver takes at most 1,024 bytes. */
struct mlx5_rsc_dump_cmd {
	struct mlx5_rsc_key key;
	u8 bytes[1024];
	char notice[640];
	unsigned int size;
};

/* These need a "dump". */
#define TELL(type, context, field)	model_tell(dump, #field, MLX5_GET(type, context, field))
#define TELL64(type, context, field)	model_tell(dump, #field, MLX5_GET64(type, context, field))

static void model_tell(struct mlx5_rsc_dump_cmd *dump, const char *name, u64 value)
{
	size_t length = strlen(dump->notice);

	snprintf(dump->notice + length, sizeof(dump->notice) - length, " %s=%llu", name, value);
}

static void *model_add_segment(struct mlx5_rsc_dump_cmd *dump, u16 type, unsigned int size)
{
	void *segment = dump->bytes + dump->size;

	MLX5_SET(resource_dump_segment_header, segment, length_dw, size / 4);
	MLX5_SET(resource_dump_segment_header, segment, segment_type, type);
	dump->size += size;
	return segment;
}

/* Return the payload, of @size bytes. */
static void *model_start_dump(struct mlx5_rsc_dump_cmd *dump, u32 index, unsigned int size)
{
	void *segment;
	u32 *payload;
	int i;

	model_add_segment(dump, SEGMENT_INFO, MLX5_ST_SZ_BYTES(resource_dump_info_segment));
	segment = model_add_segment(dump, SEGMENT_COMMAND,
				    MLX5_ST_SZ_BYTES(resource_dump_command_segment));
	MLX5_SET(resource_dump_command_segment, segment, segment_called, SEGMENT_RESOURCE);
	MLX5_SET(resource_dump_command_segment, segment, index1, index);

	segment = model_add_segment(dump, SEGMENT_RESOURCE, RESOURCE_SIZE + size);
	MLX5_SET(resource_dump_resource_segment, segment, index1, index);
	payload = segment + RESOURCE_SIZE;
	for (i = 0; i < size / 4; i++)
		payload[i] = jhash_2words(index, i, 0);
	return payload;
}

static void model_finish_dump(struct mlx5_rsc_dump_cmd *dump)
{
	unsigned int length = strlen(dump->notice);
	void *segment = model_add_segment(dump, SEGMENT_NOTICE, HEADER_SIZE + ALIGN(length, 4));

	memcpy(segment + HEADER_SIZE, dump->notice, length);
	model_add_segment(dump, SEGMENT_TERMINATE, HEADER_SIZE);
}

static void model_tell_path(struct mlx5_rsc_dump_cmd *dump, void *path)
{
	const __be64 *gid = MLX5_ADDR_OF(ads, path, rgid_rip);

	TELL(ads, path, pkey_index);
	TELL(ads, path, rlid);
	TELL(ads, path, ack_timeout);
	TELL(ads, path, sl);
	TELL(ads, path, vhca_port_num);
	model_tell(dump, "rgid_high", get_unaligned_be64(gid));
	model_tell(dump, "rgid_low", get_unaligned_be64(gid + 1));
}

static void model_tell_qpc(struct mlx5_rsc_dump_cmd *dump, void *qpc)
{
	TELL(qpc, qpc, pd);
	TELL(qpc, qpc, mtu);
	TELL(qpc, qpc, log_rq_size);
	TELL(qpc, qpc, log_sq_size);
	TELL(qpc, qpc, remote_qpn);
	model_tell_path(dump, MLX5_ADDR_OF(qpc, qpc, primary_address_path));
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

static int model_dump_qp(struct mlx5_rsc_dump_cmd *dump, struct model_function *function, u32 qpn)
{
	const struct model_qp *qp = xa_load(&function->qps, qpn);
	void *out, *qpc;

	if (!qp)
		return -EINVAL;

	out = model_start_dump(dump, qpn, MLX5_ST_SZ_BYTES(query_qp_out));
	qpc = MLX5_ADDR_OF(query_qp_out, out, qpc);
	if (MLX5_GET(qpc, qp->qpc, state) == MLX5_QP_STATE_RST) {
		MLX5_SET(qpc, qpc, state, MLX5_QP_STATE_RST);
		MLX5_SET(qpc, qpc, st, MLX5_GET(qpc, qp->qpc, st));
	} else {
		model_query_qp(function, qp, qpc);
	}
	model_tell_qpc(dump, qpc);
	return 0;
}

static void model_tell_cqc(struct mlx5_rsc_dump_cmd *dump, void *cqc)
{
	TELL(cqc, cqc, cqe_sz);
	TELL(cqc, cqc, cc);
	TELL(cqc, cqc, oi);
	TELL(cqc, cqc, cq_period_mode);
	TELL(cqc, cqc, cqe_comp_en);
	TELL(cqc, cqc, log_cq_size);
	TELL(cqc, cqc, cq_period);
	TELL(cqc, cqc, cq_max_count);
	TELL(cqc, cqc, c_eqn_or_apu_element);
	TELL(cqc, cqc, last_notified_index);
	TELL(cqc, cqc, last_solicit_index);
	TELL(cqc, cqc, consumer_counter);
	TELL(cqc, cqc, producer_counter);
}

static int model_dump_cq(struct mlx5_rsc_dump_cmd *dump, struct model_function *function, u32 cqn)
{
	const struct sim_work *work = &function->port->node->work;
	const struct model_cq *cq = xa_load(&function->cqs, cqn);
	u32 produced, consumed;
	void *out, *cqc;

	if (!cq)
		return -EINVAL;

	produced = cq->carries_mads ? cq->produced : work->completed;
	consumed = cq->carries_mads ? cq->core->cons_index : work->polled;
	out = model_start_dump(dump, cqn, MLX5_ST_SZ_BYTES(query_cq_out));
	cqc = MLX5_ADDR_OF(query_cq_out, out, cq_context);
	MLX5_SET(cqc, cqc, status, produced - consumed > BIT(cq->log_size) ?
				   MLX5_CQC_STATUS_CQ_OVERFLOW : MLX5_CQC_STATUS_OK);
	MLX5_SET(cqc, cqc, st, MLX5_CQC_ST_FIRED);
	MLX5_SET(cqc, cqc, log_cq_size, cq->log_size);
	if (cq->carries_mads || work->connected) {
		MLX5_SET(cqc, cqc, oi, 0);
		MLX5_SET(cqc, cqc, producer_counter, produced);
		MLX5_SET(cqc, cqc, consumer_counter, consumed);
	}
	model_tell_cqc(dump, cqc);
	return 0;
}

static void model_tell_mkc(struct mlx5_rsc_dump_cmd *dump, void *mkc)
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

/* The simulator's MRs have no memory mapped, so their length is 0. */
static int model_dump_mkey(struct mlx5_rsc_dump_cmd *dump, struct model_function *function,
			   u32 index)
{
	void *low = xa_load(&function->mkeys, index), *out, *mkc;

	if (!low)
		return -EINVAL;

	out = model_start_dump(dump, index, MLX5_ST_SZ_BYTES(query_mkey_out));
	mkc = MLX5_ADDR_OF(query_mkey_out, out, memory_key_mkey_entry);
	MLX5_SET(mkc, mkc, mkey_7_0, xa_to_value(low));
	MLX5_SET64(mkc, mkc, len, 0);
	model_tell_mkc(dump, mkc);
	return 0;
}

struct mlx5_rsc_dump_cmd *mlx5_rsc_dump_cmd_create(struct mlx5_core_dev *core,
						   struct mlx5_rsc_key *key)
{
	struct mlx5_rsc_dump_cmd *dump = kzalloc_obj(*dump, GFP_KERNEL);

	if (!dump)
		return ERR_PTR(-ENOMEM);

	dump->key = *key;
	return dump;
}

void mlx5_rsc_dump_cmd_destroy(struct mlx5_rsc_dump_cmd *dump)
{
	kfree(dump);
}

/* As in the real core, a dump that the firmware refuses is logged as an error. */
int mlx5_rsc_dump_next(struct mlx5_core_dev *core, struct mlx5_rsc_dump_cmd *dump,
		       struct page *page, int *size)
{
	struct model_function *function = to_function(core);
	u32 index = dump->key.index1;
	int err;

	spin_lock_irq(&sim_lock);
	function->port->calls.raw_calls++;
	spin_unlock_irq(&sim_lock);

	if (dump->key.rsc == MLX5_SGMT_TYPE_PRM_QUERY_QP)
		err = model_dump_qp(dump, function, index);
	else if (dump->key.rsc == MLX5_SGMT_TYPE_PRM_QUERY_CQ)
		err = model_dump_cq(dump, function, index);
	else
		err = model_dump_mkey(dump, function, index);

	err = model_health(core) ?: err;
	if (err) {
		dev_err(core->device, "cannot dump object %#x: error %d\n", index, err);
		return err;
	}

	model_finish_dump(dump);
	*size = dump->size;
	memcpy(page_address(page), dump->bytes, dump->size);
	return 0;
}
