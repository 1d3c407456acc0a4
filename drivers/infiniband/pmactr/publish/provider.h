/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PUBLISH_PROVIDER_H
#define PMACTR_PUBLISH_PROVIDER_H

#include "compat/port_stats.h"
#include "ports/port.h"

/**
 * struct pmactr_provider - what pmactr gives ib_core for one port of an adapter
 * @port: that port
 * @lock: held to change the fields below
 * @present: the standard counters that the port has
 * @cleared: those that pmactr has cleared, or is about to
 * @listed: the standard counters in @stats, which is registered if there are any
 * @stats: the totals, for hw_counters/ and for netlink
 * @ids: which counter each of its values is
 * @descs: their names and flags
 * @served: the counters whose entry in @files is registered
 * @files: the files of counters/
 */
struct pmactr_provider {
	struct pmactr_port *port;
	struct mutex lock;	/* no reader of a file takes it */
	unsigned long present;
	unsigned long cleared;

	unsigned long listed;
	struct ib_port_stats stats;
	u8 ids[PMACTR_ALL_COUNTERS];
	struct rdma_stat_desc descs[PMACTR_ALL_COUNTERS];

	unsigned long served;
	struct pmactr_served_file {
		struct ib_port_counter counter;
		struct pmactr_provider *provider;
		ktime_t since;
	} files[PMACTR_COUNTERS];
};

void pmactr_provider_init(struct pmactr_provider *provider, struct pmactr_port *port);
int pmactr_provider_sync(struct pmactr_provider *provider, unsigned long present,
			 unsigned long cleared);
int pmactr_provider_apply(struct pmactr_provider *provider);
void pmactr_provider_module_init(void);

#endif
