/* SPDX-License-Identifier: GPL-2.0 */
/*
 * COMPAT_QP_OPS, for the simulated adapter. Include this after sim_create_qp() and
 * sim_destroy_qp(), which expect ib_core to allocate and free a struct sim_qp.
 */
#ifndef SIM_QP_OPS_H
#define SIM_QP_OPS_H

#ifdef PMACTR_HAVE_CORE_ALLOCATES_QP
#define COMPAT_QP_OPS \
	.create_qp = sim_create_qp, .destroy_qp = sim_destroy_qp, \
	INIT_RDMA_OBJ_SIZE(ib_qp, sim_qp, ibqp)
#else
static struct ib_qp *compat_create_qp(struct ib_pd *pd, struct ib_qp_init_attr *attr,
				      struct ib_udata *udata)
{
	struct sim_qp *qp = kzalloc_obj(*qp, GFP_KERNEL);
	int err;

	if (!qp)
		return ERR_PTR(-ENOMEM);

	qp->ibqp.device = pd->device;
	qp->ibqp.port = attr->port_num;
	err = sim_create_qp(&qp->ibqp, attr, udata);
	if (!err)
		return &qp->ibqp;

	kfree(qp);
	return ERR_PTR(err);
}

static int compat_destroy_qp(struct ib_qp *ibqp, struct ib_udata *udata)
{
	sim_destroy_qp(ibqp, udata);
	kfree(container_of(ibqp, struct sim_qp, ibqp));
	return 0;
}

#define COMPAT_QP_OPS	.create_qp = compat_create_qp, .destroy_qp = compat_destroy_qp
#endif

#endif
