// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the switches and hosts that are away, or have been. A node cannot tell that itself, so
 * the ports at the far ends of its cables do: its neighbors. It was away if two or more of them
 * lost their links together, and none that could be read kept its link. The node then gets one
 * finding, in place of those of its cables. This host's own cables always keep theirs.
 */
#include "judge.h"

/* A port that bears on a node: a neighbor, or else one of a switch's own. */
struct member {
	__u64 node;		/* its GUID, or the address of its host's name */
	bool of_host;
	bool is_neighbor;
	struct end *end;
};

DEFINE_ARRAY_TYPE(members, struct member);

struct lost_link {
	struct end *end;
	struct stretch *loss;
};

DEFINE_ARRAY_TYPE(lost_links, struct lost_link);

/* One node, while it is looked at. */
struct inquiry {
	struct survey *survey;
	struct members members;
	struct absence absence;
	unsigned int recent[LEVELS];	/* absences within each limit's time */
};

static struct member as_neighbor(struct end *end)
{
	bool of_host = end->cable->far_kind == NODE_ADAPTER;
	struct port_id far = far_end_of(end->cable, &end->id.local);
	const char *host = of_host ? host_of_adapter(&far) : NULL;

	return (struct member){ host ? GPOINTER_TO_SIZE(host) : far.guid, of_host, true, end };
}

/* Switches come first, since their absence explains that of the hosts behind them. */
static int by_node(const void *first, const void *second)
{
	const struct member *a = first, *b = second;

	return a->of_host - b->of_host ?: compare_u64(a->node, b->node);
}

static int by_node_and_port(const void *first, const void *second)
{
	const struct member *a = first, *b = second;

	return by_node(a, b) ?: b->is_neighbor - a->is_neighbor ?: compare_ports(a->end, b->end);
}

/* On a large fabric, only the few nodes with two lost links are worth a look. */
static struct members gather_members(const struct ends *ends)
{
	g_autofree struct members suspects = {};
	g_autofree struct members lost = {};
	struct members members = {};

	for_each(end, ends)
		if (end->cable && find_loss(&end->timeline, (struct span){ LONG_AGO, FAR_AHEAD }))
			*append(&lost) = as_neighbor(end);
	sort(&lost, by_node);
	for_each(member, &lost)
		if (member > lost.at && !by_node(member, member - 1))
			*append(&suspects) = *member;
	unique(&suspects, by_node, NULL, NULL);
	if (!suspects.count)
		return members;

	for_each(end, ends) {
		struct member own = { end->id.guid, .end = end };
		struct member neighbor = end->cable ? as_neighbor(end) : own;

		if (search_first(&suspects, &own, by_node))
			*append(&members) = own;
		if (end->cable && search_first(&suspects, &neighbor, by_node))
			*append(&members) = neighbor;
	}
	sort(&members, by_node_and_port);
	return members;
}

static struct end *own_end(const struct member *member)
{
	return member->is_neighbor ? member->end->far : member->end;
}

static bool is_read(const struct end *end)
{
	return end->state == PMACTR_STATE_OK && end->link.state[0];
}

/* The node was there at @at if a neighbor kept its link, or if it is this host or still answers. */
static bool refutes(const struct member *member, __s64 at, bool lasts)
{
	const struct end *own = own_end(member);

	if (member->is_neighbor && is_read(member->end) &&
	    !find_loss(&member->end->timeline, (struct span){ at, at }))
		return true;
	return own && (!own->id.remote ||
		       (lasts && is_read(own) && uptime_ms() - (__s64)own->age_ms > at + SLACK_MS));
}

/* An ack covers a loss that had begun by then. A mark covers it only if it has not ended. */
static bool is_news(const struct survey *survey, const struct lost_link *link)
{
	const struct remembered *then = link->end->then;
	struct span span = link->loss->span;
	bool was_down = then && then->down && then->at >= span.from;

	if (has_period(survey))
		return span.from <= survey->period.until && span.until >= survey->period.since &&
		       !(was_down && span.until == FAR_AHEAD);
	return !was_down && !(then && then->at >= span.until);
}

/* An absence that has ended counts as one loss of a link. */
static enum level past_level(struct inquiry *inquiry, struct span span)
{
	const struct limits *limits = &inquiry->survey->limits;
	enum level level, worst = LEVEL_NOTE, down = limits->of_check[FAULT_DOWN];
	int counter = define_error("link_downed");

	if (has_period(inquiry->survey) ||
	    (limits->hold == HOLD_CRITICAL && down == LEVEL_CRITICAL &&
	     span.until >= uptime_ms() - KEPT_MS))
		return down;

	for (level = LEVEL_WARNING; level <= LEVEL_CRITICAL && counter != NONE; level++) {
		const struct limit *limit = &limits->of_counter[counter][level];

		inquiry->recent[level] += span.until >= uptime_ms() - (__s64)limit->window_ms;
		if (limit->window_ms && inquiry->recent[level] > limit->count)
			worst = level;
	}
	return worst;
}

