// SPDX-License-Identifier: GPL-2.0
/* What "pmactr congestion" has found. */
#include "judge/congestion.h"
#include "print.h"

#define SHOWN_ROOTS	5

static const struct {
	const char *title, *advice;
} kinds[] = {
	[ROOT_SLOW_RECEIVER] = { "Slow receiver",
		"The adapter takes data too slowly. Look at its PCIe link and its host's load." },
	[ROOT_DEGRADED_LINK] = { "Degraded link",
		"The link is too slow for its traffic. See \"pmactr links\"." },
	[ROOT_FULL_LINK] = { "Full link",
		"More is sent this way than the link carries. Look at the jobs and the routes." },
	[ROOT_UNKNOWN] = { "Unknown cause",
		"The waiting cannot be followed further. Check that the far end is watched." },
};

static const struct {
	const char *key, *reason;
} gaps[GAPS] = {
	[GAP_NONE] = { "measured" },
	[GAP_SATURATED] = { "saturated",
		"port_xmit_wait stands at its ceiling. Add \"clear\" to the watches." },
	[GAP_UNREAD] = { "unread",
		"no second reading came in time. Give a longer interval." },
	[GAP_UNCOUNTED] = { "uncounted",
		"the link went down, or its traffic or rate is not known. See \"pmactr links\"." },
};

static void print_root(const struct root *root)
{
	g_autofree char *behind = plural_text(root->behind, "link");
	const struct sender *sender = root->sender;
	const struct link *link = &sender->end->link;
	g_autofree char *bits = prefixed_text(8 * sender->octets);
	g_autofree char *ticks = prefixed_text(sender->ticks);
	g_autofree char *near = end_name(&sender->end->id);
	g_autofree char *best = link->degraded ? best_text(link) : NULL;
	g_autofree char *rate = rate_text(link);
	g_autofree char *far = far_end_name(sender->end);

	printf("%s: %s -> %s, with %s waiting behind it\n", kinds[root->kind].title, near,
	       far ?: "an unknown far end", behind);
	printf("    It sends %s bit/s, %.0f%% of %s%s%s, and waits %s%s ticks/s.\n", bits,
	       100 * link_use(sender), rate, best ? ", degraded from " : "", best ?: "",
	       sender->saturated ? "at least " : "", ticks);
	printf("    %s\n", kinds[root->kind].advice);
}

void print_congestion_text(const struct congestion *congestion)
{
	g_autofree char *measured = plural_text(congestion->nr_by_gap[GAP_NONE], "port");
	g_autofree char *waiting = count_text(congestion->nr_waiting);
	size_t count = congestion->roots.count;
	bool has_gap = false;

	for (size_t i = GAP_NONE + 1; i < GAPS; i++) {
		g_autofree char *ports = plural_text(congestion->nr_by_gap[i], "port");

		if (congestion->nr_by_gap[i])
			printf("Cannot tell for %s: %s\n", ports, gaps[i].reason);
		has_gap |= congestion->nr_by_gap[i];
	}

	if (count)
		printf("Held up: %s of %s. %s\n", waiting, measured,
		       "Counters do not tie inputs to outputs, so these roots are candidates.");
	else if (congestion->nr_waiting)
		printf("Held up: %s of %s. %s\n", waiting, measured,
		       "The waiting leads in a circle, which may be a credit loop.");
	else if (!has_gap)
		printf("No congestion on %s.\n", measured);
	else if (congestion->nr_by_gap[GAP_NONE])
		printf("Nothing is held up on the other %s.\n", measured);

	for (size_t i = 0; i < MIN(count, SHOWN_ROOTS); i++)
		print_root(&congestion->roots.at[i]);
	if (count > SHOWN_ROOTS)
		printf("... and %zu more, which -j lists\n", count - SHOWN_ROOTS);
}

static struct json_object *root_json(const struct root *root)
{
	const struct sender *sender = root->sender;
	struct json_object *object = port_name_json(&sender->end->id);
	struct port_id far;

	add_string(object, "kind", episode_names[root->kind]);
	add_json(object, "far", name_far_end(sender->end, &far) ? port_name_json(&far) : NULL);
	add_bool(object, "far_unchecked", is_far_end_unchecked(sender->end));
	add_json(object, "link", link_json(&sender->end->link));
	add_u64(object, "links_behind", root->behind);
	add_u64(object, "xmit_bits_per_second", 8 * sender->octets + 0.5);
	add_u64(object, "xmit_wait_per_second", sender->ticks + 0.5);
	add_u64(object, "use_percent", 100 * link_use(sender) + 0.5);
	add_bool(object, "saturated", sender->saturated);
	add_string(object, "advice", kinds[root->kind].advice);
	return object;
}

