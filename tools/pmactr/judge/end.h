/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_END_H
#define PMACTR_JUDGE_END_H

#include "limits.h"
#include "records/cable.h"
#include "records/port.h"

enum fault {
	FAULT_BIT_ERRORS,	/* the rates that FEC suggests */
	FAULT_LANE,		/* one lane needs far more correcting than the others */
	FAULT_RISE,		/* a counter rose */
	FAULT_SATURATED,	/* a counter stands at its ceiling */
	FAULT_DEGRADED,
	FAULT_DOWN,
	FAULT_INACTIVE,		/* the link is up, but no subnet manager has made it active */
	FAULT_SILENT,		/* there is no good reading */
};

/* One thing that is wrong with a port, or that explains what is. */
struct finding {
	enum fault fault;
	enum level level;
	int counter;		/* or NONE */

	/* For a rise. */
	__u64 count;		/* since the baseline */
	__u64 age_ms;
	__u64 whole_count;	/* since the port's start */
	__u64 recent;		/* within the limit's time */
	struct limit limit;	/* the one that it has passed, or may have */

	/* For a lane, beside its counter and count. */
	__u64 usual;		/* the median of the others */

	/* For bit errors. */
	double raw_rate;
	double effective_rate;
};

/* One end of a cable: what is kept of a port in order to judge it. */
struct end {
	struct port_id id;
	enum pmactr_state state;
	__u64 age_ms;
	bool infiniband;
	struct link link;
	enum since since;
	bool was_down;		/* at the baseline */
	bool named;		/* by its number, so it is meant to be in use */

	const struct cable *cable;	/* as it was discovered, or NULL */
	struct end *far;		/* or NULL, if that is not counted or not selected */

	struct {
		struct finding *at;
		size_t count;
	} findings;		/* the worst first */
	enum level level;
	unsigned int best_mbps;	/* of a link that is degraded */
	size_t nr_silent;	/* if it speaks for more ports than itself */
};

struct ends {
	struct end *at;
	size_t count;
};

#endif
