// SPDX-License-Identifier: GPL-2.0
/* Things as text. Names and descriptions come from others, and must stay text. */
#include <stdarg.h>
#include <string.h>

#include "pmactr.h"

#define LINE_SIZE	1280

/* The result lasts for the next seven calls. */
const char *format_line(const char *fmt, ...)
{
	static char lines[8][LINE_SIZE];
	static unsigned int next;
	char *line = lines[next++ % ARRAY_SIZE(lines)];
	va_list args;

	va_start(args, fmt);
	vsnprintf(line, LINE_SIZE, fmt, args);
	va_end(args);
	return line;
}

const char *state_name(enum pmactr_state state)
{
	static const char * const names[] = {
		[PMACTR_STATE_PROBING] = "probing",
		[PMACTR_STATE_OK] = "ok",
		[PMACTR_STATE_LINK_DOWN] = "link_down",
		[PMACTR_STATE_FAILING] = "failing",
	};

	return state < ARRAY_SIZE(names) ? names[state] : "unknown";
}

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

const char *target_text(const struct target *target)
{
	char device[TEXT_SIZE];

	as_printable(target->device, device);
	return target->port == NONE ? format("%s", device) : format("%s/%d", device, target->port);
}

/* A-B,C */
const char *port_set_text(const struct port_set *set)
{
	char text[LINE_SIZE] = ",", *end = text;
	unsigned int first, last;

	for (first = 0; first <= PMACTR_MAX_PORT; first = last + 1) {
		last = first;
		if (!has_port(set, first))
			continue;
		while (last < PMACTR_MAX_PORT && has_port(set, last + 1))
			last++;
		end += sprintf(end, ",%u", first);
		if (last > first)
			end += sprintf(end, "-%u", last);
	}
	return format("%s", text + 1);
}

/* Such as "mlx5_0/1" and "mlx5_0/1 lid 5 port 3". */
const char *port_name(const struct port *port)
{
	const char *name = target_text(&port->local);

	if (port->peer)
		name = format("%s peer", name);
	if (port->lid)
		name = format("%s lid %u", name, port->lid);
	if (port->remote_port != NONE)
		name = format("%s port %d", name, port->remote_port);
	if (port->is_sum && *port_set_text(&port->summed))
		name = format("%s sum of ports %s", name, port_set_text(&port->summed));
	return name;
}
