/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_HISTORY_H
#define PMACTR_PMA_HISTORY_H

#include "pma/tally.h"

/**
 * struct pmactr_history - when the totals of one port began, and last rose
 * @start_time_ms: wall-clock time of the first reading, which the port's owner sets
 * @initial: by counter, the first reading
 * @rose_at: by counter, the last reading that added to it, or 0; not for traffic
 */
struct pmactr_history {
	u64 start_time_ms;
	u64 initial[PMACTR_MAX_COUNTERS];
	ktime_t rose_at[PMACTR_MAX_COUNTERS];
};

/**
 * struct pmactr_news - what a newer tally of a port says, as sets of counters
 * @first: read for the first time
 * @errors: error counters that rose
 * @cleared: lowered by someone else
 * @saturated: reached their ceiling
 * @link: the link has changed
 */
struct pmactr_news {
	unsigned long first;
	unsigned long errors;
	unsigned long cleared;
	unsigned long saturated;
	bool link;
};

bool pmactr_history_note(struct pmactr_history *history, const struct pmactr_tally *old,
			 const struct pmactr_tally *new, struct pmactr_news *news);

#endif
