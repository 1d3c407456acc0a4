// SPDX-License-Identifier: GPL-2.0
/* Numbers, times and links as people say them. */
#include <time.h>

#include "base/format.h"
#include "words.h"

/* 5,000 */
const char *count_text(unsigned long long count)
{
	char digits[24], text[32], *end = text;
	int i, length = sprintf(digits, "%llu", count);

	for (i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			*end++ = ',';
		*end++ = digits[i];
	}
	return format("%.*s", (int)(end - text), text);
}

/* 1 port, 2 ports */
const char *plural_text(unsigned long long count, const char *noun)
{
	return format("%s %s%s", count_text(count), noun, count == 1 ? "" : "s");
}

/* 12.5G */
const char *prefixed_text(double value)
{
	const char *prefix = " kMGTPE";

	for (; value >= 999.95 && prefix[1]; prefix++)
		value /= 1000;
	return *prefix == ' ' ? format("%.0f", value) : format("%.1f%c", value, *prefix);
}

const char *duration_text(unsigned long long ms)
{
	if (ms < 10000)
		return format("%llu ms", ms);
	if (ms < 600000)
		return format("%llu s", ms / 1000);
	if (ms < 3 * 3600000ULL)
		return format("%llu min", ms / 60000);
	return ms < 72 * 3600000ULL ? format("%llu h", ms / 3600000) :
				      format("%llu days", ms / 86400000);
}

/* The same, for what nobody needs to the millisecond. */
const char *age_text(unsigned long long ms)
{
	return ms < 10000 ? format("%llu s", ms / 1000) : duration_text(ms);
}

/* Local time. */
const char *time_text(unsigned long long time_ms)
{
	time_t seconds = time_ms / 1000;
	char text[32] = "";
	struct tm local;

	if (localtime_r(&seconds, &local))
		strftime(text, sizeof(text), "%F %T", &local);
	return format("%s", text);
}

/* "4X EDR", "down", or "-" */
const char *rate_text(const struct link *link)
{
	if (link->lanes)
		return format("%uX %s", link->lanes, link->speed);
	return link->state[0] ? link->state : "-";
}

/* Of a link that is known. */
const char *link_text(const struct link *link)
{
	const char *text;

	if (!link->lanes)
		return format("%s (%s)", link->state, link->phys_state);

	text = format("%s, %s, %g Gb/s", link->state, rate_text(link), link->mbps / 1e3);
	return link->degraded ? format("%s, DEGRADED from %uX %s", text, link->best_lanes,
				       link->best_speed) : text;
}
