// SPDX-License-Identifier: GPL-2.0
/* pmactr expect: lines for the limits file that describe this host as it is now. */
#include "commands.h"
#include "print/print.h"
#include "select/select.h"

static void put_line(bool json, const char *comment, char *text)
{
	g_autofree char *line = text;

	if (json)
		json_list_add(json_object_new_string(line));
	else
		printf("%s%s%s\n", line, *comment ? "  # " : "", comment);
}

static bool is_expected(const struct end *end)
{
	return end->local && !end->local->is_function && !end->ignored && is_active(&end->link);
}

static void put_port(const struct end *end, bool json)
{
	g_autofree char *bus = printable(bus_address(end->local));
	g_autofree char *name = end_name(&end->id);

	if (end->link.degraded)
		warnx("%s is degraded, so its present rate may be too low to expect", name);
	put_line(json, bus, g_strdup_printf("expect %s rate %g", name,
					    true_mbps(&end->link) / 1e3));
}

/* Returns how many links of that layer there are. */
static unsigned int put_count(const struct ends *ends, bool infiniband, bool json)
{
	unsigned int count = 0, slowest = UINT_MAX;

	for_each(end, ends) {
		if (is_expected(end) && end->infiniband == infiniband) {
			count++;
			slowest = MIN(slowest, true_mbps(&end->link));
		}
	}
	if (count)
		put_line(json, "", g_strdup_printf("expect %u %s rate %g", count,
						   infiniband ? "infiniband" : "ethernet",
						   slowest / 1e3));
	return count;
}

int cmd_expect(char **words, bool json)
{
	struct survey survey __cleanup(free_survey) = { SELECT_ALL, ASK_ONLY_RATES | ASK_LENIENT };
	unsigned int count;
	char *problem;

	if (*words)
		return usage_error(unexpected(*words));

	survey.selection.own_cables = true;
	problem = take_survey(&survey);
	if (problem)
		return status_of(problem);

	count = put_count(&survey.ends, true, json);
	if (!(count + put_count(&survey.ends, false, json)))
		put_line(json, "", g_strdup("expect 0 infiniband"));
	for_each(end, &survey.ends)
		if (is_expected(end))
			put_port(end, json);
	if (json)
		json_list_end();
	return EXIT_SUCCESS;
}
