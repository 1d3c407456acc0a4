// SPDX-License-Identifier: GPL-2.0
/* One QP, CQ or MR as text. The caller keeps it from being freed. */
#include <linux/sizes.h>
#include <net/netlink.h>
#include <rdma/rdma_netlink.h>

#include "compat/restrack.h"
#include "contexts/contexts.h"

/* Room for the largest attribute that netlink can carry. */
#define MAX_RAW_SIZE	SZ_64K

static const char * const pmactr_qp_types[] = {
	[IB_QPT_SMI] = "SMI",
	[IB_QPT_GSI] = "GSI",
	[IB_QPT_RC] = "RC",
	[IB_QPT_UC] = "UC",
	[IB_QPT_UD] = "UD",
	[IB_QPT_RAW_PACKET] = "RAW_PACKET",
	[IB_QPT_XRC_INI] = "XRC_INI",
	[IB_QPT_XRC_TGT] = "XRC_TGT",
};

static const char * const pmactr_qp_states[] = {
	[IB_QPS_RESET] = "RESET",
	[IB_QPS_INIT] = "INIT",
	[IB_QPS_RTR] = "RTR",
	[IB_QPS_RTS] = "RTS",
	[IB_QPS_SQD] = "SQD",
	[IB_QPS_SQE] = "SQE",
	[IB_QPS_ERR] = "ERR",
};

static void pmactr_put_enum(struct seq_file *m, const char *key, unsigned int value,
			    const char * const *names, size_t count)
{
	if (value < count && names[value])
		seq_printf(m, " %s %s", key, names[value]);
	else
		seq_printf(m, " %s %u", key, value);
}

/* A process chooses its own name: keep it to one word. */
static void pmactr_put_word(struct seq_file *m, const char *key, const char *text)
{
	const u8 *c;

	seq_printf(m, " %s ", key);
	for (c = text && *text ? text : "-"; *c; c++)
		seq_printf(m, *c > ' ' && *c <= '~' && *c != '\\' ? "%c" : "\\%03o", *c);
}

static void pmactr_put_cq(struct seq_file *m, const char *key, const struct ib_cq *cq)
{
	s64 id = pmactr_cq_id(cq);

	if (id >= 0)
		seq_printf(m, " %s %lld", key, id);
	else
		seq_printf(m, " %s -", key);
}

static void pmactr_print_qp(struct seq_file *m, struct ib_qp *qp, bool may_sleep, bool detail)
{
	bool ask = may_sleep && pmactr_qp_may_be_queried(qp);
	struct ib_qp_init_attr init_attr = {};
	struct ib_qp_attr attr = {};
	int err = 0;

	/* Drivers fill in all that they know. Some refuse a mask that names more than that. */
	if (ask)
		err = ib_query_qp(qp, &attr, IB_QP_STATE, &init_attr);

	seq_printf(m, " qpn %u", qp->qp_num);
	pmactr_put_enum(m, "type", qp->qp_type, pmactr_qp_types, ARRAY_SIZE(pmactr_qp_types));
	if (!ask || err)
		seq_puts(m, " state -");
	else
		pmactr_put_enum(m, "state", attr.qp_state, pmactr_qp_states,
				ARRAY_SIZE(pmactr_qp_states));
	seq_printf(m, " port %u", qp->port);
	pmactr_put_cq(m, "send_cq", qp->send_cq);
	pmactr_put_cq(m, "recv_cq", qp->recv_cq);

	if (!detail)
		return;
	if (!ask)
		seq_puts(m, " query unsafe");
	else if (err)
		seq_printf(m, " query_error %d", err);
	else
		pmactr_print_qp_attributes(m, qp, &attr);
}

/**
 * pmactr_print_object() - print an object's summary line
 * @m: the listing
 * @ibdev: its device
 * @res: a QP, CQ or MR
 * @may_sleep: the driver can be asked for a QP's state
 * @detail: add a QP's attributes, and which driver it is
 */
void pmactr_print_object(struct seq_file *m, struct ib_device *ibdev,
			 struct rdma_restrack_entry *res, bool may_sleep, bool detail)
{
	struct ib_cq *cq = container_of(res, struct ib_cq, res);
	struct ib_mr *mr = container_of(res, struct ib_mr, res);
	char comm[TASK_COMM_LEN];

