// SPDX-License-Identifier: GPL-2.0
/* What ib_query_qp() tells: which QPs may be asked, and which parts of the answer hold. */
#include "contexts/contexts.h"

/**
 * pmactr_qp_may_be_queried() - whether ib_query_qp() leaves a QP's owner unharmed
 * @qp: the QP
 *
 * mlx5, mlx4 and hns store the state that the hardware answers, under the mutex
 * that their modify takes. That changes nothing unless the hardware has left the
 * stored state by itself, on an error, and then refuses the same transitions.
 *
 * An mlx5 raw packet QP is two hardware queues, and the driver makes one state of
 * their two. It stores that, and hits a WARN() if just the receive queue has failed.
 *
 * Return: false if the driver must not be asked.
 */
bool pmactr_qp_may_be_queried(const struct ib_qp *qp)
{
	return qp->device->ops.driver_id != RDMA_DRIVER_MLX5 || qp->qp_type != IB_QPT_RAW_PACKET;
}

static void pmactr_print_address(struct seq_file *m, const struct rdma_ah_attr *address)
{
	const struct ib_global_route *grh = rdma_ah_read_grh(address);

	if (rdma_ah_get_dlid(address))
		seq_printf(m, " dlid %u", rdma_ah_get_dlid(address));
	if (rdma_ah_get_ah_flags(address) & IB_AH_GRH)
		seq_printf(m, " dgid %pI6c sgid_index %u hop_limit %u traffic_class %u",
			   grh->dgid.raw, grh->sgid_index, grh->hop_limit, grh->traffic_class);
	seq_printf(m, " sl %u", rdma_ah_get_sl(address));
}

static void pmactr_print_connection(struct seq_file *m, const struct ib_qp_attr *attr)
{
	seq_printf(m, " rq_psn %u dest_qpn %u", attr->rq_psn, attr->dest_qp_num);
	pmactr_print_address(m, &attr->ah_attr);
	if (ib_mtu_enum_to_int(attr->path_mtu) > 0)
		seq_printf(m, " mtu %d", ib_mtu_enum_to_int(attr->path_mtu));
	seq_printf(m, " access 0x%x", attr->qp_access_flags);
}

static void pmactr_print_reliability(struct seq_file *m, const struct ib_qp_attr *attr)
{
	seq_printf(m, " timeout %u retry_cnt %u rnr_retry %u min_rnr_timer %u", attr->timeout,
		   attr->retry_cnt, attr->rnr_retry, attr->min_rnr_timer);
	seq_printf(m, " max_rd_atomic %u max_dest_rd_atomic %u", attr->max_rd_atomic,
		   attr->max_dest_rd_atomic);
}

/* Print those parts of ib_query_qp()'s answer that are valid for the QP's type and state. */
void pmactr_print_qp_attributes(struct seq_file *m, const struct ib_qp *qp,
				const struct ib_qp_attr *attr)
{
	enum ib_qp_type type = qp->qp_type;
	bool reliable = type == IB_QPT_RC || type == IB_QPT_XRC_INI || type == IB_QPT_XRC_TGT;

	/* mlx5 does not tell the size of a user's send queue. */
	if (attr->cap.max_send_wr)
		seq_printf(m, " max_send_wr %u", attr->cap.max_send_wr);
	if (attr->cap.max_recv_wr)
		seq_printf(m, " max_recv_wr %u", attr->cap.max_recv_wr);

	/* The rest is InfiniBand's transport, and is set on the way to RTS. */
	if (attr->qp_state == IB_QPS_RESET || attr->qp_state == IB_QPS_INIT ||
	    type == IB_QPT_RAW_PACKET ||
	    rdma_protocol_iwarp(qp->device, rdma_start_port(qp->device)))
		return;

	seq_printf(m, " pkey_index %u sq_psn %u", attr->pkey_index, attr->sq_psn);
	if (type == IB_QPT_UD || type == IB_QPT_GSI)
		seq_printf(m, " qkey 0x%x", attr->qkey);
	if (reliable || type == IB_QPT_UC)
		pmactr_print_connection(m, attr);
	if (reliable)
		pmactr_print_reliability(m, attr);
}
