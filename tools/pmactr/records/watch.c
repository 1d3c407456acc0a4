// SPDX-License-Identifier: GPL-2.0
/* Lists of watches. */
#include "watch.h"

/* A GUID's LID is only a hint. */
int compare_watched_nodes(const void *first, const void *second)
{
	const struct watch *a = first, *b = second;

	return strcmp(a->target.device, b->target.device) ?: a->target.port - b->target.port ?:
	       compare_u64(a->guid, b->guid) ?: a->guid ? 0 : compare_u64(a->lid, b->lid);
}

static int by_node_and_line(const void *first, const void *second)
{
	const struct watch *a = first, *b = second;

	return compare_watched_nodes(a, b) ?: compare_u64(a->line, b->line);
}

/* Add one watch to another, as the module does when a node is added twice. */
static void extend(struct watch *watch, const struct watch *more)
{
	watch->lid = more->lid ?: watch->lid;
	watch->interval_ms = more->interval_ms ?: watch->interval_ms;
	watch->groups |= more->groups;
	if (more->sl != NONE)
		watch->sl = more->sl;
	if (more->all) {
		watch->all = true;
		watch->clear_all = more->clear_all;
	}
	for (size_t i = 0; i < PMACTR_PORT_SET_SIZE; i++) {
		watch->ports.bits[i] |= more->ports.bits[i];
		watch->clear_ports.bits[i] &= ~more->ports.bits[i];
		watch->clear_ports.bits[i] |= more->clear_ports.bits[i];
	}
}

/* Leave one watch for each node, in the order of compare_watched_nodes(). */
void merge_watches(struct watches *watches)
{
	size_t nodes = 0;

	sort(watches, by_node_and_line);
	for (size_t i = 0; i < watches->count; i++) {
		if (nodes && !compare_watched_nodes(&watches->at[nodes - 1], &watches->at[i]))
			extend(&watches->at[nodes - 1], &watches->at[i]);
		else
			watches->at[nodes++] = watches->at[i];
	}
	watches->count = nodes;
}
