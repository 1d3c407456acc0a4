/* SPDX-License-Identifier: GPL-2.0 */
/* Access to ib_core's private table of QPs, CQs and MRs, and what a reference protects. */
#ifndef PMACTR_COMPAT_RESTRACK_H
#define PMACTR_COMPAT_RESTRACK_H

#include <linux/slab.h>
#include <rdma/ib_verbs.h>

/* dev->res is an array of this structure, which is in ib_core's private restrack.h. */
struct pmactr_restrack_root {
	struct xarray xa;
	u32 next_id;
};

static inline struct pmactr_restrack_root *pmactr_restrack_root(struct ib_device *ibdev,
								enum rdma_restrack_type type)
{
	return (struct pmactr_restrack_root *)ibdev->res + type;
}

/* Check that layout on a device that has no resources yet, within its allocation. */
static inline bool pmactr_restrack_fits(struct ib_device *blank)
{
	enum rdma_restrack_type type;

	if (ksize(blank->res) < RDMA_RESTRACK_MAX * sizeof(struct pmactr_restrack_root))
		return false;

	for (type = 0; type < RDMA_RESTRACK_MAX; type++) {
		struct pmactr_restrack_root *root = pmactr_restrack_root(blank, type);

		if (root->xa.xa_flags != XA_FLAGS_ALLOC || !xa_empty(&root->xa) || root->next_id)
			return false;
	}
	return true;
}

/*
 * Return the ID of a referenced QP's @cq, or -1 if it has none or may have been freed. An ib_core
 * without rdma_restrack_begin_del() has the driver destroy a QP before it waits for references,
 * so a reference keeps at most the QP's own memory, and nothing that it points to.
 */
static inline s64 pmactr_cq_id(const struct ib_cq *cq)
{
#ifdef PMACTR_HAVE_RESTRACK_BEGIN_DEL
	if (cq && cq->res.valid && !cq->res.no_track)
		return cq->res.id;
#endif
	return -1;
}

#ifdef PMACTR_HAVE_RESTRACK_BEGIN_DEL
static inline unsigned long pmactr_restrack_holdable(struct ib_device *blank)
{
	return BIT(RDMA_RESTRACK_QP) | BIT(RDMA_RESTRACK_CQ) | BIT(RDMA_RESTRACK_MR);
}
#else
/* Exported, but declared in a private header. */
void rdma_restrack_new(struct rdma_restrack_entry *res, enum rdma_restrack_type type);
void rdma_restrack_add(struct rdma_restrack_entry *res);
void rdma_restrack_del(struct rdma_restrack_entry *res);

/*
 * Return BIT(@type) if deleting such an entry waits for its references. A kernel that does not
 * wait leaves the entry marked as valid.
 */
static inline unsigned long pmactr_restrack_try(struct rdma_restrack_entry *res,
						enum rdma_restrack_type type)
{
	bool added;

	rdma_restrack_new(res, type);
	rdma_restrack_add(res);
	added = res->valid;
	rdma_restrack_del(res);
	return added && !res->valid ? BIT(type) : 0;
}

/*
 * Return the types of object that are not freed while referenced. Linux 5.10 frees
 * QPs and MRs regardless. No header shows that, so try it on a device that has no resources.
 */
static inline unsigned long pmactr_restrack_holdable(struct ib_device *blank)
{
	struct ib_qp *qp = kzalloc_obj(*qp, GFP_KERNEL);
	struct ib_mr *mr = kzalloc_obj(*mr, GFP_KERNEL);
	unsigned long types = BIT(RDMA_RESTRACK_CQ);

	if (qp && mr) {
		qp->device = blank;
		mr->device = blank;
		types |= pmactr_restrack_try(&qp->res, RDMA_RESTRACK_QP);
		types |= pmactr_restrack_try(&mr->res, RDMA_RESTRACK_MR);
	}
	kfree(qp);
	kfree(mr);
	return types;
}
#endif

#endif
