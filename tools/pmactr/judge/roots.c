// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the waiting along the cables to where it ends. A port waits because the far end has no
 * room. If that is an adapter, it takes its data slowly. If it is a switch, one of its own ports
 * is full, or waits in turn. Counters do not say which, so each that could be is a candidate.
 */
#include "congestion.h"

/* A link that is full for only a part of the interval still has this much use. */
#define BUSY		0.5

/* A node that sends, or that is waited for. */
struct hop {
	__u64 guid;		/* first, for compare_guids() */
	struct senders ports;
	const struct sender *inputs;	/* the first of those that wait for it */

	/* For trace(). */
	size_t seen_in;
	struct hop *next;

	/* Of all the links that wait on the way to it. */
	bool traced;
	size_t behind;
	bool selected;
};

DEFINE_ARRAY_TYPE(hops, struct hop);

/* It is 0 if the far end is not known. */
static __u64 far_guid(const struct sender *sender)
{
	const struct end *end = sender->end;

	if (end->far)
		return port_key(&end->far->id).guid;
	return end->cable ? end->cable->far.guid : 0;
}

static struct hop *find_hop(const struct hops *hops, __u64 guid)
{
	return guid ? search_first(hops, &guid, compare_guids) : NULL;
}

static bool leads_to_switch(const struct sender *sender)
{
	const struct end *end = sender->end;

	if (end->cable && end->cable->far.guid == far_guid(sender))
		return end->cable->far_kind == NODE_SWITCH;
	return end->far && end->far->cable && end->far->cable->near_kind == NODE_SWITCH;
}

static struct hops make_hops(const struct congestion *congestion)
{
	struct hops hops = {};
	struct hop *hop = NULL;

	for_each(sender, &congestion->senders) {
		if (!hop || hop->guid != sender->plug.guid) {
			hop = append(&hops);
			*hop = (struct hop){ sender->plug.guid, { sender } };
		}
		hop->ports.count++;
	}
	return hops;
}

/* A packet does not leave by the cable that it came in on. */
static bool is_fed(const struct hop *hop, const struct sender *output)
{
	return !output->gap && (hop->inputs->next_input || hop->inputs->end->far != output->end);
}

/* Returns the switch that it waits for, if that is watched. */
static struct hop *add_input(const struct hops *hops, struct sender *sender)
{
	struct hop *hop = find_hop(hops, far_guid(sender));

	sender->waits = true;
	if (!hop || !(hop->inputs || leads_to_switch(sender)))
		return NULL;

	sender->next_input = hop->inputs;
	hop->inputs = sender;
	return hop;
}

/* If no port of a switch that is waited for is a clear cause, less waiting is enough to follow. */
static struct sender *find_next(const struct hop *hop)
{
	struct sender *next = NULL;

	for_each(sender, &hop->ports) {
		if (!is_fed(hop, sender))
			continue;
		if (sender->waits || (is_full(sender) && !sender->may_wait))
			return NULL;
		if (sender->may_wait && (!next || sender->ticks > next->ticks))
			next = sender;
	}
	return next;
}

static void follow_waiting(const struct congestion *congestion, const struct hops *hops)
{
	struct sender *next;

	for_each(sender, &congestion->senders)
		if (sender->waits)
			add_input(hops, sender);
	for_each(first, hops)
		for (struct hop *hop = first; hop && hop->inputs && (next = find_next(hop));)
			hop = add_input(hops, next);
}

/* Count the links that wait on the way to a node, and chain their nodes to it. */
static void trace(const struct hops *hops, struct hop *start)
{
	struct hop *before;
	static size_t round;

	start->traced = true;
	start->seen_in = ++round;
	start->behind = 0;
	start->next = NULL;
	for (struct hop *hop = start; hop; hop = hop->next) {
		for (const struct sender *input = hop->inputs; input; input = input->next_input) {
			start->behind++;
			start->selected |= input->end->selected;
			before = find_hop(hops, input->plug.guid);
			if (before->seen_in == round)
				continue;

			before->seen_in = round;
			before->next = hop->next;
			hop->next = before;
		}
	}
}

/* A root matters if its own cable is selected, or one that waits behind it. */
static void add_root(struct congestion *congestion, const struct hops *hops,
		     const struct sender *sender, enum episode_kind kind)
{
	struct hop *hop = find_hop(hops, sender->plug.guid);

	if (!hop->traced)
		trace(hops, hop);
	if (kind == ROOT_FULL_LINK && sender->end->link.degraded)
		kind = ROOT_DEGRADED_LINK;
	if (hop->selected || sender->end->selected)
		*append(&congestion->roots) = (struct root){ kind, sender, hop->behind };
}

