// SPDX-License-Identifier: GPL-2.0
/*
 * QPs and CQs. Those for MADs work: what the driver posts goes to the simulator's fabric, and
 * what comes from there is written to its buffers. The others only keep their context.
 */
#include "model.h"

/* The firmware gives QP0 and QP1 ordinary numbers too. */
#define FIRST_QPN	0x40

#define GRH_SIZE	sizeof(struct ib_grh)
#define QPC(qp, field)	MLX5_GET(qpc, (qp)->qpc, field)
#define COPY(to, from, ...)	MLX5_SET(qpc, to, __VA_ARGS__, MLX5_GET(qpc, from, __VA_ARGS__))

/* A MAD's work request is two blocks long. */
struct model_send {
	struct mlx5_wqe_ctrl_seg control;
	struct mlx5_av address;
	struct mlx5_wqe_data_seg data[4];
};

/* The last byte hands an entry to the driver. It has the parity of the pass through the ring. */
static void model_complete(struct model_function *function, u32 cqn, struct mlx5_cqe64 *entry,
			   u8 opcode)
{
	struct model_cq *cq = xa_load(&function->cqs, cqn);
	struct mlx5_cqe64 *slot = &cq->ring[cq->produced & (BIT(cq->log_size) - 1)];

	memcpy(slot, entry, offsetof(struct mlx5_cqe64, op_own));
	dma_wmb();
	WRITE_ONCE(slot->op_own, opcode << 4 | (cq->produced++ >> cq->log_size & 1));
	cq->core->comp(cq->core, NULL);
}

/* Needs sim_lock. */
static void model_receive(struct sim_port *port, const struct sim_packet *packet)
{
	u8 type = packet->dest_qp ? MLX5_QP_ST_QP1 : MLX5_QP_ST_QP0;
	struct model_function *function = port->node->driver_data;
	struct mlx5_wqe_data_seg *data;
	struct mlx5_cqe64 entry = {};
	struct model_qp *qp;
	u32 slot;

	list_for_each_entry(qp, &function->mad_qps, list)
		if (QPC(qp, st) == type)
			break;
	if (list_entry_is_head(qp, &function->mad_qps, list) || model_health(&function->core) ||
	    qp->received == (u16)be32_to_cpu(READ_ONCE(qp->doorbell[MLX5_RCV_DBR])))
		return;

	dma_rmb();
	slot = qp->received++ & (BIT(QPC(qp, log_rq_size)) - 1);
	data = qp->buffer + (slot << (QPC(qp, log_rq_stride) + 4));
	memcpy(phys_to_virt(be64_to_cpu(data->addr)) + GRH_SIZE, &packet->mad, sizeof(packet->mad));

	entry.byte_cnt = cpu_to_be32(GRH_SIZE + packet->size);
	entry.sop_drop_qpn = cpu_to_be32(qp->qpn);
	entry.flags_rqpn = cpu_to_be32(packet->src_qp);
	entry.slid = cpu_to_be16(packet->slid);
	entry.pkey = cpu_to_be32(port->knobs.pkey);
	model_complete(function, QPC(qp, cqn_rcv), &entry, MLX5_CQE_RESP_SEND);
}

/* Take the next request from a send queue, whose blocks wrap. Return its data segments. */
static int model_take_send(struct model_qp *qp, struct model_send *send)
{
	u32 rq_size = QPC(qp, log_rq_size) ?
		      BIT(QPC(qp, log_rq_size) + QPC(qp, log_rq_stride) + 4) : 0;
	u32 mask = BIT(QPC(qp, log_sq_size)) - 1, segments;
	int i;

	for (i = 0; i < sizeof(*send) / MLX5_SEND_WQE_BB; i++)
		memcpy((void *)send + i * MLX5_SEND_WQE_BB,
		       qp->buffer + rq_size + ((qp->sent + i) & mask) * MLX5_SEND_WQE_BB,
		       MLX5_SEND_WQE_BB);

	segments = be32_to_cpu(send->control.qpn_ds) & MLX5_WQE_CTRL_DS_MASK;
	qp->sent += DIV_ROUND_UP(segments * MLX5_WQE_DS_UNITS, MLX5_SEND_WQE_BB);
	return min_t(int, segments - offsetof(struct model_send, data) / MLX5_WQE_DS_UNITS,
		     ARRAY_SIZE(send->data));
}