	seq_printf(m, "id %u", res->id);
	if (rdma_is_kernel_res(res) || !res->task) {
		pmactr_put_word(m, "kernel", res->kern_name);
	} else {
		seq_printf(m, " pid %d", task_pid_vnr(res->task));
		get_task_comm(comm, res->task);
		pmactr_put_word(m, "comm", comm);
	}

	if (res->type == RDMA_RESTRACK_QP)
		pmactr_print_qp(m, container_of(res, struct ib_qp, res), may_sleep, detail);
	else if (res->type == RDMA_RESTRACK_CQ)
		seq_printf(m, " cqe %d users %d", cq->cqe, atomic_read(&cq->usecnt));
	else
		seq_printf(m, " iova 0x%llx length %llu lkey 0x%x rkey 0x%x", mr->iova, mr->length,
			   mr->lkey, mr->rkey);
	if (detail)
		seq_printf(m, " driver_id %u", ibdev->ops.driver_id);
	seq_putc(m, '\n');
}

static int pmactr_fill_raw(struct sk_buff *skb, const struct ib_device_ops *ops,
			   struct rdma_restrack_entry *res)
{
	if (res->type == RDMA_RESTRACK_QP && ops->fill_res_qp_entry_raw)
		return ops->fill_res_qp_entry_raw(skb, container_of(res, struct ib_qp, res));
	if (res->type == RDMA_RESTRACK_CQ && ops->fill_res_cq_entry_raw)
		return ops->fill_res_cq_entry_raw(skb, container_of(res, struct ib_cq, res));
	if (res->type == RDMA_RESTRACK_MR && ops->fill_res_mr_entry_raw)
		return ops->fill_res_mr_entry_raw(skb, container_of(res, struct ib_mr, res));
	return -EOPNOTSUPP;
}

static void pmactr_dump_attrs(struct seq_file *m, const struct sk_buff *skb)
{
	const struct nlattr *attr;
	bool empty = true;
	int rest;

	nla_for_each_attr(attr, (const struct nlattr *)skb->data, skb->len, rest) {
		if (nla_type(attr) != RDMA_NLDEV_ATTR_RES_RAW)
			seq_printf(m, "  attribute %d\n", nla_type(attr));
		seq_hex_dump(m, "  ", DUMP_PREFIX_OFFSET, 16, 1, nla_data(attr), nla_len(attr),
			     false);
		empty &= !nla_len(attr);
	}
	if (empty)
		seq_puts(m, "  no context: the driver gave 0 bytes\n");
}

static int pmactr_dump_raw(struct seq_file *m, struct ib_device *ibdev,
			   struct rdma_restrack_entry *res, unsigned int size)
{
	struct sk_buff *skb = alloc_skb(size, GFP_KERNEL | __GFP_NOWARN);
	int ret;

	if (!skb)
		return -ENOMEM;

	ret = pmactr_fill_raw(skb, &ibdev->ops, res);
	if (!ret)
		pmactr_dump_attrs(m, skb);
	consume_skb(skb);
	return ret;
}

/* Print the hardware context of a QP, CQ or MR, or the reason why there is none. */
void pmactr_print_context(struct seq_file *m, struct ib_device *ibdev,
			  struct rdma_restrack_entry *res)
{
	int ret;

	/* The firmware knows these QPs by other numbers, and mlx5 may log each refusal. */
	if (ibdev->ops.driver_id == RDMA_DRIVER_MLX5 && res->type == RDMA_RESTRACK_QP &&
	    container_of(res, struct ib_qp, res)->qp_num < 2) {
		seq_puts(m, "  no context: mlx5 cannot dump QP0 and QP1\n");
		return;
	}

	ret = pmactr_dump_raw(m, ibdev, res, NLMSG_GOODSIZE);
	if (ret == -EMSGSIZE)
		ret = pmactr_dump_raw(m, ibdev, res, MAX_RAW_SIZE);

	if (ret == -EOPNOTSUPP)
		seq_puts(m, "  no context: not supported by the driver\n");
	else if (ret)
		seq_printf(m, "  no context: error %d\n", ret);
}
