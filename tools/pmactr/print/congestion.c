// SPDX-License-Identifier: GPL-2.0
/* What "pmactr congestion" has found. */
#include "judge/congestion.h"
#include "print.h"

#define SHOWN_ROOTS	5

static const struct {
	const char *key, *title, *advice;
} kinds[] = {
	[ROOT_SLOW_RECEIVER] = { "slow_receiver", "Slow receiver",
		"The adapter takes data too slowly. Look at its PCIe link and its host's load." },
	[ROOT_DEGRADED_LINK] = { "degraded_link", "Degraded link",
		"The link is too slow for its traffic. See \"pmactr links\"." },
	[ROOT_FULL_LINK] = { "full_link", "Full link",
		"More is sent this way than the link carries. Look at the jobs and the routes." },
	[ROOT_UNKNOWN] = { "unknown", "Unknown cause",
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
		"traffic, waiting or the link's rate is not known. See \"pmactr show\"." },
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
	size_t i, count = congestion->roots.count;
	bool has_gap = false;

	for (i = GAP_NONE + 1; i < GAPS; i++) {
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

	for (i = 0; i < MIN(count, SHOWN_ROOTS); i++)
		print_root(&congestion->roots.at[i]);
	if (count > SHOWN_ROOTS)
		printf("... and %zu more, which -j lists\n", count - SHOWN_ROOTS);
}

static struct json_object *root_json(const struct root *root)
{
	const struct sender *sender = root->sender;
	struct json_object *object = port_name_json(&sender->end->id);
	struct port_id far;

	add_string(object, "kind", kinds[root->kind].key);
	json_object_object_add(object, "far",
			       name_far_end(sender->end, &far) ? port_name_json(&far) : NULL);
	json_object_object_add(object, "far_unchecked",
			       json_object_new_boolean(is_far_end_unchecked(sender->end)));
	json_object_object_add(object, "link", link_json(&sender->end->link));
	add_u64(object, "links_behind", root->behind);
	add_u64(object, "xmit_bits_per_second", 8 * sender->octets + 0.5);
	add_u64(object, "xmit_wait_per_second", sender->ticks + 0.5);
	add_u64(object, "use_percent", 100 * link_use(sender) + 0.5);
	json_object_object_add(object, "saturated", json_object_new_boolean(sender->saturated));
	add_string(object, "advice", kinds[root->kind].advice);
	return object;
}

void print_congestion_json(const struct congestion *congestion)
{
	struct json_object *object = json_object_new_object(), *roots = json_object_new_array();
	const struct root *root;
	size_t i;

	for (i = 0; i < GAPS; i++)
		add_u64(object, gaps[i].key, congestion->nr_by_gap[i]);
	add_u64(object, "held_up", congestion->nr_waiting);
	for_each(root, &congestion->roots)
		json_object_array_add(roots, root_json(root));
	json_object_object_add(object, "candidates", roots);
	json_line(object);
}
