// SPDX-License-Identifier: GPL-2.0
/* Writes metrics, a family at a time. */
#include "print.h"

static bool as_json;
static char family[128];
static struct json_object *labels;
static char separator;

void samples_as_json(void)
{
	as_json = true;
}

void start_family(const char *metric, const char *type, const char *help)
{
	snprintf(family, sizeof(family), "%s", metric);
	if (!as_json)
		printf("# HELP %s %s\n# TYPE %s %s\n", metric, help, metric, type);
}

void add_label(const char *name, const char *bytes)
{
	g_autofree char *text = g_utf8_make_valid(bytes, -1);
	const char *c;

	if (as_json) {
		add_string(labels, name, bytes);
		return;
	}

	printf("%c%s=\"", separator, name);
	separator = ',';
	for (c = text; *c; c = g_utf8_next_char(c)) {
		/* The format has no escape for other control characters. */
		if (*c == '\\' || *c == '"' || *c == '\n')
			printf("\\%c", *c == '\n' ? 'n' : *c);
		else if (g_ascii_isprint(*c))
			putchar_unlocked(*c);
		else if (steers_terminal(g_utf8_get_char(c)))
			fputs("\ufffd", stdout);
		else
			printf("%.*s", (int)(g_utf8_next_char(c) - c), c);
	}
	putchar_unlocked('"');
}

void add_number_label(const char *name, int number)
{
	char digits[16];

	snprintf(digits, sizeof(digits), "%d", number);
	add_label(name, digits);
}

/* This adds the labels that stay the same for as long as the totals do. */
void start_sample(const struct port_id *port)
{
	g_autofree char *guid = port->guid ? g_strdup_printf("0x%016llx", port->guid) : NULL;

	separator = '{';
	if (as_json)
		labels = json_object_new_object();
	else
		fputs(family, stdout);

	if (port->local.device[0])
		add_label("device", port->local.device);
	if (port->local.port != NONE)
		add_number_label("port", port->local.port);
	if (guid)
		add_label("guid", guid);
	else if (port->remote)
		add_number_label("lid", port->lid);
	if (port->remote_port != NONE)
		add_number_label("remote_port", port->remote_port);
}

/* The value is given as digits, since a double would lose some. */
void end_sample(const char *format, ...)
{
	g_autofree char *value = NULL;
	struct json_object *object;
	va_list args;

	va_start(args, format);
	value = g_strdup_vprintf(format, args);
	va_end(args);
	if (!as_json) {
		printf("%s %s\n", separator == ',' ? "}" : "", value);
		return;
	}

	object = json_object_new_object();
	add_string(object, "name", family);
	add_json(object, "labels", labels);
	add_json(object, "value", json_object_new_double_s(0, value));
	json_list_add(object);
}
