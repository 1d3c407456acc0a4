// SPDX-License-Identifier: GPL-2.0
/* Holds the host's ports against what the limits say it should have. */
#include <fnmatch.h>

#include "judge.h"

static bool matches(const struct target *glob, const struct end *end)
{
	const struct local_port *port = end->local ?: end->known ? &end->known->port : NULL;

	return !end->id.remote && (glob->port == NONE || glob->port == end->id.local.port) &&
	       (!fnmatch(glob->device, end->id.local.device, FNM_CASEFOLD) ||
		(port && !fnmatch(glob->device, bus_address(port), FNM_CASEFOLD)));
}

static struct end *add_absent_end(struct survey *survey, const struct target *name)
{
	struct port_id id = { *name, .remote_port = NONE };
	struct end *end = find_in(old, &survey->ends, old->missing && !compare_ports(old, &id));

	end = end ?: add_end(survey, &id);
	end->missing = true;
	return end;
}

static void expect_ports(struct survey *survey, const struct expectation *expected, bool all_here)
{
	bool found = false;

	for_each(end, &survey->ends) {
		/* An adapter that has gone and was acknowledged no longer belongs to the host. */
		if (!matches(&expected->glob, end) || (end->missing && end->retired))
			continue;

		found = true;
		end->expected = true;
		end->expected_mbps = MAX(end->expected_mbps, expected->mbps);
	}
	if (!found && all_here)
		add_finding(add_absent_end(survey, &expected->glob), FAULT_MISSING, LEVEL_CRITICAL);
}

static bool is_of_layer(const struct end *end, enum layer layer)
{
	return !end->id.remote && !end->ignored && (!end->missing || end->known) &&
	       !(end->local && end->local->is_function) &&
	       (layer == LAYER_ANY || end->infiniband == (layer == LAYER_INFINIBAND));
}

enum standing {
	STANDING_GOOD,
	STANDING_LOST,		/* it has had a link, or has a slow one */
	STANDING_UNUSED,
	STANDINGS
};

static enum standing standing(const struct end *end, const struct expectation *expected)
{
	if (is_active(&end->link) && true_mbps(&end->link) >= expected->mbps)
		return STANDING_GOOD;
	if (end->missing || !is_down(&end->link) || end->link.best.lanes ||
	    (end->known && end->known->link.fastest.lanes))
		return STANDING_LOST;
	return STANDING_UNUSED;
}

static void add_shortfall(struct end *end, const struct expectation *expected, unsigned int found,
			  enum level level)
{
	struct finding *finding = add_finding(end, FAULT_EXPECTED, level);

	finding->expected = *expected;
	finding->found = found;
}

/* Name the ports that have lost their link. If they are too few, any unused one may be meant. */
static void expect_count(struct survey *survey, struct expectation expected, bool all_here)
{
	unsigned int counts[STANDINGS] = {};
	bool lost_suffice;

	for_each(end, &survey->ends)
		if (expected.layer == LAYER_MAIN && is_of_layer(end, LAYER_INFINIBAND))
			expected.layer = LAYER_INFINIBAND;
	if (expected.layer == LAYER_MAIN)
		expected.layer = LAYER_ANY;

	for_each(end, &survey->ends) {
		if (!is_of_layer(end, expected.layer))
			continue;
		counts[standing(end, &expected)]++;
		if (standing(end, &expected) == STANDING_GOOD)
			end->expected_mbps = MAX(end->expected_mbps, expected.mbps);
	}
	if (!all_here || counts[STANDING_GOOD] >= expected.count)
		return;

	lost_suffice = counts[STANDING_GOOD] + counts[STANDING_LOST] >= expected.count;
	for_each(end, &survey->ends)
		if (is_of_layer(end, expected.layer) && standing(end, &expected) != STANDING_GOOD &&
		    (standing(end, &expected) == STANDING_LOST || !lost_suffice))
			add_shortfall(end, &expected, counts[STANDING_GOOD], LEVEL_CRITICAL);
	if (!counts[STANDING_LOST] && !counts[STANDING_UNUSED])
		add_shortfall(add_absent_end(survey, &(struct target){ .port = NONE }), &expected,
			      counts[STANDING_GOOD], LEVEL_CRITICAL);
}

/* Unless the limits say how many links there should be, one port may be unused, but not all. */
static void expect_a_link(struct survey *survey)
{
	struct end *first = NULL;

	for_each(end, &survey->ends) {
		if (!is_of_layer(end, LAYER_ANY) || end->missing)
			continue;
		if (!is_down(&end->link))
			return;
		first = first ?: end;
	}
	if (first && !first->named && !first->expected)
		add_shortfall(first, &(struct expectation){}, 0,
			      survey->limits.of_check[FAULT_DOWN]);
}

/* A pod takes its function's link up and down. Its cable is judged at the adapter's own port. */
static void ignore_functions(struct ends *ends)
{
	bool has_adapter = false;

	for_each(end, ends)
		has_adapter |= end->local && !end->local->is_virtual;
	for_each(end, ends)
		end->ignored |= has_adapter && end->local && end->local->is_function &&
				!end->expected;
}

static void ignore_ports(struct ends *ends, const struct target *glob, bool must_match)
{
	g_autofree char *name = target_text(glob);

	for_each(end, ends) {
		end->ignored |= matches(glob, end);
		must_match &= !matches(glob, end);
	}
	if (must_match)
		complain(g_strdup_printf("'ignore %s' matches no port of this host", name));
}

void apply_expectations(struct survey *survey)
{
	bool is_now = !survey->period.until_text && !(survey->asks & ASK_ONLY_RATES);
	bool all_here = is_now && is_whole_host(&survey->selection);
	const struct limits *limits = &survey->limits;
	bool has_count = limits->links;

	for_each(glob, &limits->ignored)
		ignore_ports(&survey->ends, glob, all_here && !(survey->asks & ASK_LENIENT));

	for_each(expected, &limits->expected) {
		has_count |= !expected->glob.device[0];
		if (expected->glob.device[0])
			expect_ports(survey, expected, all_here);
		else
			expect_count(survey, *expected, all_here);
	}
	expect_count(survey, (struct expectation){ .count = limits->links, LAYER_MAIN }, all_here);
	ignore_functions(&survey->ends);
	if (is_now && !(has_count && all_here))
		expect_a_link(survey);
}