/* Needs sim_lock. */
static void model_send(struct model_function *function, struct model_qp *qp)
{
	struct mlx5_cqe64 entry = { .wqe_counter = cpu_to_be16(qp->sent) };
	struct sim_port *port = function->port;
	struct sim_packet packet = {};
	struct model_send send;
	int i, segments = model_take_send(qp, &send);

	for (i = 0; i < segments; i++) {
		u32 size = min_t(u32, be32_to_cpu(send.data[i].byte_count),
				 sizeof(packet.mad) - packet.size);

		memcpy((void *)&packet.mad + packet.size,
		       phys_to_virt(be64_to_cpu(send.data[i].addr)), size);
		packet.size += size;
	}
	packet.slid = port->knobs.lid;
	packet.dlid = be16_to_cpu(send.address.rlid);
	packet.sl = send.address.stat_rate_sl & 0x0f;
	packet.src_qp = QPC(qp, st) != MLX5_QP_ST_QP0;
	packet.dest_qp = be32_to_cpu(send.address.dqp_dct) & IB_QPN_MASK;

	entry.sop_drop_qpn = cpu_to_be32(MLX5_OPCODE_SEND << 24 | qp->qpn);
	model_complete(function, QPC(qp, cqn_snd), &entry, MLX5_CQE_REQ);
	if (!packet.src_qp || QPC(qp, primary_address_path.pkey_index) == port->knobs.pkey_index)
		sim_transmit(port, &packet);
}

/* A doorbell is a plain store that nothing can trap, so all are looked at once a tick. */
static void model_look_at_doorbells(struct timer_list *timer)
{
	struct model_function *function = container_of(timer, struct model_function, doorbell);
	struct model_qp *qp;
	unsigned long flags;

	spin_lock_irqsave(&sim_lock, flags);
	list_for_each_entry(qp, &function->mad_qps, list) {
		while (QPC(qp, state) == MLX5_QP_STATE_RTS && !model_health(&function->core) &&
		       qp->sent != (u16)be32_to_cpu(READ_ONCE(qp->doorbell[MLX5_SND_DBR]))) {
			dma_rmb();
			model_send(function, qp);
		}
	}
	spin_unlock_irqrestore(&sim_lock, flags);
	mod_timer(timer, jiffies + 1);
}

void model_start_queues(struct model_function *function)
{
	xa_init_flags(&function->qps, XA_FLAGS_ALLOC);
	xa_init_flags(&function->cqs, XA_FLAGS_ALLOC1);
	INIT_LIST_HEAD(&function->mad_qps);
	timer_setup(&function->doorbell, model_look_at_doorbells, 0);
	if (!function->kind->ethernet)
		mod_timer(&function->doorbell, jiffies + 1);
}

void model_stop_queues(struct model_function *function)
{
	timer_shutdown_sync(&function->doorbell);
	spin_lock_irq(&sim_lock);
	function->port->receive = NULL;
	spin_unlock_irq(&sim_lock);
	WARN_ON(!xa_empty(&function->qps) || !xa_empty(&function->cqs));
}

int mlx5_core_create_cq(struct mlx5_core_dev *core, struct mlx5_core_cq *core_cq, u32 *in,
			int in_size, u32 *out, int out_size)
{
	struct model_cq *cq = kzalloc_obj(*cq, GFP_KERNEL);
	int err;

	if (!cq)
		return -ENOMEM;

	cq->core = core_cq;
	cq->ring = phys_to_virt(MLX5_GET64(create_cq_in, in, pas[0]));
	cq->log_size = MLX5_GET(create_cq_in, in, cq_context.log_cq_size);
	core_cq->cons_index = 0;
	err = xa_alloc(&to_function(core)->cqs, &core_cq->cqn, cq, xa_limit_16b, GFP_KERNEL);
	if (err)
		kfree(cq);
	return err;
}

int mlx5_core_destroy_cq(struct mlx5_core_dev *core, struct mlx5_core_cq *core_cq)
{
	kfree(xa_erase(&to_function(core)->cqs, core_cq->cqn));
	return 0;
}

