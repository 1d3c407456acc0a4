/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_CONTEXTS_ATTRIBUTES_H
#define PMACTR_CONTEXTS_ATTRIBUTES_H

#include <linux/seq_file.h>
#include <rdma/ib_verbs.h>

bool pmactr_qp_may_be_queried(const struct ib_qp *qp);
void pmactr_print_qp_attributes(struct seq_file *m, const struct ib_qp *qp,
				const struct ib_qp_attr *attr);

#endif
