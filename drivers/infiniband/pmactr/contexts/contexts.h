/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_CONTEXTS_CONTEXTS_H
#define PMACTR_CONTEXTS_CONTEXTS_H

#include <linux/debugfs.h>
#include <linux/seq_file.h>
#include <rdma/ib_verbs.h>

/* listing.c */
void pmactr_listing_module_init(void);
void pmactr_listing_add(struct ib_device *ibdev, struct dentry *dir);

/* print.c */
void pmactr_print_object(struct seq_file *m, struct ib_device *ibdev,
			 struct rdma_restrack_entry *res, bool may_sleep, bool detail);
void pmactr_print_context(struct seq_file *m, struct ib_device *ibdev,
			  struct rdma_restrack_entry *res);

/* attributes.c */
bool pmactr_qp_may_be_queried(const struct ib_qp *qp);
void pmactr_print_qp_attributes(struct seq_file *m, const struct ib_qp *qp,
				const struct ib_qp_attr *attr);

#endif
