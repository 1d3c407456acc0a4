/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_CONTEXTS_LISTING_H
#define PMACTR_CONTEXTS_LISTING_H

#include <linux/dcache.h>
#include <rdma/ib_verbs.h>

void pmactr_listing_module_init(void);
void pmactr_listing_add(struct ib_device *ibdev, struct dentry *dir);

#endif
