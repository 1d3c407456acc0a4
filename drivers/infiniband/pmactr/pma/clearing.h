/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_CLEARING_H
#define PMACTR_PMA_CLEARING_H

#include "pma/tally.h"

#define PMACTR_MIN_POLL_MS	10U

void pmactr_clearing_observe(struct pmactr_tally *tally, const struct pmactr_reading *reading,
			     unsigned int interval_ms, ktime_t now);
unsigned long pmactr_clearing_due(const struct pmactr_tally *tally, unsigned long counters,
				  unsigned int interval_ms, ktime_t now);
unsigned int pmactr_clearing_poll_ms(const struct pmactr_tally *tally, unsigned long counters);

#endif
