// SPDX-License-Identifier: GPL-2.0
/* Names and descriptions come from others, and must stay text. */
#include <err.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

/* Length of the well-formed character at s, or 0. mbrtowc() would need a UTF-8 locale. */
static size_t utf8_length(const unsigned char *s)
{
	static iconv_t decoder;
	wchar_t code = 0;
	char *in = (char *)s, *out = (char *)&code;
	size_t in_left, out_left = sizeof(code);

	if (*s < 0x80)
		return 1;

	if (!decoder)
		decoder = iconv_open("WCHAR_T", "UTF-8");
	if (decoder == (iconv_t)-1)
		err(EXIT_FAILURE, "iconv");

	/* It stops after one character, for lack of room, or before a bad one. */
	in_left = strnlen(in, 4);
	iconv(decoder, &in, &in_left, &out, &out_left);
	/* glibc accepts codes past the end of Unicode. */
	return code > 0x10ffff ? 0 : in - (char *)s;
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

/* The reverse, cut to size. */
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