void print_congestion_json(const struct congestion *congestion)
{
	struct json_object *object = json_object_new_object(), *roots = json_object_new_array();

	for (size_t i = 0; i < GAPS; i++)
		add_u64(object, gaps[i].key, congestion->nr_by_gap[i]);
	add_u64(object, "held_up", congestion->nr_waiting);
	for_each(root, &congestion->roots)
		json_object_array_add(roots, root_json(root));
	add_json(object, "candidates", roots);
	json_line(object);
}

static void print_hosts(const char *before, const struct names *names)
{
	g_autofree char *text = names_text(names);

	if (names->count)
		printf("%s%s\n", before, text);
}

static void print_past_root(const struct past_root *root)
{
	g_autofree char *far = root->far.guid ? end_name(&root->far) : NULL;
	g_autofree char *figures = episode_text(&root->sum.episode);
	g_autofree char *duration = age_text(root->sum.duration_ms);
	g_autofree char *span = span_text(root->sum.away);
	g_autofree char *near = end_name(&root->port);

	printf("%s: %s -> %s, for %s, %s\n    It %s.\n", kinds[root->sum.episode.kind].title, near,
	       far ?: "an unknown far end", duration, span, figures);
	print_hosts("    Waited behind it: ", &root->hosts[0]);
	print_hosts("    May have waited, but their adapters were not watched: ", &root->hosts[1]);
	printf("    %s\n", kinds[root->sum.episode.kind].advice);
}

void print_past_roots_text(const struct past_roots *roots)
{
	const struct finding *all = &roots->gaps.of_all, *some = &roots->gaps.of_some;
	g_autofree char *gaps = all->fault ? finding_text(NULL, all) : NULL;
	g_autofree char *of_some = some->fault ? finding_text(NULL, some) : NULL;
	g_autofree char *in_part = age_text(roots->in_part.duration_ms);
	bool is_in_part = roots->in_part.duration_ms > SLACK_MS;

	if (gaps)
		printf("There is %s. That takes a recorder on a host that watches the fabric.\n",
		       gaps);
	if (of_some)
		printf("There is %s.\n", of_some);
	if (is_in_part)
		printf("For %s, some ports could not be measured. See \"pmactr congestion\".\n",
		       in_part);
	for (size_t i = 0; i < ARRAY_SIZE(roots->no_hosts); i++) {
		g_autofree char *hosts = printable_line(roots->no_hosts[i] ?: "");

		if (*hosts)
			printf("There is no record of %s: %s.\n",
			       i ? "these hosts' own waiting" : "these hosts", hosts);
	}

	for (size_t i = 0; i < MIN(roots->count, SHOWN_ROOTS); i++)
		print_past_root(&roots->at[i]);
	if (roots->count > SHOWN_ROOTS)
		printf("... and %zu more, which -j lists\n", roots->count - SHOWN_ROOTS);
	if (!roots->count && all->level != LEVEL_UNKNOWN)
		puts(gaps || of_some || is_in_part || roots->no_hosts[0] || roots->no_hosts[1] ?
		     "No congestion in what is on record." : "No congestion in that time.");
}

static struct json_object *hosts_json(const struct names *names)
{
	struct json_object *list = json_object_new_array();

	for (size_t i = 0; i < names->count; i++)
		json_object_array_add(list, text_json(names->at[i]));
	return list;
}

void print_past_roots_json(const struct past_roots *roots)
{
	struct json_object *object = json_object_new_object(), *list = json_object_new_array();
	const struct finding *all = &roots->gaps.of_all, *some = &roots->gaps.of_some;

	for_each(root, roots) {
		struct json_object *one = port_name_json(&root->port);

		add_string(one, "kind", episode_names[root->sum.episode.kind]);
		add_json(one, "far", root->far.guid ? port_name_json(&root->far) : NULL);
		add_episode_json(one, &root->sum.episode);
		add_u64(one, "duration_ms", root->sum.duration_ms);
		add_u64(one, "from_ms", boot_wall_ms() + root->sum.away.from);
		add_u64(one, "until_ms", boot_wall_ms() + root->sum.away.until);
		add_json(one, "hosts", hosts_json(&root->hosts[0]));
		add_json(one, "unwatched_hosts", hosts_json(&root->hosts[1]));
		add_string(one, "advice", kinds[root->sum.episode.kind].advice);
		json_object_array_add(list, one);
	}
	add_json(object, "candidates", list);
	add_json(object, "no_record", all->fault ? finding_json(NULL, all) : NULL);
	add_json(object, "no_record_of_some", some->fault ? finding_json(NULL, some) : NULL);
	add_u64(object, "measured_in_part_ms", roots->in_part.duration_ms);
	add_string(object, "no_record_of_hosts", roots->no_hosts[0]);
	add_string(object, "no_record_of_adapters", roots->no_hosts[1]);
	json_line(object);
}