int model_create_qp(struct model_function *function, void *in, void *out)
{
	struct model_qp *qp = kzalloc_obj(*qp, GFP_KERNEL);
	struct model_cq *cq;
	int err;

	if (!qp)
		return -ENOMEM;

	memcpy(qp->qpc, MLX5_ADDR_OF(create_qp_in, in, qpc), sizeof(qp->qpc));
	qp->buffer = phys_to_virt(MLX5_GET64(create_qp_in, in, pas[0]));
	qp->doorbell = phys_to_virt(MLX5_GET64(qpc, qp->qpc, dbr_addr));
	INIT_LIST_HEAD(&qp->list);
	err = xa_alloc(&function->qps, &qp->qpn, qp, XA_LIMIT(FIRST_QPN, U16_MAX), GFP_KERNEL);
	if (err) {
		kfree(qp);
		return err;
	}

	MLX5_SET(create_qp_out, out, qpn, qp->qpn);
	if (QPC(qp, st) == MLX5_QP_ST_RC || function->kind->ethernet)
		return 0;

	cq = xa_load(&function->cqs, QPC(qp, cqn_snd));
	cq->carries_mads = true;
	spin_lock_irq(&sim_lock);
	list_add_tail(&qp->list, &function->mad_qps);
	function->port->receive = model_receive;
	spin_unlock_irq(&sim_lock);
	return 0;
}

void model_destroy_qp(struct model_function *function, struct model_qp *qp)
{
	spin_lock_irq(&sim_lock);
	list_del(&qp->list);
	spin_unlock_irq(&sim_lock);
	kfree(xa_erase(&function->qps, qp->qpn));
}

/* Each transition sets the fields that belong to it. */
void model_modify_qp(struct model_qp *qp, u16 opcode, void *in)
{
	void *new = MLX5_ADDR_OF(rst2init_qp_in, in, qpc);
	u8 state = opcode == MLX5_CMD_OP_2ERR_QP ? MLX5_QP_STATE_ERR : MLX5_QP_STATE_RST;

	spin_lock_irq(&sim_lock);
	if (opcode == MLX5_CMD_OP_RST2INIT_QP) {
		state = MLX5_QP_STATE_INIT;
		COPY(qp->qpc, new, primary_address_path.pkey_index);
		COPY(qp->qpc, new, primary_address_path.vhca_port_num);
		COPY(qp->qpc, new, q_key);
	} else if (opcode == MLX5_CMD_OP_INIT2RTR_QP) {
		state = MLX5_QP_STATE_RTR;
		COPY(qp->qpc, new, mtu);
		COPY(qp->qpc, new, remote_qpn);
		COPY(qp->qpc, new, primary_address_path.rlid);
		COPY(qp->qpc, new, primary_address_path.sl);
		COPY(qp->qpc, new, next_rcv_psn);
		COPY(qp->qpc, new, min_rnr_nak);
	} else if (opcode == MLX5_CMD_OP_RTR2RTS_QP) {
		state = MLX5_QP_STATE_RTS;
		COPY(qp->qpc, new, primary_address_path.ack_timeout);
		COPY(qp->qpc, new, retry_count);
		COPY(qp->qpc, new, rnr_retry);
		COPY(qp->qpc, new, next_send_psn);
	}
	MLX5_SET(qpc, qp->qpc, state, state);
	spin_unlock_irq(&sim_lock);
}

/* Give a QP's context. A connected QP has done the work that the simulator was told of. */
void model_query_qp(struct model_function *function, const struct model_qp *qp, void *qpc)
{
	struct sim_work work = { .posted = qp->sent, .completed = qp->sent };
	u32 first_psn = QPC(qp, next_send_psn), limit = QPC(qp, retry_count);

	if (QPC(qp, st) == MLX5_QP_ST_RC && QPC(qp, state) == MLX5_QP_STATE_RTS)
		work = function->port->node->work;

	memcpy(qpc, qp->qpc, sizeof(qp->qpc));
	if (work.retries > limit)
		MLX5_SET(qpc, qpc, state, MLX5_QP_STATE_ERR);
	MLX5_SET(qpc, qpc, cur_retry_count, limit - min(work.retries, limit));
	MLX5_SET(qpc, qpc, cur_rnr_retry, QPC(qp, rnr_retry));
	MLX5_SET(qpc, qpc, next_send_psn, first_psn + work.posted);
	MLX5_SET(qpc, qpc, last_acked_psn, first_psn + work.completed - 1);
	MLX5_SET(qpc, qpc, sw_sq_wqebb_counter, work.posted);
	MLX5_SET(qpc, qpc, hw_sq_wqebb_counter, work.completed);
}
