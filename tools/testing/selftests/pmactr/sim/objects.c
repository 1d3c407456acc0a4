// SPDX-License-Identifier: GPL-2.0
/* Kernel-owned QPs, CQs and MRs in bulk, with IDs from all over their range. */
#include "sim.h"

struct sim_objects {
	struct list_head list;
	struct ib_cq *cq;
	struct ib_qp *qp;
	struct ib_mr *mr;
};

static void sim_scatter(struct ib_device *ibdev, enum rdma_restrack_type type)
{
	pmactr_restrack_root(ibdev, type)->next_id = get_random_u32();
}

/* An adapter that speaks only plain Ethernet has no RC QPs. */
static enum ib_qp_type sim_qp_type(struct sim_adapter *adapter)
{
	return adapter->node->kind->core_caps == RDMA_CORE_PORT_RAW_PACKET ? IB_QPT_RAW_PACKET :
									     IB_QPT_RC;
}

static int sim_create_one(struct sim_adapter *adapter, struct sim_objects *objects)
{
	struct ib_qp_init_attr qp_attr = { .qp_type = sim_qp_type(adapter) };
	struct ib_cq_init_attr cq_attr = { .cqe = 2 };

	sim_scatter(&adapter->ibdev, RDMA_RESTRACK_CQ);
	objects->cq = ib_create_cq(&adapter->ibdev, NULL, NULL, NULL, &cq_attr);
	if (IS_ERR(objects->cq))
		return PTR_ERR(objects->cq);

	qp_attr.send_cq = objects->cq;
	qp_attr.recv_cq = objects->cq;
	objects->qp = ib_create_qp(adapter->pd, &qp_attr);
	if (IS_ERR(objects->qp))
		return PTR_ERR(objects->qp);

	sim_scatter(&adapter->ibdev, RDMA_RESTRACK_MR);
	objects->mr = ib_alloc_mr(adapter->pd, IB_MR_TYPE_MEM_REG, 1);
	return PTR_ERR_OR_ZERO(objects->mr);
}

/* Add @count of each kind. */
int sim_create_objects(struct sim_adapter *adapter, unsigned int count)
{
	struct sim_objects *objects;
	int err = 0;

	if (!adapter->pd) {
		struct ib_pd *pd = ib_alloc_pd(&adapter->ibdev, 0);

		if (IS_ERR(pd))
			return PTR_ERR(pd);
		adapter->pd = pd;
	}

	while (!err && count--) {
		objects = kzalloc_obj(*objects, GFP_KERNEL);
		if (!objects)
			return -ENOMEM;
		list_add(&objects->list, &adapter->objects);
		err = sim_create_one(adapter, objects);
		cond_resched();
	}
	return err;
}

void sim_destroy_objects(struct sim_adapter *adapter)
{
	struct sim_objects *objects, *next;

	list_for_each_entry_safe(objects, next, &adapter->objects, list) {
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

	if (adapter->pd)
		ib_dealloc_pd(adapter->pd);
	adapter->pd = NULL;
}
