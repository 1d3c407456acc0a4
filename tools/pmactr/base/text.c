// SPDX-License-Identifier: GPL-2.0
/* Names and descriptions come from others, and must stay text. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "text.h"

/* Length of the well-formed character at s, or 0. mbrtowc() would need a UTF-8 locale. */
static size_t utf8_length(const unsigned char *s)
{
	static const unsigned int least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t i, length = *s >= 0xf0 ? 4 : *s >= 0xe0 ? 3 : 2;
	unsigned int code = *s & 0x7f >> length;

	if (*s < 0x80)
		return 1;
	if (*s < 0xc0 || *s >= 0xf8)
		return 0;

	for (i = 1; i < length; i++) {
		if ((s[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (s[i] & 0x3f);
	}
	return code < least[length] || code > 0x10ffff || code >> 11 == 0x1b ? 0 : length;
}

static bool is_control(const unsigned char *s)
{
	return *s < 0x20 || *s == 0x7f || (*s == 0xc2 && s[1] < 0xa0);
}

static const char *convert(const char *bytes, char *text, bool for_terminal)
{
	const unsigned char *s = (const unsigned char *)bytes;
	char *end = text;

	while (*s && end + 4 < text + TEXT_SIZE) {
		size_t length = utf8_length(s);

		if (for_terminal && (!length || is_control(s) || *s == '\\' || *s == '"')) {
			end += sprintf(end, "\\x%02x", *s++);
		} else if (!length) {
			end = stpcpy(end, "\ufffd");
			s++;
		} else {
			end = mempcpy(end, s, length);
			s += length;
		}
	}
	*end = '\0';
	return text;
}

/* Into TEXT_SIZE bytes, with U+FFFD for each byte that is not UTF-8. */
const char *as_utf8(const char *bytes, char *text)
{
	return convert(bytes, text, false);
}

/* Into TEXT_SIZE bytes, with \xNN for each byte that a terminal should not see. */
const char *as_printable(const char *bytes, char *text)
{
	return convert(bytes, text, true);
}