static void report(struct inquiry *inquiry, struct span span, const struct lost_links *links)
{
	bool ended = span.until != FAR_AHEAD;
	struct finding *finding = &inquiry->absence.findings[ended];
	enum level level = ended ? past_level(inquiry, span) :
				   inquiry->survey->limits.of_check[FAULT_DOWN];

	*finding = (struct finding) {
		FAULT_AWAY, MAX(level, finding->level), NONE, .count = finding->count + 1,
		.ended = ended, .away = span, .nr_cables = links->count
	};
	for_each(link, links)
		finding->unchecked |= inquiry->members.at->of_host &&
				      has_returned_before(link->end, link->loss->span.from);
}

/* A link that returned long after the node, or not at all, has a fault of its own. */
static void excuse(struct end *end, struct stretch *loss, struct span away)
{
	if (loss && !loss->excuse && !local_end(end) &&
	    loss->span.until <= away.until + SETTLING_MS)
		excuse_loss(&end->timeline, loss, EXCUSE_AWAY);
}

static void excuse_all(struct inquiry *inquiry, const struct lost_links *links, struct span away)
{
	struct span until_read = { away.from, away.until + SETTLING_MS };

	for_each(link, links)
		excuse(link->end, link->loss, away);

	for_each(member, &inquiry->members) {
		struct end *end = member->end, *own = own_end(member);

		if (own && !(member->is_neighbor && !member->of_host))
			excuse(own, find_loss(&own->timeline, until_read), away);
		if (away.until != FAR_AHEAD)
			continue;

		/* The node cannot answer, and nor can an adapter that is cabled to it. */
		if (own && !local_end(own))
			own->out_of_reach = true;
		if (member->is_neighbor && end->cable->near_kind == NODE_ADAPTER && !local_end(end))
			end->out_of_reach = true;
	}
}

/* Only a node that is watched gets queries while it is away. */
static void note_silence(struct inquiry *inquiry, struct span away)
{
	struct silences *silences = &inquiry->survey->silences;

	for_each(member, &inquiry->members)
		if (own_end(member))
			*append(silences) = (struct silence){ away, own_end(member)->id.guid };
}

/* Look at the first of these losses, and at those that came together with it. */
static void consider(struct inquiry *inquiry, const struct lost_links *rest)
{
	struct span away = rest->at->loss->span;
	g_autofree struct lost_links links = {};
	__s64 last_at = away.from;
	bool news = false;

	for_each(link, rest) {
		struct span span = link->loss->span;

		if (span.from > MIN(away.from + SETTLING_MS, away.until + SLACK_MS))
			break;
		if (link->loss->excuse || find_in(other, &links, other->end == link->end))
			continue;
		*append(&links) = *link;
		away.until = MIN(away.until, span.until);
		last_at = span.from;
		news |= is_news(inquiry->survey, link);
	}
	if (links.count < 2 ||
	    find_in(member, &inquiry->members, refutes(member, last_at, away.until == FAR_AHEAD)))
		return;

	/* Once it is acknowledged, a node that is still watched is merely silent. */
	if (news || away.until != FAR_AHEAD)
		excuse_all(inquiry, &links, away);
	if (news)
		report(inquiry, away, &links);
	for_each(link, &links) {
		const struct remembered *ack = link->end->ack;

		link->loss->is_considered = true;
		link->end->overdue |= ack && ack->at >= away.from && ack->at < away.until &&
				      away.until != FAR_AHEAD;
	}
	note_silence(inquiry, away);
}

static int by_start(const void *first, const void *second)
{
	const struct lost_link *a = first, *b = second;

	return compare_spans(a->loss, b->loss);
}

/* A host is called by its name alone, and has the lowest GUID of its adapters. */
static void name_node(struct inquiry *inquiry)
{
	struct absence *absence = &inquiry->absence;

	for_each(member, &inquiry->members) {
		const struct end *end = member->end;
		struct port_id id = member->is_neighbor ? far_end_of(end->cable, &end->id.local) :
							  end->id;

		absence->selected |= end->selected;
		if (absence->id.guid && id.guid > absence->id.guid)
			continue;

		absence->id = id;
		absence->id.peer = false;
		absence->id.remote_port = NONE;
		absence->id.is_host = member->of_host && host_of_adapter(&id);
	}
}

static void inquire(struct survey *survey, struct members members, struct absences *absences)
{
	struct inquiry inquiry = { survey, members };
	g_autofree struct lost_links links = {};

	for_each(member, &members)
		for_each(loss, &member->end->timeline.stretches)
			if (member->is_neighbor && is_outage(loss))
				append(&links)[0] = (struct lost_link){ member->end, loss };
	sort(&links, by_start);

	for (size_t i = 0; i < links.count; i++)
		if (!links.at[i].loss->excuse && !links.at[i].loss->is_considered)
			consider(&inquiry, &(struct lost_links){ links.at + i, links.count - i });

	name_node(&inquiry);
	if (inquiry.absence.findings[false].count || inquiry.absence.findings[true].count)
		*append(absences) = inquiry.absence;
}

/* The ends must be joined, and have their timelines. */
struct absences find_absences(struct survey *survey)
{
	g_autofree struct members members = gather_members(&survey->ends);
	struct absences absences = {};
	size_t next;

	for (size_t first = 0; first < members.count; first = next) {
		for (next = first; next < members.count; next++)
			if (by_node(&members.at[first], &members.at[next]))
				break;
		inquire(survey, (struct members){ members.at + first, next - first }, &absences);
	}
	return absences;
}
