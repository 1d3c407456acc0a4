// SPDX-License-Identifier: GPL-2.0
/* Just enough verbs for ib_mad's QP0 and QP1, and objects that have raw contexts. */
#include <linux/delay.h>
#include <net/netlink.h>
#include <rdma/rdma_netlink.h>

#include "sim.h"

#define RECV_DEPTH	1024

struct sim_ah {
	struct ib_ah ibah;
	struct rdma_ah_attr attr;
};

struct sim_pd {
	struct ib_pd ibpd;
};

struct sim_ucontext {
	struct ib_ucontext ibucontext;
};

struct sim_cq {
	struct ib_cq ibcq;
	int raw_size;
	bool armed;
	unsigned int head, tail;
	struct ib_wc *ring;
};

struct sim_qp {
	struct ib_qp ibqp;
	int raw_size;
	enum ib_qp_state state;
	bool destroyed;
	unsigned int head, tail;
	struct {
		struct ib_cqe *cqe;
		void *buf;
	} *ring;
};

struct sim_mr {
	struct ib_mr ibmr;
	int raw_size;
};

static struct sim_cq *to_cq(struct ib_cq *ibcq)
{
	return container_of(ibcq, struct sim_cq, ibcq);
}

static struct sim_qp *to_qp(struct ib_qp *ibqp)
{
	return container_of(ibqp, struct sim_qp, ibqp);
}

/* Where ib_core does not wait for references, no client can help asking about a dead object. */
static void sim_expect_alive(bool alive)
{
	WARN_ON_ONCE(!alive && pmactr_restrack_waits());
}

static void sim_complete(struct ib_cq *ibcq, const struct ib_wc *wc)
{
	struct sim_cq *cq = to_cq(ibcq);

	if (WARN_ON_ONCE(cq->head - cq->tail == ibcq->cqe))
		return;

	cq->ring[cq->head++ % ibcq->cqe] = *wc;
	if (cq->armed) {
		cq->armed = false;
		ibcq->comp_handler(ibcq, ibcq->cq_context);
	}
}

/* Hand a packet to the host behind @port. Needs sim_lock. */
static void sim_receive(struct sim_port *port, const struct sim_packet *packet)
{
	struct sim_qp *qp = port->qps[!!packet->dest_qp];
	struct ib_wc wc = {
		.opcode = IB_WC_RECV,
		.byte_len = sizeof(struct ib_grh) + packet->size,
		.src_qp = packet->src_qp,
		.slid = packet->slid,
		.port_num = port->num,
	};
	unsigned int slot;

	if (!qp || qp->head == qp->tail)
		return;

	slot = qp->tail++ % RECV_DEPTH;
	memcpy(qp->ring[slot].buf + sizeof(struct ib_grh), &packet->mad, sizeof(packet->mad));
	wc.wr_cqe = qp->ring[slot].cqe;
	wc.qp = &qp->ibqp;
	sim_complete(qp->ibqp.recv_cq, &wc);
}

static int sim_post_send(struct ib_qp *ibqp, const struct ib_send_wr *wr,
			 const struct ib_send_wr **bad_wr)
{
	struct sim_port *port = sim_port_of(ibqp->device, ibqp->port);
	struct ib_wc wc = { .wr_cqe = wr->wr_cqe, .opcode = IB_WC_SEND, .qp = ibqp };
	struct sim_ah *ah = container_of(ud_wr(wr)->ah, struct sim_ah, ibah);
	struct sim_packet packet = {
		.dlid = rdma_ah_get_dlid(&ah->attr),
		.sl = rdma_ah_get_sl(&ah->attr),
		.src_qp = ibqp->qp_num,
		.dest_qp = ud_wr(wr)->remote_qpn,
	};
	unsigned long flags;
	int i;

	for (i = 0; i < wr->num_sge; i++) {
		const struct ib_sge *sge = &wr->sg_list[i];
		u32 len = min_t(u32, sge->length, sizeof(packet.mad) - packet.size);

		memcpy((u8 *)&packet.mad + packet.size, (void *)(uintptr_t)sge->addr, len);
		packet.size += len;
	}

	spin_lock_irqsave(&sim_lock, flags);
	sim_complete(ibqp->send_cq, &wc);
	packet.slid = port->knobs.lid;
	if (!ibqp->qp_num || ud_wr(wr)->pkey_index == port->knobs.pkey_index)
		sim_transmit(port, &packet);
	spin_unlock_irqrestore(&sim_lock, flags);
	return 0;
}

static int sim_post_recv(struct ib_qp *ibqp, const struct ib_recv_wr *wr,
			 const struct ib_recv_wr **bad_wr)
{
	struct sim_qp *qp = to_qp(ibqp);
	unsigned long flags;
	int err = -ENOMEM;

	spin_lock_irqsave(&sim_lock, flags);
	if (qp->ring && qp->head - qp->tail < RECV_DEPTH) {
		qp->ring[qp->head % RECV_DEPTH].cqe = wr->wr_cqe;
		qp->ring[qp->head++ % RECV_DEPTH].buf = (void *)(uintptr_t)wr->sg_list->addr;
		err = 0;
	}
	spin_unlock_irqrestore(&sim_lock, flags);
	return err;
}

