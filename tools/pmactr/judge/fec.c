// SPDX-License-Identifier: GPL-2.0
/* Estimates a link's bit error rate, and finds its weak lane, from what FEC has corrected. */
#include "judge.h"

/* A lane stands out with this many corrections, and this many times those of the others. */
#define LANE_LEAST	1000
#define LANE_FACTOR	20

/* Values of FECModeActive. */
enum { RS_544 = 4, RS_544_PLR = 13 };

/* Of the rate before FEC. The manual has the sources. */
#define LIMIT_EDR	0.000000001
#define LIMIT_NDR	0.00001
#define LIMIT_RS_528	0.00005
#define LIMIT_RS_544	0.00024

/* Fewer give no estimate. A link of 25 Gb/s carries this many in 40 seconds. */
#define LEAST_BITS	1e12

/* The module reads FEC at a slow pace, so a baseline's reading of it is some seconds old. */
#define LEAST_MS_AFTER_BASELINE	MINUTE_MS

/* A corrected symbol or block had at least one bad bit. The first that a link has is taken. */
static const char * const sources[] = {
	"fec_corrected_bits", "fec_corrected_symbols", "fec_corrected_blocks"
};

static __u64 total_of(const struct port *port, const char *name)
{
	int i = counter_index(name, 0);

	return has_counter(port->present, i) ? port->totals[i] : 0;
}

/* From the PMA's FEC group. Returns false if the port has none that counts. */
bool read_counted_corrections(const struct port *port, struct corrections *read)
{
	const struct group *group = &port->groups[PMACTR_GROUP_FEC];
	int counter = NONE;
	unsigned int i;

	for (i = 0; group->counters && i < ARRAY_SIZE(sources) && counter == NONE; i++)
		if (has_counter(port->present, counter_index(sources[i], 0)))
			counter = counter_index(sources[i], 0);
	if (counter == NONE || has_counter(port->saturated, counter))
		return false;

	*read = (struct corrections) {
		group->start_time_ms + port->link.mbps + total_of(port, "link_downed") +
		total_of(port, "link_error_recovery"), uptime_ms() - group->age_ms,
		port->totals[counter]
	};
	for (i = 0; i < MAX_LANES && has_counter(port->present, counter = lane_counter(i)); i++) {
		read->of_lane[i] = port->totals[counter];
		read->lanes |= 1 << i;
		read->saturated |= has_counter(port->saturated, counter) << i;
	}
	return true;
}

static const struct sample *find_sample(const struct samples *samples, int counter,
					const char *part)
{
	return find_in(sample, samples, sample->counter == counter && !strcmp(sample->part, part));
}

/* The same from a netdev. A driver may list lanes that the link does not have, and those stay 0. */
bool read_sampled_corrections(const struct samples *samples, const char *part,
			      struct corrections *read)
{
	const struct sample *sample = NULL;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(sources) && !sample; i++)
		sample = find_sample(samples, counter_index(sources[i], 0), part);
	if (!sample)
		return false;

	*read = (struct corrections){ sample->source, uptime_ms(), sample->value };
	for (i = 0; i < MAX_LANES && (sample = find_sample(samples, lane_counter(i), part)); i++) {
		read->of_lane[i] = sample->value;
		read->lanes |= (sample->value > 0) << i;
	}
	return true;
}

double bits_in(const struct link *link, __s64 ms)
{
	return true_mbps(link) * 1e3 * ms;
}

/* The most that is allowed on any cable of this speed. */
double raw_limit(const struct link *link)
{
	unsigned int lane_mbps = link->lanes ? link->mbps / link->lanes : 0;

	if (link->ethernet)
		return true_mbps(link) < 50000 ? LIMIT_RS_528 : LIMIT_RS_544;
	return lane_mbps < 50000 ? LIMIT_EDR : lane_mbps <= 100000 ? LIMIT_NDR : LIMIT_RS_544;
}

