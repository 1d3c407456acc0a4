// SPDX-License-Identifier: GPL-2.0
/* The module's own statistics, its last errors, and its messages in the kernel log. */
#include <linux/ratelimit.h>

#include "mad/stats.h"

#define ROUTE_TEXT	32

/* All ports share one rate limit, so that a dead switch cannot flood the log. */
static DEFINE_RATELIMIT_STATE(pmactr_log_limit, 60 * HZ, 20);

bool pmactr_may_log(void)
{
	return ___ratelimit(&pmactr_log_limit, KBUILD_MODNAME);
}

static enum pmactr_stat pmactr_outcome(int err)
{
	switch (err) {
	case 0:
		return PMACTR_STAT_REPLIES;
	case -ETIMEDOUT:
		return PMACTR_STAT_TIMEOUTS;
	case -EBUSY:
		return PMACTR_STAT_BUSY;
	case -EREMCHG:
		return PMACTR_STAT_REDIRECTS;
	case -EREMOTEIO:
		return PMACTR_STAT_REFUSALS;
	case -EBADMSG:
		return PMACTR_STAT_BAD_REPLIES;
	default:
		return PMACTR_STAT_OTHER_ERRORS;
	}
}

/* Count an attempt that has ended. @remote says that it went to a watched node. */
void pmactr_stats_attempt(struct pmactr_stats *stats, bool remote,
			  const struct pmactr_request *request)
{
	const struct pmactr_attempt *attempt = &request->attempt;
	u64 latency_us = attempt->err ? 0 : ktime_us_delta(request->ended_at, attempt->sent_at);
	struct pmactr_outcomes *outcomes = &stats->outcomes[remote];

	spin_lock(&stats->lock);
	if (attempt->err)
		stats->errors[stats->failures++ % PMACTR_KEPT_ERRORS] = *attempt;

	if (pmactr_is_sa(&attempt->query)) {
		outcomes->n[PMACTR_STAT_PATHS]++;
	} else {
		outcomes->n[attempt->query.clear ? PMACTR_STAT_SETS : PMACTR_STAT_GETS]++;
		outcomes->n[pmactr_outcome(attempt->err)]++;
		if (pmactr_is_smp(&attempt->query) && attempt->err != -EPERM)
			outcomes->n[PMACTR_STAT_SMPS]++;
		outcomes->latency_sum_us += latency_us;
		outcomes->latency_max_us = max(outcomes->latency_max_us, latency_us);
	}
	spin_unlock(&stats->lock);
}

/* Count a sweep that succeeded. @remote says that it was of a watched node. */
void pmactr_stats_sweep(struct pmactr_stats *stats, bool remote)
{
	spin_lock(&stats->lock);
	stats->outcomes[remote].n[PMACTR_STAT_SWEEPS]++;
	spin_unlock(&stats->lock);
}

static const char *pmactr_route_text(const struct pmactr_attempt *attempt, char *text)
{
	if (attempt->direct)
		return "direct";

	if (pmactr_is_sa(&attempt->query))
		snprintf(text, ROUTE_TEXT, "path 0x%016llx", attempt->query.guid);
	else if (pmactr_is_directed(&attempt->query))
		snprintf(text, ROUTE_TEXT, "route 0,%u", attempt->query.exit_port);
	else
		snprintf(text, ROUTE_TEXT, "lid %u", attempt->to.lid);
	return text;
}

/* Describe an attempt on one line in @text, which has PMACTR_ATTEMPT_TEXT bytes. */
const char *pmactr_attempt_text(const struct pmactr_attempt *attempt, char *text)
{
	const struct pmactr_query *query = &attempt->query;
	char route[ROUTE_TEXT];

	snprintf(text, PMACTR_ATTEMPT_TEXT,
		 "%s port %u method %s class 0x%02x attr 0x%04x tid 0x%016llx status 0x%04x error %pe",
		 pmactr_route_text(attempt, route), query->port, query->clear ? "Set" : "Get",
		 query->mgmt_class, query->attr, attempt->tid, attempt->status,
		 ERR_PTR(attempt->err));
	return text;
}

/* Log that a PMA has started to fail with @attempt, or has recovered. */
void pmactr_log_change(struct ib_device *ibdev, u32 port, bool failing,
		       const struct pmactr_attempt *attempt)
{
	char text[PMACTR_ATTEMPT_TEXT];

	if (!pmactr_may_log())
		return;
	if (failing)
		ibdev_warn(ibdev, "pmactr: port %u: failing: %s\n", port,
			   pmactr_attempt_text(attempt, text));
	else
		ibdev_info(ibdev, "pmactr: port %u: recovered: %s\n", port,
			   pmactr_route_text(attempt, text));
}
