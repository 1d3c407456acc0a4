// SPDX-License-Identifier: GPL-2.0
/* What two readings of a sampled counter say. */
#include "sample.h"
#include "schema.h"

/* A counter that falls has been zeroed, unless a wrap explains that by a gain of less than this. */
#define MOST_OVER_A_WRAP	250000000

bool is_same_source(const struct sample *a, const struct sample *b)
{
	return a->source >> CARRIER_BITS == b->source >> CARRIER_BITS;
}

/* How much a counter has risen since an earlier reading, which is NULL if there is none. */
__u64 sample_gain(const struct sample *before, const struct sample *sample)
{
	__u64 wrapped;

	if (!before || !is_same_source(before, sample))
		return sample->from_zero ? sample->value : 0;
	if (sample->value >= before->value)
		return sample->value - before->value;
	if (!sample->wraps || before->value > G_MAXUINT32)
		return 0;

	wrapped = sample->value + (1ULL << 32) - before->value;
	return wrapped < MOST_OVER_A_WRAP ? wrapped : 0;
}

/* A link that is lost, or that trains, makes errors on any cable. */
bool came_with_loss(const struct sample *before, const struct sample *sample)
{
	return before && sample->is_damage &&
	       (sample->no_carrier || before->source != sample->source);
}

/* The name under which a port's reading is stored. */
char *sample_key(const struct sample *sample)
{
	return g_strdup_printf("%s/%x", counters[sample->counter].name, sample->term);
}

struct gain *find_gain(const struct gains *gains, int counter, const char *part)
{
	return find_in(gain, gains, gain->counter == counter && !strcmp(gain->part, part));
}

void add_gain(struct gains *gains, int counter, const char *part, __u64 count)
{
	struct gain *gain = find_gain(gains, counter, part) ?: append(gains);

	gain->counter = counter;
	gain->count += count;
	g_strlcpy(gain->part, part, sizeof(gain->part));
}

/* A counter that is not in both readings adds nothing. */
void add_gains_between(struct gains *gains, const struct samples *before,
		       const struct samples *after)
{
	for_each(new, after)
		for_each(old, before)
			if (old->counter == new->counter && old->term == new->term)
				add_gain(gains, new->counter, new->part, sample_gain(old, new));
}
