// SPDX-License-Identifier: GPL-2.0
/* pmactr links: which cable is bad? */
#include <err.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "judge/rows.h"
#include "judge/survey.h"
#include "kernel/absent.h"
#include "links.h"
#include "print/cable.h"
#include "print/words.h"
#include "select/selection.h"
#include "select/words.h"
#include "store/acks.h"
#include "store/marks.h"

#define SYNTAX	"links [SELECT] [all] [since MARK] [limits FILE]"

static void warn_of_restarts(const struct ends *ends)
{
	const struct end *end;
	size_t count = 0;

	for_each(end, ends)
		count += end->since != SINCE_MARK;
	if (count)
		warnx("the totals of %s have started or restarted since the mark; %s",
		      plural_text(count, "port"), "only what came after that is known");
}

static void print_rows(const struct ends *ends, bool all, bool json)
{
	struct rows rows = rank_cables(ends, all ? LEVEL_OK : LEVEL_NOTE);
	bool on_terminal = isatty(STDOUT_FILENO);
	const struct end **row;

	for_each(row, &rows) {
		if (json)
			json_list_add(cable_json(*row));
		else
			print_cable(*row, on_terminal);
	}
	if (json)
		json_list_end();
	else if (!rows.count)
		printf("Nothing is wrong on %s.\n", plural_text(ends->count, "port"));
	free(rows.at);
}

int cmd_links(int argc, char **argv, bool json)
{
	struct selection selection = SELECT_ALL;
	const char *mark = NULL, *path = NULL;
	struct baseline baseline;
	struct limits limits;
	struct survey survey;
	char **word = argv;
	bool all = false;

	while (word < argv + argc) {
		if (take(&word, "all"))
			all = true;
		else if (take(&word, "since"))
			mark = checked_mark_name(value(&word));
		else if (take(&word, "limits"))
			path = file_name(&word);
		else
			take_selection(&word, word == argv, &selection, SYNTAX);
	}

	load_limits(path, &limits);
	baseline = mark ? load_mark(mark) : load_acks();
	survey = take_survey(&selection, &baseline, &limits);
	if (!survey.ends.count) {
		explain_absent_devices();
		errx(EXIT_FAILURE, "no port has counters");
	}

	if (mark)
		warn_of_restarts(&survey.ends);
	print_rows(&survey.ends, all, json);
	free_survey(&survey);
	free_baseline(&baseline);
	return EXIT_SUCCESS;
}
