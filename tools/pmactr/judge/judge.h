/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_JUDGE_JUDGE_H
#define PMACTR_JUDGE_JUDGE_H

#include "kernel/kernel.h"
#include "limits.h"
#include "store/store.h"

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
	size_t nr_silent;	/* how many silent ports its one finding stands for */
};

struct ends {
	struct end *at;
	size_t count;
};

/* A local port, and the port that is taken for the far end of its cable. */
struct own_cable {
	struct port_id near;
	struct port_id far;	/* "remote" is false if none was found, or a peer gives it */
	bool no_smps;
};

struct cabling {
	struct cables discovered;
	struct {
		struct own_cable *at;
		size_t count;
	} own;
};

/* cables.c */
char *walk_cables(const struct selection *selection, struct cabling *cabling, port_cb_t callback,
		  void *data);
void join_ends(struct ends *ends, const struct cabling *cabling);
void free_cabling(struct cabling *cabling);

/* fetch.c */
enum fetch_flags {
	FETCH_FRESH = 1,	/* wait a little for the next reading of remote ports */
	FETCH_JUDGED = 2,	/* decide which links are degraded, and which ports are far ends */
};

char *fetch_ports(const struct selection *selection, unsigned int flags, struct ports *ports);

/* survey.c: the selected ports, joined by their cables and judged. */
struct survey {
	struct ends ends;
	struct cabling cabling;
};

char *take_survey(const struct selection *selection, const struct baseline *baseline,
		  const struct limits *limits, struct survey *survey);
void free_survey(struct survey *survey);

/* fec.c, recent.c and states.c */
void judge_fec(struct end *end, const struct port *port, const struct remembered *then);
char *judge_counters(struct ends *ends, const struct limits *limits);
void judge_rate(struct end *end);
const struct finding *find_fault(const struct end *end, enum fault fault, const char *counter);
void judge_states(struct ends *ends, const struct limits *limits);

/* rows.c: cables, each by its worse end. */
struct rows {
	const struct end **at;
	size_t count;
};

struct rows rank_cables(const struct ends *ends, enum level least);
bool repeats_far_end(const struct end *end, const struct finding *finding);

/* cause.c: what the findings of one cable suggest. */
struct cause {
	const char *name;
	const char *advice;		/* with HERE and THERE for the names of the two ends */
	const struct end *here;
};

struct cause find_cause(const struct end *end);

#endif
