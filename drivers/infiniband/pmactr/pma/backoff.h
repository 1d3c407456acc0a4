/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one rule for failures. Whatever fails is tried again, at first at once and
 * then at pauses that double. Nothing is ever given up. The pause grows to a minute
 * for what has worked before, and to an hour for what never has.
 */
#ifndef PMACTR_PMA_BACKOFF_H
#define PMACTR_PMA_BACKOFF_H

#include <linux/ktime.h>

/* After this many failures in a row, a node or a job is "failing" and the pauses begin. */
#define PMACTR_TRIES		3

#define PMACTR_RETRY_MS		10U
#define PMACTR_MIN_BACKOFF_MS	125U
#define PMACTR_MAX_BACKOFF_MS	60000U
#define PMACTR_MAX_FUTILE_MS	3600000U

/* When to try something again. */
struct pmactr_backoff {
	ktime_t retry_at;	/* not before this time */
	unsigned int failures;	/* the number of failures in a row */
	short err;		/* the errno of the last try, or 0 if that did not fail */
	bool worked;		/* it has succeeded at some time */
};

static inline bool pmactr_is_failing(const struct pmactr_backoff *backoff)
{
	return backoff->failures >= PMACTR_TRIES;
}

/* Return the present pause between tries, or 0 if it is not failing. */
static inline unsigned int pmactr_backoff_ms(const struct pmactr_backoff *backoff)
{
	if (!pmactr_is_failing(backoff))
		return 0;
	return min(PMACTR_MIN_BACKOFF_MS << min(backoff->failures - PMACTR_TRIES, 16U),
		   backoff->worked ? PMACTR_MAX_BACKOFF_MS : PMACTR_MAX_FUTILE_MS);
}

static inline void pmactr_backoff_fail(struct pmactr_backoff *backoff, int err, ktime_t now)
{
	backoff->failures++;
	backoff->err = err;
	backoff->retry_at = ktime_add_ms(now, pmactr_backoff_ms(backoff) ?: PMACTR_RETRY_MS);
}

static inline void pmactr_backoff_succeed(struct pmactr_backoff *backoff)
{
	*backoff = (struct pmactr_backoff){ .worked = true };
}

/* End the pause, because the cause of the failures may have gone. */
static inline void pmactr_backoff_reset(struct pmactr_backoff *backoff)
{
	backoff->retry_at = 0;
	backoff->failures = 0;
}

/* Forget the failures altogether, because what failed is no longer needed. */
static inline void pmactr_backoff_forget(struct pmactr_backoff *backoff)
{
	*backoff = (struct pmactr_backoff){ .worked = backoff->worked };
}

#endif
