// SPDX-License-Identifier: GPL-2.0
/* What the corrections of a link say: which lane is weak, and how many bits go wrong. */
#include "judge.h"

#define MAX_LANES	12

/* A lane stands out with this many corrections, and this many times those of the others. */
#define LANE_LEAST	1000
#define LANE_FACTOR	20

/* The highest raw rate that NVIDIA allows any kind of link. */
#define RAW_LIMIT	0.00001

#define FEC_RS_544	4

/* FEC is read at a slow pace, so a baseline's reading of it is some seconds old. */
#define LEAST_SECONDS			1
#define LEAST_SECONDS_AFTER_BASELINE	60

static int ascending(const void *first, const void *second)
{
	return compare_u64(*(const __u64 *)first, *(const __u64 *)second);
}

static int find_present(const struct port *port, const char *name)
{
	int i = counter_index(name, 0);

	return i != NONE && has_counter(port->present, i) ? i : NONE;
}

static void judge_lanes(struct end *end, const struct port *port)
{
	int i, lanes, of_lane[MAX_LANES];
	__u64 counts[MAX_LANES], usual;

	for (lanes = 0; lanes < MAX_LANES; lanes++) {
		g_autofree char *name = g_strdup_printf("fec_corrected_lane%d", lanes);

		of_lane[lanes] = find_present(port, name);
		if (of_lane[lanes] == NONE)
			break;
		counts[lanes] = port->totals[of_lane[lanes]];
	}
	if (lanes < 2)
		return;

	/* Take the median of all lanes but the worst. Give up if a saturated lane is below it. */
	qsort(counts, lanes, sizeof(*counts), ascending);
	usual = counts[(lanes - 2) / 2];
	for (i = 0; i < lanes; i++)
		if (has_counter(port->saturated, of_lane[i]) && port->totals[of_lane[i]] <= usual)
			return;

	for (i = 0; i < lanes; i++) {
		__u64 count = port->totals[of_lane[i]];

		if (count >= LANE_LEAST && count / LANE_FACTOR > usual)
			*append(&end->findings) = (struct finding) {
				FAULT_LANE, LEVEL_NOTE, of_lane[i], .count = count, .usual = usual
			};
	}
}

/* The time that the totals cover, or 0 if that is too short to divide by. */
static double seconds_counted(const struct port *port, const struct remembered *then)
{
	const struct group *fec = &port->groups[PMACTR_GROUP_FEC];
	bool after = port->since == SINCE_MARK && then->when.wall_ms > fec->start_time_ms;
	double from = after ? then->when.wall_ms : fec->start_time_ms;
	double seconds = ((double)wall_ms() - fec->age_ms - from) / 1e3;

	return seconds >= (after ? LEAST_SECONDS_AFTER_BASELINE : LEAST_SECONDS) ? seconds : 0;
}

/* A corrected symbol had at least one bad bit. A lost block had more than the code can mend. */
static void estimate_rates(struct end *end, const struct port *port, const struct remembered *then)
{
	int symbols = find_present(port, "fec_corrected_symbols");
	int blocks = find_present(port, "fec_uncorrectable_blocks");
	double bits = seconds_counted(port, then) * port->link.mbps * 1e6;
	int bits_a_block = port->groups[PMACTR_GROUP_FEC].fec_mode == FEC_RS_544 ? 16 : 8;
	struct finding *finding;

	if (symbols == NONE || blocks == NONE || !bits || has_counter(port->saturated, symbols) ||
	    !(port->totals[symbols] | port->totals[blocks]))
		return;

	finding = append(&end->findings);
	*finding = (struct finding) {
		FAULT_BIT_ERRORS, .counter = NONE, .raw_rate = port->totals[symbols] / bits,
		.effective_rate = port->totals[blocks] / bits * bits_a_block,
	};
	finding->level = finding->raw_rate > RAW_LIMIT ? LEVEL_NOTE : LEVEL_OK;
}

/* The baseline, which may be NULL, has been subtracted from the port. */
void judge_fec(struct end *end, const struct port *port, const struct remembered *then)
{
	if (!port->groups[PMACTR_GROUP_FEC].counters)
		return;

	judge_lanes(end, port);
	estimate_rates(end, port, then);
}
