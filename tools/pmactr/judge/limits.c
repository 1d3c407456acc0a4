// SPDX-License-Identifier: GPL-2.0
/* How much is too much: the defaults, and the file that changes them. */
#include "kernel/kernel.h"
#include "limits.h"
#include "select/select.h"

#define MAX_WORDS	8
#define MAX_GBPS	100000
#define MAX_LINES	4096
#define SITE_LIMITS	SYSCONFDIR "/pmactr/limits"

const char * const level_names[LEVELS] = { "ok", "note", "unknown", "warning", "critical" };

/* The manual gives their sources. A test holds limits.example to them. */
static const char * const defaults[] = {
	"symbol_error                     warning 3/12m      critical 120/1h",
	"link_error_recovery              warning 10/1h      critical 50/10m",
	"link_downed                      warning 0/1h       critical 2/12h",
	"port_rcv_errors                  warning 10/1h      critical 6000/10m",
	"local_link_integrity_errors      critical 0/1h",
	"excessive_buffer_overrun_errors  critical 0/1h",
	"port_xmit_discards               warning 60000/10m",
	"fec_uncorrectable_blocks         warning 450/1h",
	"pcie_correctable_errors          warning 1000/1h",
	"pcie_nonfatal_errors             warning 0/1h",
	"pcie_fatal_errors                critical 0/1h",
	"transport_timeouts               warning 600/10m",
};

/* A drained host is idle, so the absence of these proves nothing there. */
static const char * const shown_by_traffic[] = {
	"port_rcv_errors", "local_link_integrity_errors", "excessive_buffer_overrun_errors", NULL
};

struct reading {
	struct limits *limits;
	const struct check *checks;
	bool with_module;	/* without it, nothing tells which counters there are */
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

static char *parse_rate(const char *text, unsigned int *mbps)
{
	char *end;
	double gbps = g_ascii_strtod(text, &end);

	if (!g_ascii_isdigit(*text) || *end || gbps < 1 || gbps > MAX_GBPS)
		return g_strdup_printf("'%.200s' is not a rate; expected Gb/s, such as 400", text);

	*mbps = gbps * 1000 + 0.5;
	return NULL;
}

static char *rewrite(char *text, const char *pattern, const char *replacement)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
	g_autofree char *old = text;

	return g_regex_replace(regex, old, -1, 0, replacement, 0, NULL);
}

/* It may be in quotes, have a port as UCX writes it, or be a bus address as lspci prints it. */
static char *parse_glob(const char *typed, struct target *glob)
{
	g_autofree char *text = g_strdup(typed);

	text = rewrite(text, "^(?:[\"']|\u201c)(.*?)(?:[\"']|\u201d)$", "\\1");
	text = rewrite(text, "^([^:]*[g-z_][^:]*):([0-9]+)$", "\\1/\\2");
	text = rewrite(text, "^[0-9a-f]{2}:[0-9a-f]{2}\\.", "0000:\\0");

	/* A range in a glob is one of single characters. */
	if (!g_regex_match_simple("^[][a-zA-Z0-9_.:/*?!^+@-]+$", text, G_REGEX_RAW, 0) ||
	    g_regex_match_simple("\\[([0-9]{2,}-[0-9]+|[0-9]-[0-9]{2,})]|^(infiniband|ethernet)$",
				 text, G_REGEX_RAW, 0))
		return g_strdup_printf("'%.200s' names no device; expected %s", typed,
				       "one name or bus address, such as mlx5_0/1 or mlx5_[0-7]");
	return parse_target(text, glob);
}

static char *parse_expectation(char ***at, struct limits *limits)
{
	struct expectation expected = { .glob.port = NONE };
	const char *first = value(at);
	char *problem;

	expected.layer = take(at, "infiniband") ? LAYER_INFINIBAND :
			 take(at, "ethernet") ? LAYER_ETHERNET : LAYER_ANY;
	if (expected.layer)
		problem = parse_number("the count", first, 0, PMACTR_MAX_WATCHED, &expected.count);
	else if (*first && !first[strspn(first, "0123456789")])
		problem = g_strdup("expected 'infiniband' or 'ethernet' after the count");
	else
		problem = parse_glob(first, &expected.glob);

	if (!problem && take(at, "rate"))
		problem = parse_rate(value(at), &expected.mbps);
	if (!problem)
		*append(&limits->expected) = expected;
	return problem;
}

static char *parse_ignored(char ***at, struct limits *limits)
{
	struct target glob;
	char *problem = parse_glob(value(at), &glob);

	if (!problem)
		*append(&limits->ignored) = glob;
	return problem;
}

