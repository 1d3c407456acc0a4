/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A client's statistics on a port. The patch in the folder "patches" gives ib_core this
 * interface, and documents it. On any other kernel, port_stats.c imitates its sysfs part.
 */
#ifndef PMACTR_COMPAT_PORT_STATS_H
#define PMACTR_COMPAT_PORT_STATS_H

#include "provider.h"
#include "sysfs.h"

#ifdef PMACTR_HAVE_IB_PORT_STATS_H
#include <rdma/ib_port_stats.h>
#else
struct ib_port_stats {
	struct rdma_hw_stats *stats;
	void (*update)(struct ib_port_stats *ps);

	struct pmactr_added_file *files;
	bool made_dir;
};

struct ib_port_counter {
	const char *name;
	int (*read)(struct ib_port_counter *counter, u64 *value);
	u64 handover;

	struct ib_port_attribute attr;
	struct attribute *original;
	struct completion handed_over;
};

int ib_port_register_stats(struct ib_device *ibdev, u32 port_num, struct ib_port_stats *ps);
void ib_port_unregister_stats(struct ib_device *ibdev, u32 port_num, struct ib_port_stats *ps);
int ib_port_register_counter(struct ib_device *ibdev, u32 port_num,
			     struct ib_port_counter *counter);
void ib_port_unregister_counter(struct ib_device *ibdev, u32 port_num,
				struct ib_port_counter *counter);
#endif

#endif
