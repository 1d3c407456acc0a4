// SPDX-License-Identifier: GPL-2.0
/* pmactr log: what happened, and when? */
#include "commands.h"
#include "judge/judge.h"
#include "log_entries.h"
#include "select/select.h"

int cmd_log(char **words, bool json)
{
	g_autofree struct events log = {};
	struct reader reader = { SELECT_ALL, .json = json };
	char **at = words, *problem = NULL;

	while (*at && !problem) {
		if (!reader.period.until_text && take(&at, "follow"))
			reader.follow = true;
		else if (take(&at, "since"))
			problem = take_when(&at, &reader.period.since_text, true);
		else if (!reader.follow && take(&at, "until"))
			problem = take_when(&at, &reader.period.until_text, true);
		else
			problem = take_selection(&at, at == words, &reader.selection);
	}
	if (problem)
		return usage_error(problem);

	problem = look_up_hosts(&reader.selection) ?:
		  (reader.follow ? follow(&reader) : put_past(&reader, &log));
	if (json && !reader.follow && !problem)
		json_list_end();
	return status_of(problem);
}
