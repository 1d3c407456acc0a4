// SPDX-License-Identifier: GPL-2.0
/* Writes metrics, a family at a time. */
#include <ctype.h>

#include "base/format.h"
#include "base/text.h"
#include "json.h"
#include "sample.h"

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
	char text[TEXT_SIZE];
	const char *c;

	if (as_json) {
		json_object_object_add(labels, name, text_json(bytes));
		return;
	}

	printf("%c%s=\"", separator, name);
	separator = ',';
	for (c = as_utf8(bytes, text); *c; c++) {
		/* The format has no escape for other control characters. */
		if (*c == '\\' || *c == '"' || *c == '\n')
			printf("\\%c", *c == '\n' ? 'n' : *c);
		else if (iscntrl((unsigned char)*c))
			fputs("\ufffd", stdout);
		else
			putchar_unlocked(*c);
	}
	putchar_unlocked('"');
}

/* With those labels that stay the same for as long as the totals do. */
void start_sample(const struct port_id *port)
{
	separator = '{';
	if (as_json)
		labels = json_object_new_object();
	else
		fputs(family, stdout);

	add_label("device", port->local.device);
	add_label("port", format("%d", port->local.port));
	if (port->guid)
		add_label("guid", format("0x%016llx", port->guid));
	else if (port->remote)
		add_label("lid", format("%u", port->lid));
	if (port->remote_port != NONE)
		add_label("remote_port", format("%d", port->remote_port));
}

/* The value is a number's digits, so that none is lost. */
void end_sample(const char *value)
{
	struct json_object *object;

	if (!as_json) {
		printf("} %s\n", value);
		return;
	}

	object = json_object_new_object();
	add_string(object, "name", family);
	json_object_object_add(object, "labels", labels);
	json_object_object_add(object, "value", json_object_new_double_s(0, value));
	json_list_add(object);
}