static int ascending(const void *first, const void *second)
{
	return compare_u64(*(const __u64 *)first, *(const __u64 *)second);
}

/* A lane that is known to be weak stays so until it is well below the mark. */
static void find_weak_lane(const struct corrections *before, const struct corrections *after,
			   struct fec *fec)
{
	unsigned int lanes = 0, ease = fec->lane_count ? 2 : 1;
	__u64 counts[MAX_LANES], worst = 0, least_full = ~0ULL;

	for (unsigned int i = 0; i < MAX_LANES; i++) {
		if (!(after->lanes >> i & 1) || after->of_lane[i] < before->of_lane[i])
			continue;
		counts[lanes] = after->of_lane[i] - before->of_lane[i];
		fec->lane = counts[lanes] > worst ? i : fec->lane;
		worst = MAX(worst, counts[lanes]);
		if (after->saturated >> i & 1)
			least_full = MIN(least_full, counts[lanes]);
		lanes++;
	}

	/* Take the median of all lanes but the worst. Give up if a saturated lane is below it. */
	qsort(counts, lanes, sizeof(*counts), ascending);
	fec->lane_usual = lanes < 2 ? worst : counts[(lanes - 2) / 2];
	fec->lane_count = worst >= LANE_LEAST / ease && least_full > fec->lane_usual &&
			  worst / (LANE_FACTOR / ease) > fec->lane_usual ? worst : 0;
}

/* This sets the raw rate and the weak lane. Both readings must be of one life of the link. */
void estimate_fec(const struct corrections *before, const struct corrections *after,
		  const struct link *link, struct fec *fec)
{
	double bits = bits_in(link, after->at - before->at);

	fec->is_known = bits >= LEAST_BITS && after->count >= before->count;
	fec->raw = fec->is_known ? (after->count - before->count) / bits : 0;
	find_weak_lane(before, after, fec);
}

/* Where the recorder has no estimate, the mean since an earlier reading stands in. It has no ID. */
static void add_mean(struct end *end, const char *part, const struct corrections *before,
		     const struct corrections *after)
{
	struct event *mean = append(&end->timeline.measures);

	*mean = (struct event){ .type = EVENT_FEC, .made_at = before->at, .grown_at = after->at };
	g_strlcpy(mean->port.description, part, sizeof(mean->port.description));
	estimate_fec(before, after, &end->link, &mean->fec);
}

/* The baseline has been subtracted from the port. */
void add_counted_rate(struct end *end, const struct port *port)
{
	const struct group *group = &port->groups[PMACTR_GROUP_FEC];
	struct corrections before = {}, after;

	if (!read_counted_corrections(port, &after))
		return;

	if (group->fec_mode == RS_544 || group->fec_mode == RS_544_PLR)
		end->bits_a_block = 16;
	else if (group->fec_mode != NONE)
		end->bits_a_block = 8;
	before.at = group->start_time_ms - boot_wall_ms();
	if (port->since == SINCE_MARK && end->then->at > before.at) {
		before.at = end->then->at;
		if (after.at - before.at < LEAST_MS_AFTER_BASELINE)
			return;
	}
	if (end->downed_at < before.at)
		add_mean(end, "", &before, &after);
}

/* The same for the netdevs, since a mark. */
void add_sampled_rates(struct end *end)
{
	g_autofree struct samples marked = {};
	struct corrections before, after;

	for_each(sample, &end->samples) {
		struct sample then = *sample;

		if (recall_sample(end->then, &then))
			*append(&marked) = then;
	}
	for (size_t i = 0; marked.count && i < MAX(end->netdevs.count, 1); i++) {
		const char *part = end->netdevs.count > 1 ? end->netdevs.at[i].name : "";

		if (!read_sampled_corrections(&marked, part, &before) ||
		    !read_sampled_corrections(&end->samples, part, &after) ||
		    before.life != after.life)
			continue;
		before.at = end->then->at;
		add_mean(end, part, &before, &after);
	}
}
