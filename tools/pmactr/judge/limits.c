// SPDX-License-Identifier: GPL-2.0
/* How much is too much: the defaults, and the file that changes them. */
#include <stdlib.h>
#include <string.h>

#include "base/common.h"
#include "base/format.h"
#include "base/lines.h"
#include "base/text.h"
#include "kernel/schema.h"
#include "limits.h"
#include "select/parse.h"
#include "select/words.h"

#define MAX_WORDS	8

const char * const level_names[LEVELS] = { "ok", "note", "unknown", "warning", "critical" };
const char * const condition_names[CONDITIONS] = { "degraded", "down", "inactive" };

/* The manual gives their sources. Tests hold limits.example and the alerts to them. */
static const char * const defaults[] = {
	"symbol_error                     warning 3/12m      critical 120/1h",
	"link_error_recovery              warning 10/1h      critical 50/10m",
	"link_downed                      warning 0/1h       critical 2/12h",
	"port_rcv_errors                  warning 10/1h      critical 6000/10m",
	"local_link_integrity_errors      critical 0/1h",
	"excessive_buffer_overrun_errors  critical 0/1h",
	"port_xmit_discards               warning 60000/10m",
	"fec_uncorrectable_blocks         warning 2/1h       critical 10/1h",
	"degraded critical",
	"down critical",
	"inactive critical",
};

static bool take_level(char ***at, enum level *level)
{
	*level = take(at, "warning") ? LEVEL_WARNING :
		 take(at, "critical") ? LEVEL_CRITICAL : LEVEL_NOTE;
	return *level != LEVEL_NOTE;
}

/* 120/1h, 120/h or off */
static const char *parse_limit(const char *text, struct limit *limit)
{
	size_t digits = strspn(text, "0123456789");
	const char *time = text + digits + 1;
	char printable[TEXT_SIZE];

	*limit = (struct limit){ strtoull(text, NULL, 10) };
	if (!strcmp(text, "off"))
		return NULL;
	if (digits && digits < 20 && text[digits] == '/' &&
	    parse_duration(strlen(time) == 1 ? format("1%s", time) : time, &limit->window_ms) &&
	    limit->window_ms)
		return NULL;
	return format("'%s' is not a limit; expected a count and a time, such as 120/1h, or off",
		      as_printable(text, printable));
}

static const char *parse_counter(char ***at, struct limit *limits)
{
	const char *problem = NULL;
	enum level level;

	if (take(at, "off")) {
		memset(limits, 0, LEVELS * sizeof(*limits));
		return NULL;
	}
	if (!take_level(at, &level))
		return "expected 'warning COUNT/TIME', 'critical COUNT/TIME' or 'off'";

	do
		problem = parse_limit(value(at), &limits[level]);
	while (!problem && take_level(at, &level));
	return problem;
}

static const char *parse_setting(char ***at, struct limits *limits)
{
	char printable[TEXT_SIZE];
	const char *name;
	int i;

	if (take(at, "links"))
		return parse_number("links", value(at), 0, PMACTR_MAX_WATCHED, &limits->links);

	for (i = 0; i < CONDITIONS; i++)
		if (take(at, condition_names[i]))
			return take_level(at, &limits->of_condition[i]) || take(at, "off") ? NULL :
			       "expected 'warning', 'critical' or 'off'";

	name = value(at);
	i = counter_index(name, 0);
	if (i != NONE && counters[i].kind == PMACTR_KIND_ERROR)
		return parse_counter(at, limits->of_counter[i]);
	return format("'%s' is not an error counter; expected %s", as_printable(name, printable),
		      "one as \"pmactr show\" spells it, or degraded, down, inactive or links");
}

static const char *read_line(char *line, unsigned int number, void *limits)
{
	char *words[MAX_WORDS + 1], **word = words, printable[TEXT_SIZE];
	const char *problem;

	(void)number;
	if (!split_words(line, words, MAX_WORDS))
		return NULL;

	problem = parse_setting(&word, limits);
	if (!problem && *word)
		problem = format("unexpected '%s'", as_printable(*word, printable));
	return problem;
}

/* The defaults, as changed by a file unless the path is NULL. Exits on an error. */
void load_limits(const char *path, struct limits *limits)
{
	char line[LINE_SIZE];
	size_t i;

	fetch_schema();
	memset(limits, 0, sizeof(*limits));
	for (i = 0; i < ARRAY_SIZE(defaults); i++)
		read_line(strcpy(line, defaults[i]), 0, limits);

	if (path && !read_lines(path, read_line, limits))
		exit(EXIT_FAILURE);
}