/* Why is this switch waited for? */
static void explain_inputs(struct congestion *congestion, const struct hops *hops,
			   const struct hop *hop)
{
	const struct sender *input, *busiest = NULL;
	bool explained = false, has_gap = false;

	for_each(sender, &hop->ports) {
		has_gap |= sender->gap;
		if (!is_fed(hop, sender))
			continue;

		if (is_full(sender) ||
		    (sender->end->link.degraded && link_use(sender) >= BUSY && !sender->waits)) {
			add_root(congestion, hops, sender, ROOT_FULL_LINK);
			explained = true;
		}
		explained |= sender->waits;
		if (!busiest || link_use(sender) > link_use(busiest))
			busiest = sender;
	}

	/* An input that is full is a candidate itself. */
	for (input = hop->inputs; input && !explained; input = input->next_input) {
		if (is_full(input))
			continue;
		explained = busiest && link_use(busiest) >= BUSY && !has_gap;
		if (explained)
			add_root(congestion, hops, busiest, ROOT_FULL_LINK);
		else
			add_root(congestion, hops, input, ROOT_UNKNOWN);
	}
}

static int by_likelihood(const void *first, const void *second)
{
	const struct root *a = first, *b = second;
	double more = a->kind == ROOT_SLOW_RECEIVER || a->kind == ROOT_UNKNOWN ?
		      b->sender->ticks - a->sender->ticks :
		      link_use(b->sender) - link_use(a->sender);

	return (a->kind == ROOT_UNKNOWN) - (b->kind == ROOT_UNKNOWN) ?:
	       compare_u64(b->behind, a->behind) ?: (int)a->kind - (int)b->kind ?:
	       (more > 0) - (more < 0) ?: compare_plugs(a->sender, b->sender);
}

static void add_port_text(GString *text, struct plug plug, char mark)
{
	g_string_append_printf(text, "%llx/%d%c ", plug.guid, plug.port, mark);
}

/*
 * The root's far end has the mark '>', and each port that waits behind it '!'. An adapter that is
 * not measured has '?' if the waiting reaches its switch, or if no other sender is seen to wait.
 */
static char *ports_behind(const struct hops *hops, const struct sender *root)
{
	struct hop *start = find_hop(hops, root->plug.guid);
	GString *text = g_string_new(NULL);
	struct port_id far;

	if (name_far_end(root->end, &far))
		add_port_text(text, port_key(&far), '>');
	trace(hops, start);
	for (struct hop *hop = start; hop; hop = hop->next) {
		for (const struct sender *input = hop->inputs; input; input = input->next_input)
			add_port_text(text, input->plug, '!');
		if (hop == start && start->behind)
			continue;
		for_each(sender, &hop->ports)
			if (sender != root && !sender->end->far && sender->end->cable &&
			    sender->end->cable->far_kind == NODE_ADAPTER)
				add_port_text(text, sender->end->cable->far, '?');
	}
	return g_string_free(text, false);
}

/* The first @nr_with_ports roots also get the list of the ports behind them, as it is stored. */
void find_roots(struct congestion *congestion, size_t nr_with_ports)
{
	g_autofree struct hops hops = make_hops(congestion);

	follow_waiting(congestion, &hops);
	for_each(sender, &congestion->senders) {
		__u64 far;

		if (sender->end && sender->end->selected) {
			congestion->nr_by_gap[sender->gap]++;
			congestion->nr_waiting += sender->waits;
		}
		if (!sender->waits || is_full(sender))
			continue;

		far = far_guid(sender);
		if (far && !leads_to_switch(sender))
			add_root(congestion, &hops, sender, ROOT_SLOW_RECEIVER);
		else if (!find_hop(&hops, far))
			add_root(congestion, &hops, sender, ROOT_UNKNOWN);
	}
	for_each(hop, &hops)
		if (hop->inputs)
			explain_inputs(congestion, &hops, hop);

	sort(&congestion->roots, by_likelihood);
	for (size_t i = 0; i < MIN(congestion->roots.count, nr_with_ports); i++)
		congestion->roots.at[i].ports = ports_behind(&hops, congestion->roots.at[i].sender);
}
