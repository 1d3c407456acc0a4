// SPDX-License-Identifier: GPL-2.0
/* Kernel-owned QPs, CQs and MRs in bulk, with IDs from all over their range. */
#include "sim.h"

struct sim_objects {
	struct list_head list;
	struct ib_cq *cq;
	struct ib_qp *qp;
	struct ib_mr *mr;
	bool connected;
};

static void sim_scatter(struct ib_device *ibdev, enum rdma_restrack_type type)
{
	pmactr_restrack_root(ibdev, type)->next_id = get_random_u32();
}

/* An adapter that speaks only plain Ethernet has no RC QPs. */
static enum ib_qp_type sim_qp_type(struct sim_node *node)
{
	return node->kind->core_caps == RDMA_CORE_PORT_RAW_PACKET ? IB_QPT_RAW_PACKET : IB_QPT_RC;
}

static int sim_create_one(struct sim_node *node, struct sim_objects *objects)
{
	struct ib_qp_init_attr qp_attr = {
		.qp_type = sim_qp_type(node),
		.cap = { .max_send_wr = 16, .max_recv_wr = 16,
			 .max_send_sge = 1, .max_recv_sge = 1 },
	};
	struct ib_cq_init_attr cq_attr = { .cqe = 2 };

	sim_scatter(node->ibdev, RDMA_RESTRACK_CQ);
	objects->cq = ib_create_cq(node->ibdev, NULL, NULL, NULL, &cq_attr);
	if (IS_ERR(objects->cq))
		return PTR_ERR(objects->cq);

	qp_attr.send_cq = objects->cq;
	qp_attr.recv_cq = objects->cq;
	objects->qp = ib_create_qp(node->pd, &qp_attr);
	if (IS_ERR(objects->qp))
		return PTR_ERR(objects->qp);

	sim_scatter(node->ibdev, RDMA_RESTRACK_MR);
	objects->mr = ib_alloc_mr(node->pd, IB_MR_TYPE_MEM_REG, 1);
	return PTR_ERR_OR_ZERO(objects->mr);
}

/* Add @count of each kind. */
int sim_create_objects(struct sim_node *node, unsigned int count)
{
	struct sim_objects *objects;
	int err = 0;

	if (!node->pd) {
		struct ib_pd *pd = ib_alloc_pd(node->ibdev, 0);

		if (IS_ERR(pd))
			return PTR_ERR(pd);
		node->pd = pd;
	}

	while (!err && count--) {
		objects = kzalloc_obj(*objects, GFP_KERNEL);
		if (!objects)
			return -ENOMEM;
		list_add(&objects->list, &node->objects);
		err = sim_create_one(node, objects);
		cond_resched();
	}
	return err;
}

/* The far end of a connected QP is the QP of the next number, at LID 42. */
static int sim_connect(struct ib_qp *qp)
{
	static const int masks[] = {
		[IB_QPS_INIT] = IB_QP_PKEY_INDEX | IB_QP_PORT | IB_QP_ACCESS_FLAGS,
		[IB_QPS_RTR] = IB_QP_AV | IB_QP_PATH_MTU | IB_QP_DEST_QPN | IB_QP_RQ_PSN |
			       IB_QP_MAX_DEST_RD_ATOMIC | IB_QP_MIN_RNR_TIMER,
		[IB_QPS_RTS] = IB_QP_SQ_PSN | IB_QP_TIMEOUT | IB_QP_RETRY_CNT | IB_QP_RNR_RETRY |
			       IB_QP_MAX_QP_RD_ATOMIC,
	};
	struct ib_qp_attr attr = {
		.port_num = 1, .path_mtu = IB_MTU_2048, .dest_qp_num = qp->qp_num + 1,
		.sq_psn = 1000, .rq_psn = 2000, .timeout = 18, .retry_cnt = 6, .rnr_retry = 5,
		.min_rnr_timer = 12,
		.ah_attr = { .type = RDMA_AH_ATTR_TYPE_IB, .port_num = 1, .sl = 3, .ib.dlid = 42 },
	};
	int err = 0;

	for (attr.qp_state = IB_QPS_INIT; !err && attr.qp_state <= IB_QPS_RTS; attr.qp_state++)
		err = ib_modify_qp(qp, &attr, IB_QP_STATE | masks[attr.qp_state]);
	return err;
}

/* Take the QPs of an InfiniBand adapter to RTS, if they are not there yet. */
int sim_connect_objects(struct sim_node *node)
{
	struct sim_objects *objects;
	int err = 0;

	list_for_each_entry(objects, &node->objects, list) {
		if (!err && !objects->connected)
			err = sim_connect(objects->qp);
		objects->connected = !err;
	}
	return err;
}

void sim_destroy_objects(struct sim_node *node)
{
	struct sim_objects *objects, *next;

	list_for_each_entry_safe(objects, next, &node->objects, list) {
		if (!IS_ERR_OR_NULL(objects->mr))
			ib_dereg_mr(objects->mr);
		if (!IS_ERR_OR_NULL(objects->qp))
			ib_destroy_qp(objects->qp);
		if (!IS_ERR_OR_NULL(objects->cq))
			ib_destroy_cq(objects->cq);
		list_del(&objects->list);
		kfree(objects);
		cond_resched();
	}

	if (node->pd)
		ib_dealloc_pd(node->pd);
	node->pd = NULL;
	node->work = (struct sim_work){};
}
