/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_CONTEXTS_PRINT_H
#define PMACTR_CONTEXTS_PRINT_H

#include <linux/seq_file.h>
#include <rdma/ib_verbs.h>

void pmactr_print_object(struct seq_file *m, struct ib_device *ibdev,
			 struct rdma_restrack_entry *res, bool may_sleep, bool detail);
void pmactr_print_context(struct seq_file *m, struct ib_device *ibdev,
			  struct rdma_restrack_entry *res);

#endif
