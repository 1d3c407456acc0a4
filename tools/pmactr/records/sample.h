/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_RECORDS_SAMPLE_H
#define PMACTR_RECORDS_SAMPLE_H

#include "base/base.h"

/* A part of a port is a member of its bond, a priority, or both. The whole port's is empty. */
#define PART_SIZE	32

/*
 * A source names one life of a driver's counters. For damage on a cable, its lowest bits also
 * count the changes of the carrier.
 */
#define CARRIER_BITS	8

/* Of one link. */
#define MAX_LANES	12

/* One reading of a counter that the module does not keep. */
struct sample {
	int counter;
	char part[PART_SIZE];
	__u32 term;	/* tells apart the driver's counters that add up to this one */
	__u64 value;
	__u64 source;
	bool from_zero;	/* all that a new source shows has happened in this boot, and counts */
	bool wraps;	/* it may have only 32 bits */
	bool is_damage;	/* on a cable */
	bool no_carrier;
	bool is_only_shown;	/* it is neither judged nor recorded */
};

DEFINE_ARRAY_TYPE(samples, struct sample);

/* What a sampled counter shows, or what it has gained. */
struct gain {
	int counter;
	char part[PART_SIZE];
	__u64 count;
};

DEFINE_ARRAY_TYPE(gains, struct gain);

bool is_same_source(const struct sample *a, const struct sample *b);
__u64 sample_gain(const struct sample *before, const struct sample *sample);
bool came_with_loss(const struct sample *before, const struct sample *sample);
char *sample_key(const struct sample *sample);
struct gain *find_gain(const struct gains *gains, int counter, const char *part);
void add_gain(struct gains *gains, int counter, const char *part, __u64 count);
void add_gains_between(struct gains *gains, const struct samples *before,
		       const struct samples *after);

#endif
