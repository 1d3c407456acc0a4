// SPDX-License-Identifier: GPL-2.0
/* How much is too much: the defaults, and the file that changes them. */
#include "kernel/kernel.h"
#include "limits.h"
#include "select/select.h"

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
static char *parse_limit(const char *text, struct limit *limit)
{
	g_autofree char *time = NULL;
	size_t digits = strspn(text, "0123456789");

	*limit = (struct limit){ strtoull(text, NULL, 10) };
	if (!strcmp(text, "off"))
		return NULL;

	if (digits && digits < 20 && text[digits] == '/')
		time = g_strconcat(strlen(text) == digits + 2 ? "1" : "", text + digits + 1, NULL);
	if (time && parse_duration(time, &limit->window_ms) && limit->window_ms)
		return NULL;
	return g_strdup_printf("'%.200s' is not a limit; expected %s", text,
			       "a count and a time, such as 120/1h, or off");
}

static char *parse_counter(char ***at, struct limit *limits)
{
	enum level level;
	char *problem;

	if (take(at, "off")) {
		memset(limits, 0, LEVELS * sizeof(*limits));
		return NULL;
	}
	if (!take_level(at, &level))
		return g_strdup("expected 'warning COUNT/TIME', 'critical COUNT/TIME' or 'off'");

	do
		problem = parse_limit(value(at), &limits[level]);
	while (!problem && take_level(at, &level));
	return problem;
}

static char *parse_setting(char ***at, struct limits *limits)
{
	const char *name;
	int i;

	if (take(at, "links"))
		return parse_number("links", value(at), 0, PMACTR_MAX_WATCHED, &limits->links);

	for (i = 0; i < CONDITIONS; i++)
		if (take(at, condition_names[i]))
			return take_level(at, &limits->of_condition[i]) || take(at, "off") ? NULL :
			       g_strdup("expected 'warning', 'critical' or 'off'");

	name = value(at);
	i = counter_index(name, 0);
	if (i != NONE && counters[i].kind == PMACTR_KIND_ERROR)
		return parse_counter(at, limits->of_counter[i]);
	return g_strdup_printf("'%.200s' is not an error counter; expected %s", name,
			       "one as \"pmactr show\" spells it, or degraded, down, inactive or links");
}

static char *read_line(char *line, unsigned int number, void *limits)
{
	char *words[MAX_WORDS + 1], **word = words;

	(void)number;
	if (!split_words(line, words, MAX_WORDS))
		return NULL;
	return parse_setting(&word, limits) ?:
	       (*word ? g_strdup_printf("unexpected '%.200s'", *word) : NULL);
}

/* Load the defaults, and then the file unless the path is NULL. */
char *load_limits(const char *path, struct limits *limits)
{
	char *problem = fetch_schema(), *bad_line = NULL;
	size_t i;

	memset(limits, 0, sizeof(*limits));
	for (i = 0; i < ARRAY_SIZE(defaults); i++) {
		g_autofree char *line = g_strdup(defaults[i]);

		/* An older module may lack the counter. */
		free(read_line(line, 0, limits));
	}
	if (problem || !path)
		return problem;
	return read_lines(path, read_line, limits, &bad_line) ?: bad_line;
}
