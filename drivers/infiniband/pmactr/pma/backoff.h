/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PMA_BACKOFF_H
#define PMACTR_PMA_BACKOFF_H

#include <linux/ktime.h>

/* Failures in a row that make a node or an attribute "failing". */
#define PMACTR_TRIES		3

#define PMACTR_RETRY_MS		10U
#define PMACTR_MIN_BACKOFF_MS	125U
#define PMACTR_MAX_BACKOFF_MS	60000U

/**
 * struct pmactr_backoff - when to try again; all zeros after a success
 * @retry_at: not before this time; KTIME_MAX for not until a port event
 * @failures: in a row
 */
struct pmactr_backoff {
	ktime_t retry_at;
	unsigned int failures;
};

static inline bool pmactr_is_failing(const struct pmactr_backoff *backoff)
{
	return backoff->failures >= PMACTR_TRIES;
}

/* The present pause between tries, or 0 if it is not failing. */
static inline unsigned int pmactr_backoff_ms(const struct pmactr_backoff *backoff)
{
	if (!pmactr_is_failing(backoff))
		return 0;
	return min(PMACTR_MIN_BACKOFF_MS << min(backoff->failures - PMACTR_TRIES, 16U),
		   PMACTR_MAX_BACKOFF_MS);
}

static inline void pmactr_backoff_fail(struct pmactr_backoff *backoff, ktime_t now)
{
	backoff->failures++;
	backoff->retry_at = ktime_add_ms(now, pmactr_backoff_ms(backoff) ?: PMACTR_RETRY_MS);
}

/* For what can be done without: the pause is four times as long each time, up to an hour. */
static inline void pmactr_backoff_rest(struct pmactr_backoff *backoff, unsigned int first_ms,
				       ktime_t now)
{
	u64 ms = (u64)first_ms << 2 * min(backoff->failures, 8U);

	backoff->failures++;
	backoff->retry_at = ktime_add_ms(now, min_t(u64, ms, 3600 * MSEC_PER_SEC));
}

static inline void pmactr_backoff_reset(struct pmactr_backoff *backoff)
{
	*backoff = (struct pmactr_backoff){};
}

#endif
