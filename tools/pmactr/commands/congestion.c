// SPDX-License-Identifier: GPL-2.0
/* pmactr congestion: where does the waiting end? */
#include "commands.h"
#include "judge/congestion.h"
#include "print/print.h"
#include "select/select.h"

#define SYNTAX	"congestion [SELECT] [interval SECONDS]"

static void free_congestion(struct congestion *congestion)
{
	free_survey(&congestion->survey);
	free(congestion->senders.at);
	free(congestion->roots.at);
}

int cmd_congestion(char **words, bool json)
{
	struct congestion congestion __cleanup(free_congestion) = { { SELECT_ALL } };
	struct selection *selection = &congestion.survey.selection;
	char **at = words, *problem = NULL;
	unsigned int interval_ms = 3000;

	while (*at && !problem) {
		if (take(&at, "interval"))
			problem = parse_seconds("interval", value(&at), &interval_ms);
		else
			problem = take_selection(&at, at == words, selection, SYNTAX);
	}
	if (problem)
		return usage_error(problem);

	problem = measure_traffic(&congestion, interval_ms);
	if (problem)
		return status_of(problem);

	judge_waiting(&congestion);
	find_roots(&congestion);
	(json ? print_congestion_json : print_congestion_text)(&congestion);
	return EXIT_SUCCESS;
}
