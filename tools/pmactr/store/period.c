// SPDX-License-Identifier: GPL-2.0
/* "since WHEN" and "until WHEN": a mark, an age or a time of day. */
#include <time.h>

#include "select/select.h"
#include "store.h"

static const char * const formats[] = {
	"%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%d",
	"%H:%M:%S", "%H:%M",
};

static __s64 place_local_time(struct tm local, int days)
{
	local.tm_mday += days;
	local.tm_isdst = -1;
	return mktime(&local) * 1000LL - boot_wall_ms();
}

/* A time without a date is the first such after @after if that is given, and else the latest. */
static bool parse_clock_time(const char *text, __s64 after, __s64 *at)
{
	time_t from = (boot_wall_ms() + (after == LONG_AGO ? uptime_ms() : after)) / 1000;
	struct tm local;
	const char *end;

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		localtime_r(&from, &local);
		local.tm_hour = 0;
		local.tm_min = 0;
		local.tm_sec = 0;
		end = strptime(text, formats[i], &local);
		if (!end || *end)
			continue;

		*at = place_local_time(local, 0);
		if (formats[i][1] == 'H' && (after == LONG_AGO ? *at > uptime_ms() : *at < after))
			*at = place_local_time(local, after == LONG_AGO ? -1 : 1);
		return true;
	}
	return false;
}

/* A mark may have a name that is also a time of day. */
static bool parse_time(const char *text, __s64 after, __s64 *at)
{
	__u64 ms;

	if (!parse_duration(text, &ms))
		return !has_mark(text) && parse_clock_time(text, after, at);

	*at = uptime_ms() - ms;
	return true;
}

/* Call this after "since" or "until". With @must_exist, a name of no mark is a mistyped time. */
char *take_when(char ***at, const char **when, bool must_exist)
{
	*when = value(at);
	if (parse_time(*when, LONG_AGO, &(__s64){ 0 }) ||
	    (must_exist ? has_mark(*when) : is_mark_name(*when)))
		return NULL;
	return g_strdup_printf("'%.200s' is not a time; expected %s", *when,
			       "a mark that exists, an age such as 10m, 2h or 7d, or a time such as 03:00 or 2026-12-27T03:00");
}

static char *place_when(const char *text, __s64 after, __s64 *at, struct baseline *mark)
{
	char *problem;

	if (!text || parse_time(text, after, at))
		return NULL;

	problem = load_mark(text, mark);
	*at = place_moment(&mark->when);
	return problem;
}

/* Call this after open_history(). If the period begins at a mark, that is loaded into @mark. */
char *place_period(struct period *period, struct baseline *mark)
{
	struct baseline last __cleanup(free_baseline) = {};
	char *problem;

	period->since = LONG_AGO;
	period->until = FAR_AHEAD;
	problem = place_when(period->since_text, LONG_AGO, &period->since, mark) ?:
		  place_when(period->until_text, period->since, &period->until, &last);
	if (!problem && period->until_text && period->until < period->since)
		return g_strdup_printf("'%s' is before '%s'", period->until_text,
				       period->since_text);
	return problem;
}
