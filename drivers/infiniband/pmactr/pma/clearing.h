/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_CLEARING_H
#define PMACTR_PMA_CLEARING_H

#include "pma/tally.h"

#define PMACTR_MIN_POLL_MS	10U

void pmactr_pace_observe(struct pmactr_tally *tally, const struct pmactr_reading *reading,
			 ktime_t now);
unsigned long pmactr_pace_to_clear(const struct pmactr_tally *tally, unsigned int interval_ms,
				   ktime_t now);
unsigned int pmactr_pace_poll_ms(const struct pmactr_tally *tally, ktime_t now);

#endif