static int sim_poll_cq(struct ib_cq *ibcq, int entries, struct ib_wc *wc)
{
	struct sim_cq *cq = to_cq(ibcq);
	unsigned long flags;
	int n;

	spin_lock_irqsave(&sim_lock, flags);
	for (n = 0; n < entries && cq->tail != cq->head; n++)
		wc[n] = cq->ring[cq->tail++ % ibcq->cqe];
	spin_unlock_irqrestore(&sim_lock, flags);
	return n;
}

static int sim_req_notify_cq(struct ib_cq *ibcq, enum ib_cq_notify_flags notify)
{
	struct sim_cq *cq = to_cq(ibcq);
	unsigned long flags;
	bool missed;

	spin_lock_irqsave(&sim_lock, flags);
	cq->armed = true;
	missed = notify & IB_CQ_REPORT_MISSED_EVENTS && cq->tail != cq->head;
	spin_unlock_irqrestore(&sim_lock, flags);
	return missed;
}

static int sim_create_cq(struct ib_cq *ibcq, const struct ib_cq_init_attr *attr,
			 struct compat_create_cq_data *data)
{
	struct sim_cq *cq = to_cq(ibcq);

	/* As mlx5 and hns do. */
	ibcq->cqe = roundup_pow_of_two(attr->cqe + 1) - 1;
	cq->raw_size = to_adapter(ibcq->device)->node->raw_size;
	cq->ring = kvcalloc(ibcq->cqe, sizeof(*cq->ring), GFP_KERNEL);
	return cq->ring ? 0 : -ENOMEM;
}

static int sim_destroy_cq(struct ib_cq *ibcq, struct ib_udata *udata)
{
	kvfree(to_cq(ibcq)->ring);
	to_cq(ibcq)->ring = NULL;
	return 0;
}

static int sim_create_qp(struct ib_qp *ibqp, struct ib_qp_init_attr *attr, struct ib_udata *udata)
{
	struct sim_adapter *adapter = to_adapter(ibqp->device);
	struct sim_qp *qp = to_qp(ibqp);

	qp->raw_size = adapter->node->raw_size;
	if (attr->qp_type != IB_QPT_SMI && attr->qp_type != IB_QPT_GSI) {
		/* An odd stride visits every 24-bit number once, all over the range. */
		do {
			adapter->next_qpn = (adapter->next_qpn + 0x9e3779) & IB_QPN_MASK;
		} while (adapter->next_qpn < 2);
		ibqp->qp_num = adapter->next_qpn;
		return 0;
	}

	qp->ring = kvcalloc(RECV_DEPTH, sizeof(*qp->ring), GFP_KERNEL);
	if (!qp->ring)
		return -ENOMEM;

	ibqp->qp_num = attr->qp_type == IB_QPT_GSI;
	spin_lock_irq(&sim_lock);
	sim_port_of(ibqp->device, attr->port_num)->receive = sim_receive;
	sim_port_of(ibqp->device, attr->port_num)->qps[ibqp->qp_num] = qp;
	spin_unlock_irq(&sim_lock);
	return 0;
}

static int sim_destroy_qp(struct ib_qp *ibqp, struct ib_udata *udata)
{
	struct sim_qp *qp = to_qp(ibqp);
	struct sim_cq *cq = to_cq(ibqp->recv_cq);

	qp->destroyed = true;
	if (!qp->ring)
		return 0;

	spin_lock_irq(&sim_lock);
	sim_port_of(ibqp->device, ibqp->port)->qps[ibqp->qp_num] = NULL;
	cq->tail = cq->head;
	spin_unlock_irq(&sim_lock);
	kvfree(qp->ring);
	return 0;
}

#include "qp_ops.h"

static int sim_modify_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int mask,
			 struct ib_udata *udata)
{
	if (mask & IB_QP_STATE)
		to_qp(ibqp)->state = attr->qp_state;
	return 0;
}

static int sim_query_qp(struct ib_qp *ibqp, struct ib_qp_attr *attr, int mask,
			struct ib_qp_init_attr *init_attr)
{
	sim_expect_alive(!to_qp(ibqp)->destroyed);
	/* mlx5 warns if the two queues of such a QP are in different states. */
	WARN_ON_ONCE(ibqp->qp_type == IB_QPT_RAW_PACKET &&
		     ibqp->device->ops.driver_id == RDMA_DRIVER_MLX5);
	*attr = (struct ib_qp_attr){ .qp_state = to_qp(ibqp)->state };
	return 0;
}

static struct ib_mr *sim_alloc_mr(struct ib_pd *pd, enum ib_mr_type type, u32 max_num_sg)
{
	struct sim_mr *mr = kzalloc(sizeof(*mr), GFP_KERNEL);

	if (!mr)
		return ERR_PTR(-ENOMEM);

	mr->raw_size = to_adapter(pd->device)->node->raw_size;
	mr->ibmr.lkey = get_random_u32();
	mr->ibmr.rkey = ~mr->ibmr.lkey;
	mr->ibmr.length = max_num_sg * PAGE_SIZE;
	return &mr->ibmr;
}

