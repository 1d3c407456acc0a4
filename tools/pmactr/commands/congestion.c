// SPDX-License-Identifier: GPL-2.0
/* pmactr congestion: where does the waiting end? */
#include "commands.h"
#include "judge/congestion.h"
#include "print/print.h"
#include "select/select.h"

static char *tell_of_past(struct selection *selection, struct period *period, bool json)
{
	struct past_roots roots __cleanup(free_past_roots) = {};
	char *problem = find_past_roots(selection, period, &roots);

	if (!problem)
		(json ? print_past_roots_json : print_past_roots_text)(&roots);
	return problem;
}

int cmd_congestion(char **words, bool json)
{
	struct congestion congestion __cleanup(free_congestion) = { { SELECT_ALL } };
	struct selection *selection = &congestion.survey.selection;
	char **at = words, *problem = NULL;
	unsigned int interval_ms = 0;
	struct period period = {};

	while (*at && !problem) {
		if (!period.since_text && !period.until_text && take(&at, "interval"))
			problem = parse_seconds("interval", value(&at), &interval_ms);
		else if (!interval_ms && take(&at, "since"))
			problem = take_when(&at, &period.since_text, true);
		else if (!interval_ms && take(&at, "until"))
			problem = take_when(&at, &period.until_text, true);
		else
			problem = take_selection(&at, at == words, selection);
	}
	if (problem)
		return usage_error(problem);
	if (period.since_text || period.until_text)
		return status_of(tell_of_past(selection, &period, json));

	problem = measure_traffic(&congestion, interval_ms ?: 3000);
	if (problem)
		return status_of(problem);

	judge_waiting(&congestion);
	find_roots(&congestion, 0);
	(json ? print_congestion_json : print_congestion_text)(&congestion);
	return EXIT_SUCCESS;
}