/* A line of the error_thresholds of infiniband-diags, such as SymbolErrorCounter=10. */
static char *explain_threshold(const char *name, int counter, const char *count)
{
	if (counter != NONE && counters[counter].kind != PMACTR_KIND_ERROR)
		return g_strdup_printf("%s counts no error, so it has no limit; remove this line",
				       name);
	return g_strdup_printf("a limit needs a level and a time; write '%.200s warning %llu/1h'",
			       counter == NONE ? name : counters[counter].name,
			       strtoull(count, NULL, 0));
}

static char *parse_counter_line(char ***at, const struct reading *reading)
{
	g_autoptr(GString) words = NULL;
	const char *word = value(at), *equals = strchr(word, '=');
	g_autofree char *name = g_strndup(word, strcspn(word, "="));
	int i = find_counter(name);

	if (equals || (**at && ***at == '='))
		return explain_threshold(name, i, equals ? equals + 1 :
					 (**at)[1] ? **at + 1 : (*at)[1] ?: "");
	if (i == NONE && !reading->with_module)
		i = define_error(name);
	if (i != NONE && counters[i].kind == PMACTR_KIND_ERROR)
		return parse_counter(at, reading->limits->of_counter[i]);

	words = g_string_new("expect, ignore, hold, module");
	for (i = 0; i < MAX_CHECKS; i++)
		if (reading->checks[i].level)
			g_string_append_printf(words, ", %s", reading->checks[i].name);
	return g_strdup_printf("'%.200s' is not an error counter; expected %s, or %s or links",
			       name, "one as \"pmactr show\" or perfquery spells it", words->str);
}

static char *parse_setting(char ***at, const struct reading *reading)
{
	struct limits *limits = reading->limits;

	if (take(at, "links"))
		return parse_number("links", value(at), 0, PMACTR_MAX_WATCHED, &limits->links);
	if (take(at, "expect"))
		return parse_expectation(at, limits);
	if (take(at, "ignore"))
		return parse_ignored(at, limits);
	if (take(at, "hold")) {
		limits->hold = take(at, "critical") ? HOLD_CRITICAL :
			       take(at, "off") ? HOLD_OFF : HOLD_TRAFFIC;
		return limits->hold ? NULL : g_strdup("expected 'hold critical' or 'hold off'");
	}
	if (take(at, "module")) {
		limits->module_optional = take(at, "optional");
		return limits->module_optional ? NULL : g_strdup("expected 'module optional'");
	}

	for (int i = 0; i < MAX_CHECKS; i++)
		if (reading->checks[i].level && take(at, reading->checks[i].name))
			return take_level(at, &limits->of_check[i]) || take(at, "off") ? NULL :
			       g_strdup("expected 'warning', 'critical' or 'off'");
	return parse_counter_line(at, reading);
}

static char *read_line(char *line, unsigned int number, void *data)
{
	char *words[MAX_WORDS + 1], **word = words;

	if (number > MAX_LINES)
		return number > MAX_LINES + 1 ? NULL :
		       g_strdup_printf("a limits file has at most %d lines", MAX_LINES);
	if (!split_words(line, words, MAX_WORDS))
		return NULL;
	return parse_setting(&word, data) ?:
	       (*word ? g_strdup_printf("unexpected '%.200s'", *word) : NULL);
}

/* Load the defaults, and then the file: @path, or else the site's. The limits must be all zeros. */
char *load_limits(const char *path, const struct check *checks, bool with_module,
		  struct limits *limits)
{
	struct reading reading = { limits, checks, with_module };
	const char *chosen = getenv("PMACTR_LIMITS");
	char *bad_line = NULL;

	define_sampled_counters();
	for (size_t i = 0; i < MAX_CHECKS; i++)
		limits->of_check[i] = checks[i].level;
	for (size_t i = 0; i < ARRAY_SIZE(defaults); i++) {
		g_autofree char *line = g_strdup(defaults[i]);

		free(read_line(line, 0, &reading));
	}

	path = path ?: chosen && *chosen ? chosen : NULL;
	if (!path && access(SITE_LIMITS, F_OK) && errno == ENOENT)
		return NULL;
	return read_lines(path ?: SITE_LIMITS, read_line, &reading, &bad_line) ?: bad_line;
}

void free_limits(struct limits *limits)
{
	free(limits->expected.at);
	free(limits->ignored.at);
}

/* How far back the limits of a counter look, or 0 if it has none. */
__s64 longest_window(const struct limits *limits, int counter)
{
	return counter == NONE ? 0 : MAX(limits->of_counter[counter][LEVEL_WARNING].window_ms,
					 limits->of_counter[counter][LEVEL_CRITICAL].window_ms);
}

/* Does passing the counter's critical limit count until an ack? */
bool is_held(const struct limits *limits, int counter)
{
	if (limits->hold != HOLD_TRAFFIC || counter == NONE)
		return limits->hold == HOLD_CRITICAL;
	return g_strv_contains(shown_by_traffic, counters[counter].name);
}