static int sim_dereg_mr(struct ib_mr *ibmr, struct ib_udata *udata)
{
	kfree(container_of(ibmr, struct sim_mr, ibmr));
	return 0;
}

static int sim_create_ah(struct ib_ah *ibah, struct rdma_ah_init_attr *init, struct ib_udata *udata)
{
	container_of(ibah, struct sim_ah, ibah)->attr = *init->ah_attr;
	return 0;
}

static int sim_query_ah(struct ib_ah *ibah, struct rdma_ah_attr *attr)
{
	*attr = container_of(ibah, struct sim_ah, ibah)->attr;
	return 0;
}

static int sim_destroy_ah(struct ib_ah *ibah, u32 flags)
{
	return 0;
}

static int sim_accept_pd(struct ib_pd *pd, struct ib_udata *udata)
{
	return 0;
}

static struct ib_mr *sim_get_dma_mr(struct ib_pd *pd, int access)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static struct ib_mr *sim_reg_user_mr(struct ib_pd *pd, u64 start, u64 length, u64 iova, int access,
				     COMPAT_REG_MR_TAIL)
{
	return ERR_PTR(-EOPNOTSUPP);
}

/* With these the adapter gets a uverbs device, and can change namespace. */
static int sim_alloc_ucontext(struct ib_ucontext *context, struct ib_udata *udata)
{
	return -EOPNOTSUPP;
}

static void sim_drop_ucontext(struct ib_ucontext *context)
{
}

const struct ib_device_ops sim_verbs_ops = {
	.alloc_mr = sim_alloc_mr,
	.alloc_pd = sim_accept_pd,
	.alloc_ucontext = sim_alloc_ucontext,
	.create_ah = sim_create_ah,
	.create_cq = sim_create_cq,
	.dealloc_pd = sim_accept_pd,
	.dealloc_ucontext = sim_drop_ucontext,
	.dereg_mr = sim_dereg_mr,
	.destroy_ah = sim_destroy_ah,
	.destroy_cq = sim_destroy_cq,
	.disassociate_ucontext = sim_drop_ucontext,
	.get_dma_mr = sim_get_dma_mr,
	.modify_qp = sim_modify_qp,
	.poll_cq = sim_poll_cq,
	.post_recv = sim_post_recv,
	.post_send = sim_post_send,
	.query_ah = sim_query_ah,
	.query_qp = sim_query_qp,
	.reg_user_mr = sim_reg_user_mr,
	.req_notify_cq = sim_req_notify_cq,

	INIT_RDMA_OBJ_SIZE(ib_ah, sim_ah, ibah),
	INIT_RDMA_OBJ_SIZE(ib_cq, sim_cq, ibcq),
	INIT_RDMA_OBJ_SIZE(ib_pd, sim_pd, ibpd),
	INIT_RDMA_OBJ_SIZE(ib_ucontext, sim_ucontext, ibucontext),
	COMPAT_QP_OPS,
};

/*
 * A context of @size bytes, which depend on the object's ID and their offset.
 * It takes as long as a MAD of port 1.
 * Size -1 fails with a positive number, as mlx5 can; other negatives are errnos.
 */
static int sim_fill_raw(struct sk_buff *msg, struct ib_device *ibdev,
			struct rdma_restrack_entry *res, int size)
{
	struct sim_port *port = sim_port_of(ibdev, 1);
	struct nlattr *attr;
	int i;

	spin_lock_irq(&sim_lock);
	port->calls.raw_calls++;
	spin_unlock_irq(&sim_lock);
	might_sleep();
	if (port->knobs.latency_us)
		fsleep(port->knobs.latency_us);

	if (size < 0)
		return size == -1 ? 1 : size;

	attr = nla_reserve(msg, RDMA_NLDEV_ATTR_RES_RAW, size);
	if (!attr)
		return -EMSGSIZE;
	for (i = 0; i < size; i++)
		((u8 *)nla_data(attr))[i] = res->id + 7 * i + i / 256;
	return 0;
}

static int sim_fill_qp_raw(struct sk_buff *msg, struct ib_qp *ibqp)
{
	sim_expect_alive(!to_qp(ibqp)->destroyed);
	return sim_fill_raw(msg, ibqp->device, &ibqp->res, to_qp(ibqp)->raw_size);
}

static int sim_fill_cq_raw(struct sk_buff *msg, struct ib_cq *ibcq)
{
	sim_expect_alive(to_cq(ibcq)->ring);
	return sim_fill_raw(msg, ibcq->device, &ibcq->res, to_cq(ibcq)->raw_size);
}

static int sim_fill_mr_raw(struct sk_buff *msg, struct ib_mr *ibmr)
{
	return sim_fill_raw(msg, ibmr->device, &ibmr->res,
			    container_of(ibmr, struct sim_mr, ibmr)->raw_size);
}

const struct ib_device_ops sim_raw_ops = {
	.fill_res_cq_entry_raw = sim_fill_cq_raw,
	.fill_res_mr_entry_raw = sim_fill_mr_raw,
	.fill_res_qp_entry_raw = sim_fill_qp_raw,
};
