// SPDX-License-Identifier: GPL-2.0
/* The firmware's commands. */
#include "model.h"

static u32 model_new_number(void)
{
	static atomic_t last;

	return atomic_inc_return(&last) & GENMASK(23, 0);
}

static int model_qp_command(struct model_function *function, u16 opcode, void *in, void *out)
{
	struct model_qp *qp = xa_load(&function->qps, MLX5_GET(destroy_qp_in, in, qpn));

	if (WARN_ON_ONCE(!qp))
		return -EINVAL;

	if (opcode == MLX5_CMD_OP_DESTROY_QP)
		model_destroy_qp(function, qp);
	else if (opcode == MLX5_CMD_OP_QUERY_QP)
		model_query_qp(function, qp, MLX5_ADDR_OF(query_qp_out, out, qpc));
	else
		model_modify_qp(qp, opcode, in);
	return 0;
}

#define SET_Q_COUNTER(field, factor) \
	MLX5_SET(query_q_counter_out, out, field, knobs->q_start + knobs->q_events * (factor))

/* Each has a factor of its own, so that a sum shows which went into it. They have 32 bits. */
static void model_query_q_counters(const struct sim_knobs *knobs, void *out)
{
	SET_Q_COUNTER(local_ack_timeout_err, 1);
	SET_Q_COUNTER(req_transport_retries_exceeded, 2);
	SET_Q_COUNTER(packet_seq_err, 4);
	SET_Q_COUNTER(implied_nak_seq_err, 8);
	SET_Q_COUNTER(out_of_sequence, 16);
	SET_Q_COUNTER(rnr_nak_retry_err, 32);
	SET_Q_COUNTER(out_of_buffer, 64);
	SET_Q_COUNTER(duplicate_request, 128);
	SET_Q_COUNTER(rx_write_requests, 256);
}

/* As in the real core, a command that frees something succeeds even after a fatal error. */
int mlx5_cmd_exec(struct mlx5_core_dev *core, void *in, int in_size, void *out, int out_size)
{
	struct model_function *function = to_function(core);
	u16 opcode = MLX5_GET(destroy_qp_in, in, opcode);

	memset(out, 0, out_size);
	switch (opcode) {
	case MLX5_CMD_OP_MAD_IFC:
		return model_health(core) ?: model_mad_ifc(function, in, out);
	case MLX5_CMD_OP_CREATE_QP:
		return model_health(core) ?: model_create_qp(function, in, out);
	case MLX5_CMD_OP_QUERY_QP:
	case MLX5_CMD_OP_RST2INIT_QP:
	case MLX5_CMD_OP_INIT2RTR_QP:
	case MLX5_CMD_OP_RTR2RTS_QP:
		return model_health(core) ?: model_qp_command(function, opcode, in, out);
	case MLX5_CMD_OP_2ERR_QP:
	case MLX5_CMD_OP_2RST_QP:
	case MLX5_CMD_OP_DESTROY_QP:
		return model_qp_command(function, opcode, in, out);
	case MLX5_CMD_OP_ALLOC_PD:
	case MLX5_CMD_OP_ALLOC_Q_COUNTER:
	case MLX5_CMD_OP_CREATE_RMP:
		/* These replies all have the new object's number in the same place. */
		MLX5_SET(alloc_pd_out, out, pd, model_new_number());
		return model_health(core);
	case MLX5_CMD_OP_QUERY_Q_COUNTER:
		model_query_q_counters(&function->port->knobs, out);
		return model_health(core);
	case MLX5_CMD_OP_DEALLOC_PD:
	case MLX5_CMD_OP_DEALLOC_Q_COUNTER:
	case MLX5_CMD_OP_DESTROY_RMP:
		return 0;
	default:
		WARN_ONCE(1, "the model lacks command %#x", opcode);
		return -EOPNOTSUPP;
	}
}

int mlx5_core_create_mkey(struct mlx5_core_dev *core, u32 *mkey, u32 *in, int in_size)
{
	u8 low = MLX5_GET(create_mkey_in, in, memory_key_mkey_entry.mkey_7_0);
	u32 index = 0;
	int err;

	err = model_health(core) ?: xa_alloc(&to_function(core)->mkeys, &index, xa_mk_value(low),
					     xa_limit_16b, GFP_KERNEL);
	*mkey = index << 8 | low;
	return err;
}

int mlx5_core_destroy_mkey(struct mlx5_core_dev *core, u32 mkey)
{
	xa_erase(&to_function(core)->mkeys, mkey >> 8);
	return 0;
}

unsigned int mlx5_comp_vectors_max(struct mlx5_core_dev *core)
{
	return 1;
}
