// SPDX-License-Identifier: GPL-2.0
/* Names and descriptions come from others, and must stay text. */
#include "base.h"

/* Besides the controls, there are characters that end a line or turn the direction of text. */
bool steers_terminal(gunichar code)
{
	int type = g_unichar_type(code);

	return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
	       type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

static char *escape(const char *bytes, const char *also)
{
	GString *text = g_string_new(NULL);

	while (*bytes) {
		gunichar code = g_utf8_get_char_validated(bytes, -1);

		if (!g_unichar_validate(code) || steers_terminal(code) || strchr(also, *bytes)) {
			g_string_append_printf(text, "\\x%02x", (unsigned char)*bytes++);
		} else {
			g_string_append_unichar(text, code);
			bytes = g_utf8_next_char(bytes);
		}
	}
	return g_string_free(text, false);
}

/* Write \xNN for each byte that a terminal should not see. */
char *printable_line(const char *bytes)
{
	return escape(bytes, "");
}

/* The same for a name, which may be put between quotes and read back. */
char *printable(const char *bytes)
{
	return escape(bytes, "\\\"");
}

/* Undo printable(), and cut the result to size. */
void from_printable(const char *text, char *bytes, size_t size)
{
	int length;

	for (; *text && size > 1; size--, bytes++, text += length) {
		*bytes = *text;
		length = 1;
		if (*text == '\\')
			sscanf(text, "\\x%2hhx%n", (unsigned char *)bytes, &length);
	}
	*bytes = '\0';
}
