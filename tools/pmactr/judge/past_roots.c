// SPDX-License-Identifier: GPL-2.0
/* The roots of congestion that the recorder has found in a period, and who waited behind them. */
#include "congestion.h"

struct search {
	struct selection *selection;
	const struct period *period;
	struct cables cables;
	struct local_ports own;
	struct past_roots *roots;
	__u64 guid;		/* of a selected port */
};

/* The history has only a port's key. Its name is in the cabling, at the other end of its cable. */
static struct port_id name_plug(const struct search *search, struct plug plug,
				const struct target *through)
{
	const struct cable *cable = search_first(&search->cables, &plug, compare_plugs);

	cable = cable ? search_first(&search->cables, &cable->far, compare_plugs) : NULL;
	if (cable && !compare_plugs(&cable->far, &plug))
		return far_end_of(cable, through);
	return (struct port_id){ *through, true, .guid = plug.guid, .remote_port = plug.port };
}

static bool selects_cable(const struct search *search, const struct port_id *id, bool either_end)
{
	const struct plug plug = port_key(id);
	const struct cable *cable = search_first(&search->cables, &plug, compare_plugs);
	struct port_id far = cable ? far_end_of(cable, &id->local) : *id;

	return selects(search->selection, id) || (either_end && selects(search->selection, &far)) ||
	       find_in(port, &search->own,
		       is_same_port(&port->id, id) && selects(search->selection, &port->id));
}

static void add_host(const struct search *search, struct names *names, const struct port_id *id)
{
	g_autofree char *guid = g_strdup_printf("0x%016llx", id->guid);
	const struct plug plug = port_key(id);
	const struct cable *cable = search_first(&search->cables, &plug, compare_plugs);
	const char *name = host_of_adapter(id) ?: g_intern_string(guid);

	if (cable && cable->near_kind == NODE_ADAPTER)
		*append(names) = name;
}

/* With no @root, this only tells whether one of the listed ports is selected. */
static bool read_ports(const struct search *search, const struct event *event, const char *text,
		       struct past_root *root)
{
	g_auto(GStrv) words = g_strsplit(text, " ", 0);
	bool selected = selects_cable(search, &event->port, true);
	struct plug plug;
	char mark;

	for (char **word = words; *word && (root || !selected); word++) {
		struct port_id id;

		if (sscanf(*word, "%llx/%d%c", &plug.guid, &plug.port, &mark) != 3 ||
		    plug.port < 0 || plug.port > PMACTR_MAX_PORT)
			continue;

		id = name_plug(search, plug, &event->port.local);
		selected |= selects_cable(search, &id, mark != '?');
		if (root && mark == '>')
			root->far = id;
		else if (root)
			add_host(search, &root->hosts[mark == '?'], &id);
	}
	return selected;
}

static void take_root(const struct event *event, void *data)
{
	const struct search *search = data;
	const struct period *period = search->period;
	g_autofree char *ports = NULL;
	struct past_root *root;

	if (event->type != EVENT_EPISODE || event->episode.kind > ROOT_UNKNOWN ||
	    event->grown_at <= period->since || event->made_at >= period->until)
		return;

	ports = load_behind(event);
	if (!read_ports(search, event, ports, NULL))
		return;

	root = find_in(old, search->roots, old->sum.episode.kind == event->episode.kind &&
		       is_same_port(&old->port, &event->port)) ?: append(search->roots);
	root->port = event->port;
	add_episode(&root->sum, event, period->since, period->until);
	read_ports(search, event, ports, root);
	sort_names(&root->hosts[0]);
	sort_names(&root->hosts[1]);
}

static double harm(const struct past_root *root)
{
	return (root->sum.episode.links_behind + 1.0) * root->sum.duration_ms;
}

static int by_harm(const void *first, const void *second)
{
	const struct past_root *a = first, *b = second;

	return (a->sum.episode.kind == ROOT_UNKNOWN) - (b->sum.episode.kind == ROOT_UNKNOWN) ?:
	       (harm(a) < harm(b)) - (harm(a) > harm(b)) ?: compare_ports(a, b);
}

static void note_port(struct port *port, void *data)
{
	struct search *search = data;
	const struct plug plug = port_key(&port->id);

	search->guid = port->id.guid;
	if (port->id.remote)
		add_port_gaps(&search->roots->gaps, &port->id, port->start_time_ms ?
			      (__s64)port->start_time_ms - boot_wall_ms() : FAR_AHEAD,
			      search_first(&search->cables, &plug, compare_plugs));
}

/* Without a selection, the history alone will do. */
static char *look_at_selection(struct search *search)
{
	struct selection *selection = search->selection;
	g_autofree char *problem = NULL;

	if (selection->hosts)
		find_host_cables(selection->hosts, &search->cables);
	selection->only_risen = true;
	problem = walk_ports(selection, note_port, search);
	name_gaps(&search->roots->gaps);
	search->roots->no_hosts[0] = unmatched_hosts(selection->hosts);
	search->roots->no_hosts[1] = uncounted_hosts(selection->hosts);

	/* The cabling has no LIDs. */
	if (selection->lid && search->guid) {
		selection->guid = search->guid;
		selection->lid = 0;
	}
	return names_node(selection) ? g_steal_pointer(&problem) : NULL;
}

char *find_past_roots(struct selection *selection, struct period *period, struct past_roots *roots)
{
	struct search search = { selection, period, .own = list_local_ports(), .roots = roots };
	struct baseline mark __cleanup(free_baseline) = {};
	g_autofree struct spans looks = {};
	g_autofree struct spans whole = {};
	char *problem = load_node_names() ?: load_cabling(&search.cables);

	open_history();
	problem = problem ?: place_period(period, &mark);
	if (!problem) {
		looks = looked_spans(LOOK_AT_FABRIC);
		whole = looked_spans(LOOK_AT_EVERY_PORT);
		roots->gaps = (struct gaps){ period, find_gaps(&looks, period) };
		roots->in_part = find_gaps(&whole, period);
		roots->in_part.duration_ms -= MIN(roots->in_part.duration_ms,
						  roots->gaps.of_all.duration_ms);
		problem = look_at_selection(&search);
	}
	if (!problem)
		walk_history(period->since, take_root, &search);
	keep_last(&problem, close_history());
	sort(roots, by_harm);
	free(search.cables.at);
	free(search.own.at);
	return problem;
}

void free_past_roots(struct past_roots *roots)
{
	for_each(root, roots) {
		free(root->hosts[0].at);
		free(root->hosts[1].at);
	}
	free(roots->at);
	free(roots->gaps.text);
	free(roots->no_hosts[0]);
	free(roots->no_hosts[1]);
}
