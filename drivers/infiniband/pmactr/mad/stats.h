/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_MAD_STATS_H
#define PMACTR_MAD_STATS_H

#include <linux/spinlock.h>

#include "mad/request.h"

#define PMACTR_KEPT_ERRORS	32
#define PMACTR_ATTEMPT_TEXT	144

enum pmactr_stat {
	PMACTR_STAT_SWEEPS,
	PMACTR_STAT_GETS,
	PMACTR_STAT_SETS,
	PMACTR_STAT_REPLIES,
	PMACTR_STAT_TIMEOUTS,
	PMACTR_STAT_BUSY,
	PMACTR_STAT_REDIRECTS,
	PMACTR_STAT_REFUSALS,
	PMACTR_STAT_BAD_REPLIES,
	PMACTR_STAT_OTHER_ERRORS,
	PMACTR_STAT_SMPS,
	PMACTR_STAT_PATHS,
	PMACTR_STATS
};

/* The module's own statistics, never published as counters. */
struct pmactr_outcomes {
	u64 n[PMACTR_STATS];	/* the counts, indexed by enum pmactr_stat */
	u64 latency_sum_us;	/* the sum of the latencies of all good replies */
	u64 latency_max_us;	/* the latency of the slowest good reply */
};

/**
 * struct pmactr_stats - what happened to the requests sent from one port
 * @lock: guards all fields
 * @outcomes: for the port itself, then for the remote ports behind it
 * @failures: how many attempts have failed, which also gives the next slot of @errors
 * @errors: a ring of the last attempts that failed
 */
struct pmactr_stats {
	spinlock_t lock;	/* no other lock is taken under it */
	struct pmactr_outcomes outcomes[2];
	unsigned long failures;
	struct pmactr_attempt errors[PMACTR_KEPT_ERRORS];
};

void pmactr_stats_attempt(struct pmactr_stats *stats, bool remote,
			  const struct pmactr_request *request);
void pmactr_stats_sweep(struct pmactr_stats *stats, bool remote);
const char *pmactr_attempt_text(const struct pmactr_attempt *attempt, char *text);
bool pmactr_may_log(void);
void pmactr_log_change(struct ib_device *ibdev, u32 port, bool failing,
		       const struct pmactr_attempt *attempt);

#endif
