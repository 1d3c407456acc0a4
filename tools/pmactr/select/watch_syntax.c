// SPDX-License-Identifier: GPL-2.0
/* The words of a watch, on the command line and in a file. */
#include <string.h>

#include "base/format.h"
#include "base/text.h"
#include "parse.h"
#include "watch_syntax.h"

/* DEV/PORT peer|lid LID [ports A-B,C] [clear], up to a NULL. Returns NULL, or what is wrong. */
const char *parse_watch(char **word, struct watch *watch)
{
	char printable[TEXT_SIZE];
	const char *problem;

	*watch = (struct watch){};
	problem = *word ? parse_target(*word++, &watch->target) : "expected DEV/PORT";
	if (problem)
		return problem;
	if (watch->target.port == NONE)
		return format("expected DEV/PORT, such as %s/1", target_text(&watch->target));

	if (*word && !strcmp(*word, "lid"))
		problem = parse_number("LID", *++word ?: "", 1, PMACTR_MAX_LID, &watch->lid);
	else if (!*word || strcmp(*word, "peer"))
		problem = "expected 'peer' or 'lid LID' after the port";

	while (!problem && *++word) {
		if (!strcmp(*word, "clear")) {
			watch->clear = true;
		} else if (!strcmp(*word, "ports") && watch->lid) {
			watch->has_ports = true;
			problem = parse_port_set(*++word ?: "", &watch->ports);
		} else {
			problem = format("unexpected '%s'", as_printable(*word, printable));
		}
	}
	return problem;
}
