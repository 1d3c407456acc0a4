// SPDX-License-Identifier: GPL-2.0
/* One object's lines in a debugfs listing, as a record. They may come from a damaged copy. */
#include <ctype.h>

#include "objects.h"

#define NO_CONTEXT	"  no context: "
#define OTHER_ATTRIBUTE	"  attribute "
#define PSN_MASK	0xffffff

static bool is_plain_text(const char *text)
{
	for (; *text; text++)
		if (*text != '\n' && (*text < ' ' || *text > '~'))
			return false;
	return true;
}

static enum field_type parse_value(const char *text, __u64 *number)
{
	bool hex = !strncmp(text, "0x", 2);
	char *end;

	if (!strcmp(text, "-"))
		return FIELD_UNKNOWN;

	errno = 0;
	*number = strtoull(text, &end, hex ? 16 : 10);
	if (!isdigit(*text) || *end || errno)
		return FIELD_WORD;
	return hex ? FIELD_HEX : FIELD_DECIMAL;
}

static bool parse_u32(const char *text, unsigned int *value)
{
	__u64 number = 0;
	bool good = parse_value(text, &number) == FIELD_DECIMAL && number <= UINT_MAX;

	*value = number;
	return good;
}

/* Undo the octal escapes. */
static void parse_owner(const char *text, struct object *object)
{
	for (size_t i = 0; *text && i + 1 < sizeof(object->owner); i++) {
		int length = 1;

		object->owner[i] = *text;
		if (*text == '\\' && strspn(text + 1, "01234567") >= 3)
			sscanf(text, "\\%3hho%n", (unsigned char *)&object->owner[i], &length);
		text += length;
	}
}

static bool parse_pair(const char *key, const char *text, struct object *object)
{
	struct field *field;

	if (!strcmp(key, "id"))
		return parse_u32(text, &object->id);
	if (!strcmp(key, "pid"))
		return parse_u32(text, &object->pid);
	if (!strcmp(key, "comm") || !strcmp(key, "kernel")) {
		object->in_kernel = !strcmp(key, "kernel");
		parse_owner(text, object);
		return true;
	}

	field = append(&object->attributes);
	if (strlen(key) >= sizeof(field->name) || strlen(text) >= sizeof(field->text))
		return false;

	strcpy(field->name, key);
	strcpy(field->text, text);
	field->type = parse_value(text, &field->number);
	if (!strcmp(key, "sq_psn") || !strcmp(key, "rq_psn"))
		field->wrap_mask = PSN_MASK;
	return true;
}

static bool parse_summary(char *line, struct object *object)
{
	if (strncmp(line, "id ", 3))
		return false;

	while (line) {
		const char *key = strsep(&line, " "), *text = strsep(&line, " ");

		if (!text || !parse_pair(key, text, object))
			return false;
	}
	return true;
}

/* "  00000010: 62 69 70" */
static bool parse_bytes(const char *line, struct object *object)
{
	char *at;

	/* Offsets start again at 0 in a second attribute, which has set a problem already. */
	if ((strtoul(line, &at, 16) != object->raw.count && !object->problem[0]) || *at++ != ':')
		return false;

	for (; at[0] == ' ' && isxdigit(at[1]) && isxdigit(at[2]); at += 3)
		*append(&object->raw) = g_ascii_xdigit_value(at[1]) << 4 |
					g_ascii_xdigit_value(at[2]);
	return !*at;
}

static bool parse_context_line(const char *line, struct object *object)
{
	if (g_str_has_prefix(line, NO_CONTEXT))
		snprintf(object->problem, sizeof(object->problem), "%s", line + strlen(NO_CONTEXT));
	else if (g_str_has_prefix(line, OTHER_ATTRIBUTE))
		strcpy(object->problem, "the driver gave more than a raw context");
	else
		return parse_bytes(line, object);
	return true;
}

/* Changes @text. Returns false if it is not in the module's format. */
bool parse_object(char *text, struct object *object)
{
	bool good = is_plain_text(text) && parse_summary(strsep(&text, "\n"), object);

	while (good && text && *text)
		good = parse_context_line(strsep(&text, "\n"), object);

	/* Give back the spare room, so that the sanitizers catch a decoder that reads too far. */
	if (object->raw.count)
		object->raw.at = realloc(object->raw.at, object->raw.count) ?: object->raw.at;
	return good;
}
