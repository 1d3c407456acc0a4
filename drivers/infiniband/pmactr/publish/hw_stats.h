/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_HW_STATS_H
#define PMACTR_PUBLISH_HW_STATS_H

#include "compat/provider.h"
#include "ports/port.h"

/**
 * struct pmactr_hw_stats - what one port of a companion lists, for one registration
 * @port: the adapter's port
 * @standard: the standard counters that it has
 * @enabled: the optional counters that ib_core regards as enabled
 * @count: the number of entries in @ids and @descs
 * @ids: the counters, in the common numbering
 * @descs: their names and flags, for ib_core
 */
struct pmactr_hw_stats {
	struct pmactr_port *port;
	unsigned long standard;
	atomic64_t enabled;
	unsigned int count;
	u8 ids[PMACTR_ALL_COUNTERS];
	struct rdma_stat_desc descs[PMACTR_ALL_COUNTERS];
};

void pmactr_hw_stats_init(struct pmactr_hw_stats *list, struct pmactr_port *port);
bool pmactr_hw_stats_serve(const struct pmactr_hw_stats *old, const struct pmactr_hw_stats *new);
struct rdma_hw_stats *pmactr_hw_stats_alloc(struct pmactr_hw_stats *list);
int pmactr_hw_stats_get(const struct pmactr_hw_stats *list, struct rdma_hw_stats *stats);
void pmactr_hw_stats_modify(struct pmactr_hw_stats *list, unsigned int index, bool enable);

#endif
