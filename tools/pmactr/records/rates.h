/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_RATES_H
#define PMACTR_RECORDS_RATES_H

#include <math.h>

#include "port.h"

/* An age is rounded, and a dump takes time. Within this, a reading may be the same one. */
#define SAME_READING_SECONDS	0.25

enum rate {
	RATE_RCV_BITS,
	RATE_XMIT_BITS,
	RATE_RCV_PACKETS,
	RATE_XMIT_PACKETS,
	RATE_WAIT,
	RATE_USE,	/* the busier direction, in per cent of the link's rate */
	RATES
};

/* A port as it is followed from one frame to the next. */
struct meter {
	struct port port;	/* first, for compare_ports() */
	double read_at;		/* when the module read it, in seconds */
	double rates[RATES];	/* NAN for one that nothing counts */
	__u64 errors[ALL_COUNTERS];	/* since the first frame */
	__u64 all_errors;
	unsigned int last_error;	/* the frame in which one came */
	double sampled_at;
	struct gains gains;		/* of its samples, since the first frame */
};

DEFINE_ARRAY_TYPE(meters, struct meter);

double port_amount(const struct port *port, enum rate which);
void free_meters(struct meters *meters);
void update_meters(struct meters *meters, const struct ports *ports, unsigned int frame);

#endif
