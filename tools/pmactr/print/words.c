// SPDX-License-Identifier: GPL-2.0
/* Numbers, times and links as people say them. */
#include <time.h>

#include "print.h"

/* 5,000 */
char *count_text(unsigned long long count)
{
	char digits[24], text[32], *end = text;
	int length = sprintf(digits, "%llu", count);

	for (int i = 0; i < length; i++) {
		if (i && (length - i) % 3 == 0)
			*end++ = ',';
		*end++ = digits[i];
	}
	return g_strndup(text, end - text);
}

/* 1 port, 2 ports */
char *plural_text(unsigned long long count, const char *noun)
{
	g_autofree char *number = count_text(count);

	return g_strdup_printf("%s %s%s", number, noun, count == 1 ? "" : "s");
}

/* 12.5G */
char *prefixed_text(double value)
{
	const char *prefix = " kMGTPE";

	for (; value >= 999.95 && prefix[1]; prefix++)
		value /= 1000;
	return *prefix == ' ' ? g_strdup_printf("%.0f", value) :
				g_strdup_printf("%.1f%c", value, *prefix);
}

char *duration_text(unsigned long long ms)
{
	if (ms < 10000)
		return g_strdup_printf("%llu ms", ms);
	if (ms < 600000)
		return g_strdup_printf("%llu s", ms / 1000);
	if (ms < 3 * 3600000ULL)
		return g_strdup_printf("%llu min", ms / 60000);
	return ms < 72 * 3600000ULL ? g_strdup_printf("%llu h", ms / 3600000) :
				      g_strdup_printf("%llu days", ms / 86400000);
}

/* The same, for what nobody needs to the millisecond. */
char *age_text(unsigned long long ms)
{
	return ms < 10000 ? g_strdup_printf("%llu s", ms / 1000) : duration_text(ms);
}

/* Local time. */
char *time_text(unsigned long long time_ms)
{
	time_t seconds = time_ms / 1000;
	char text[32] = "";
	struct tm local;

	if (localtime_r(&seconds, &local))
		strftime(text, sizeof(text), "%F %T", &local);
	return g_strdup(text);
}

/* symbol_error, or symbol_error (eth1) */
char *counter_text(int counter, const char *part)
{
	g_autofree char *text = printable(part);

	return *part ? g_strdup_printf("%s (%s)", counters[counter].name, text) :
		       g_strdup(counters[counter].name);
}

/* In the words of this kind of link: "4X EDR", or "100 Gb/s" */
char *pace_text(struct pace pace, const struct link *link)
{
	if (link->ethernet)
		return g_strdup_printf("%g Gb/s", pace_mbps(pace) / 1e3);
	return g_strdup_printf("%uX %s", pace.lanes, pace.speed);
}

/* "4X EDR", "100 Gb/s Ethernet", "down", or "-" */
char *rate_text(const struct link *link)
{
	if (link->lanes && link->ethernet)
		return g_strdup_printf("%g Gb/s Ethernet", true_mbps(link) / 1e3);
	if (link->lanes)
		return pace_text(link_pace(link), link);
	return g_strdup(link->state[0] ? link->state : "-");
}

/* What a degraded link should run at. The limits give only a rate. */
char *best_text(const struct link *link)
{
	if (link->best.lanes)
		return pace_text(link->best, link);
	return g_strdup_printf("%g Gb/s", link->best_mbps / 1e3);
}

const char *state_text(enum pmactr_state state)
{
	return state == PMACTR_STATE_FAILING ? "silent" : state_name(state);
}

/* The link must be known. The physical state of an Ethernet link says nothing. */
char *link_text(const struct link *link)
{
	g_autofree char *gbps = g_strdup_printf(", %g Gb/s", link->mbps / 1e3);
	g_autofree char *best = link->degraded ? best_text(link) : NULL;
	g_autofree char *rate = rate_text(link);

	if (!link->lanes)
		return link->ethernet ? g_strdup(link->state) :
					g_strdup_printf("%s (%s)", link->state, link->phys_state);
	return g_strdup_printf("%s, %s%s%s%s", link->state, rate, link->ethernet ? "" : gbps,
			       best ? ", DEGRADED from " : "", best ?: "");
}

/* "mlx5_0/1 (eth0)". This takes the name over. */
char *with_netdevs(char *name, const struct netdevs *netdevs)
{
	g_autofree char *bare = name;
	GString *text = g_string_new(bare);

	for_each(netdev, netdevs) {
		g_autofree char *safe = printable(netdev->name);

		g_string_append_printf(text, "%s%s", netdev == netdevs->at ? " (" : ",", safe);
	}
	return g_string_free(g_string_append(text, netdevs->count ? ")" : ""), false);
}

/* How bad it was. */
char *episode_text(const struct episode *episode)
{
	g_autofree char *bits = prefixed_text(8 * episode->octets);
	g_autofree char *waits = prefixed_text(episode->waits);
	g_autofree char *links = plural_text(episode->links_behind, "link");
	GString *text = g_string_new(NULL);

	g_string_printf(text, episode->kind < EPISODE_PAUSED ? "waited %s ticks/s" :
			episode->kind == EPISODE_PAUSED ? "got %s pause frames/s" :
							  "asked for %s pauses/s", waits);
	if (episode->octets >= 0)
		g_string_append_printf(text, " and sent %s bit/s", bits);
	if (episode->kind <= ROOT_UNKNOWN)
		g_string_append_printf(text, ", with up to %s waiting behind it", links);
	return g_string_free(text, false);
}
