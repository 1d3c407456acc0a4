// SPDX-License-Identifier: GPL-2.0
/* Finds the cables between switches that the packets of some hosts may cross. */
#include <limits.h>

#include "hosts.h"

struct vertex {
	__u64 guid;		/* first, for compare_guids() */
	struct cables cables;
	const struct host *host;	/* one of those that are plugged into it, or NULL */
	bool has_more_hosts;
	unsigned int distance;
	bool is_on_a_way;
};

struct graph {
	struct vertex *at;	/* the switches */
	size_t count;
	struct cables *cables;
	struct vertex **far;	/* by cable: the switch that it leads to, or NULL */
	struct vertex **queue;
};

/*
 * Go out from one switch, and then back from each that has another host. This marks the nearer end
 * of each cable. The other end is marked on the way from that other switch.
 */
static void mark_ways(struct graph *graph, struct vertex *start)
{
	struct vertex *far;
	size_t count = 0;

	for_each(vertex, graph) {
		vertex->distance = vertex == start ? 0 : UINT_MAX;
		vertex->is_on_a_way = vertex->host && (vertex->host != start->host ||
						       vertex->has_more_hosts ||
						       start->has_more_hosts);
	}

	graph->queue[count++] = start;
	for (size_t i = 0; i < count; i++) {
		for_each(cable, &graph->queue[i]->cables) {
			far = graph->far[cable - graph->cables->at];
			if (far && far->distance == UINT_MAX) {
				far->distance = graph->queue[i]->distance + 1;
				graph->queue[count++] = far;
			}
		}
	}

	while (count--) {
		struct vertex *vertex = graph->queue[count];

		for_each(cable, &vertex->cables) {
			far = graph->far[cable - graph->cables->at];
			if (far && far->is_on_a_way && far->distance == vertex->distance + 1) {
				vertex->is_on_a_way = true;
				cable->is_shared = true;
			}
		}
	}
}

/* Mark the cables on the shortest ways between the hosts. Call find_host_cables() first. */
void find_shared_cables(const struct host_list *list, struct cables *cables)
{
	g_autofree struct vertex **queue = g_new(struct vertex *, cables->count);
	g_autofree struct vertex **far = g_new(struct vertex *, cables->count);
	g_autofree struct graph graph = { .cables = cables, .far = far, .queue = queue };
	struct vertex *vertex = NULL;

	for_each(cable, cables) {
		if (cable->near_kind != NODE_SWITCH)
			continue;
		if (!vertex || vertex->guid != cable->near.guid) {
			vertex = append(&graph);
			*vertex = (struct vertex){ cable->near.guid, { cable } };
		}
		vertex->cables.count++;
	}
	for_each(cable, cables)
		far[cable - cables->at] = search_first(&graph, &cable->far, compare_guids);

	for_each(plug, &list->plugs) {
		const struct cable *cable = search_first(cables, plug, compare_plugs);

		vertex = search_first(&graph, plug, compare_guids);
		if (!vertex || !cable || cable->far_kind != NODE_ADAPTER)
			continue;
		vertex->has_more_hosts |= vertex->host && vertex->host != plug->host;
		vertex->host = plug->host;
	}
	for_each(start, &graph)
		if (start->host)
			mark_ways(&graph, start);
}
