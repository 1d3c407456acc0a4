// SPDX-License-Identifier: GPL-2.0
/* Numbers, times, GUIDs and ports, from the command line or a file. */
#include "select.h"

#define DIGITS		"0123456789"
#define HEX_DIGITS	DIGITS "abcdefABCDEF"

char *parse_number(const char *what, const char *text, unsigned int least, unsigned int most,
		   unsigned int *number)
{
	/* sysfs prints LIDs in hexadecimal. A leading zero is not octal. */
	bool hex = !strncasecmp(text, "0x", 2);
	const char *digits = hex ? text + 2 : text;
	unsigned long long value = strtoull(digits, NULL, hex ? 16 : 10);

	if (!*digits || digits[strspn(digits, hex ? HEX_DIGITS : DIGITS)])
		return g_strdup_printf("%s '%.200s' is not a number", what, text);
	if (value < least || value > most)
		return g_strdup_printf("%s %.200s is out of range (%u to %u)", what, text, least,
				       most);

	*number = value;
	return NULL;
}

/* An interval, such as 5 or 0.2. */
char *parse_seconds(const char *what, const char *text, unsigned int *ms)
{
	char *end;
	double value = 1000 * strtod(text, &end) + 0.5;

	/* A whole number may be hexadecimal, like any other. */
	if (end == text || *end || !strchr(DIGITS ".", *text))
		return g_strdup_printf("%s '%.200s' is not a number of seconds", what, text);
	if (value < PMACTR_MIN_INTERVAL_MS || value >= PMACTR_MAX_INTERVAL_MS + 1)
		return g_strdup_printf("%s %.200s is out of range (0.01 to 3600)", what, text);

	*ms = value;
	return NULL;
}

/* Such as 30s, 10m, 1.5h or 7d. Returns false for anything else. */
bool parse_duration(const char *text, __u64 *ms)
{
	static const char units[] = "smhd";
	static const unsigned int seconds[] = { 1, 60, 3600, 86400 };
	size_t length = strspn(text, DIGITS ".");
	const char *unit = strchr(units, text[length]);
	char *end;
	double number = strtod(text, &end);

	if (!length || end != text + length || !unit || !*unit || text[length + 1] || number > 1e9)
		return false;

	*ms = number * seconds[unit - units] * 1000;
	return true;
}

/* 0x2c90300001234 as the diagnostic tools have it, or 0002:c903:0000:1234 as sysfs does. */
char *parse_guid(const char *text, __u64 *guid)
{
	bool prefixed = !strncasecmp(text, "0x", 2);
	char digits[17] = "";
	const char *c = prefixed ? text + 2 : text;
	size_t length = 0;

	for (; *c && length < 16 && strchr(HEX_DIGITS ":", *c); c++)
		if (*c != ':')
			digits[length++] = *c;

	*guid = strtoull(digits, NULL, 16);
	if (*c || !*guid || (!prefixed && length < 16))
		return g_strdup_printf("'%.200s' is not a GUID, such as 0x0002c90300001234", text);
	return NULL;
}

char *parse_target(const char *text, struct target *target)
{
	size_t length = strcspn(text, "/");
	unsigned int port;
	char *problem;

	if (!length || length >= sizeof(target->device))
		return g_strdup_printf("'%.200s' is not a device name", text);

	snprintf(target->device, sizeof(target->device), "%.*s", (int)length, text);
	target->port = NONE;
	if (!text[length])
		return NULL;

	problem = parse_number("port", text + length + 1, 0, PMACTR_MAX_PORT, &port);
	if (!problem)
		target->port = port;
	return problem;
}

static char *parse_range(char *last_text, struct port_set *set)
{
	const char *first_text = strsep(&last_text, "-");
	unsigned int first, last;
	char *problem;

	problem = parse_number("port", first_text, 0, PMACTR_MAX_PORT, &first) ?:
		  parse_number("port", last_text ?: first_text, 0, PMACTR_MAX_PORT, &last);
	if (problem)
		return problem;
	if (first > last)
		return g_strdup_printf("ports %u-%u: the range runs backwards", first, last);

	while (first <= last)
		add_port(set, first++);
	return NULL;
}

/* A-B,C */
char *parse_port_set(const char *text, struct port_set *set)
{
	g_autofree char *copy = g_strdup(text);
	char *rest = copy, *problem = NULL;

	while (rest && !problem)
		problem = parse_range(strsep(&rest, ","), set);
	return problem;
}
