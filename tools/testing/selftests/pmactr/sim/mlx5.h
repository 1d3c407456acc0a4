/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_SIM_MLX5_H
#define PMACTR_SIM_MLX5_H

#include <rdma/ib_verbs.h>

#include "work.h"

int sim_mlx5_dump_qp(struct sk_buff *msg, const struct ib_qp *qp, const struct ib_qp_attr *attr,
		     const struct sim_work *work);
int sim_mlx5_dump_cq(struct sk_buff *msg, const struct ib_cq *cq, const struct sim_work *work);
int sim_mlx5_dump_mr(struct sk_buff *msg, const struct ib_mr *mr);

#endif
