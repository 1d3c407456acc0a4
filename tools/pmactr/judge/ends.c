// SPDX-License-Identifier: GPL-2.0
/* Makes an end of each port, with the findings that its totals alone give. */
#include "judge.h"

struct finding *add_finding(struct end *end, enum fault fault, enum level level)
{
	struct finding *finding = append(&end->findings);

	finding->fault = fault;
	finding->level = level;
	finding->counter = NONE;
	return finding;
}

/* Returns NULL if the end has no such fault now. */
struct finding *find_fault(const struct end *end, enum fault fault)
{
	return find_in(finding, &end->findings, finding->fault == fault && !finding->ended);
}

/* The end of this cable that is on this host, or NULL. */
const struct end *local_end(const struct end *end)
{
	if (!end->id.remote)
		return end;
	return end->far && !end->far->id.remote ? end->far : NULL;
}

size_t count_ports(const struct ends *ends)
{
	size_t count = 0;

	for_each(end, ends)
		count += !end->is_node;
	return count;
}

/* An ack of a local port covers its peer too, even if that could not be found then. */
static const struct remembered *find_ack(const struct baseline *acks, const struct port_id *id)
{
	struct port_id near = local_id(id);
	const struct remembered *own = recall(acks, id);
	const struct remembered *of_near = id->peer ? recall(acks, &near) : NULL;

	return of_near && (!own || of_near->at > own->at) ? of_near : own;
}

struct end *add_end(struct survey *survey, const struct port_id *id)
{
	const struct selection *selection = &survey->selection;
	struct end *end = append(&survey->ends);

	end->id = *id;
	end->state = PMACTR_STATE_OK;
	end->uncounted = true;
	end->ack = find_ack(&survey->acks, id);
	end->then = has_period(survey) ? recall(&survey->mark, id) : end->ack;
	end->question = (struct question) {
		end->then ? end->then->at : survey->period.since, survey->period.until,
		has_period(survey)
	};
	end->counted_from = FAR_AHEAD;
	end->downed_at = LONG_AGO;
	end->named = !(survey->asks & ASK_BOTH_ENDS) &&
		     (has_ports(&selection->ports) ||
		      (!id->remote && selection->target.port != NONE)) &&
		     (!selects_cables(survey) || selects(selection, id));
	return end;
}

/* Nobody knows when these came, so they cannot be held against a limit's time. */
static void note_old_errors(const struct survey *survey, struct end *end, const struct port *port)
{
	struct finding *finding;

	for_each_counter(i, port->present & ~port->saturated) {
		const struct limit *limit = &survey->limits.of_counter[i][LEVEL_CRITICAL];
		bool was_full = port->initial[i] && port->widths[i] < 64 &&
				port->initial[i] + 1 == 1ULL << port->widths[i];

		if (counters[i].kind != PMACTR_KIND_ERROR ||
		    !(was_full || (limit->window_ms && port->initial[i] > limit->count)))
			continue;

		finding = add_finding(end, FAULT_OLD_ERRORS, LEVEL_NOTE);
		finding->counter = i;
		finding->count = port->initial[i];
		finding->was_full = was_full;
	}
}

static void note_counters(struct survey *survey, struct end *end, struct port *port)
{
	const struct remembered *then = end->then;
	__u64 whole[MAX_COUNTERS], risen = port->risen, exact;

	if (!end->ack && !has_period(survey))
		note_old_errors(survey, end, port);
	for_each_counter(i, risen)
		whole[i] = port->totals[i] - port->initial[i];
	exact = subtract(port, then && is_same_port(&then->id, &port->id) ? then : NULL);
	end->since = port->since;
	for_each_counter(i, port->present)
		if (counters[i].unit == PMACTR_UNIT_DATA)
			end->octets += port->totals[i] * port->data_octets;

	for_each_counter(i, risen & counters_of_kind(PMACTR_KIND_ERROR))
		append(&end->timeline.totals)[0] = (struct total) {
			i, SOURCE_MODULE, "", whole[i], uptime_ms() - port->rise_age_ms[i],
			has_counter(exact, i), port->totals[i]
		};

	/* Waiting is shown beside the errors, and never judged. */
	for_each_counter(i, port->risen & counters_of_kind(PMACTR_KIND_CONGESTION)) {
		if (uptime_ms() - (__s64)port->rise_age_ms[i] < end->question.from)
			continue;
		survey->has_waited = true;
		if (!survey->period.until_text)
			*append(&end->findings) = (struct finding) {
				FAULT_RISE, LEVEL_OK, i, .count = port->totals[i],
				.age_ms = port->rise_age_ms[i]
			};
	}

	/* Totals do not tell how many corrections came after a time that is no mark. */
	if (!survey->period.until_text &&
	    (port->since == SINCE_MARK || !has_period(survey) || survey->mark.count))
		add_counted_rate(end, port);

	/* A counter has been full since it last rose. A port that is down has nothing to count. */
	for_each_counter(i, is_down(&port->link) ? 0 : port->saturated)
		if (counters[i].kind == PMACTR_KIND_ERROR &&
		    (!has_counter(risen, i) ||
		     uptime_ms() - (__s64)port->rise_age_ms[i] <= end->question.until))
			add_finding(end, FAULT_SATURATED, longest_window(&survey->limits, i) ?
				    LEVEL_UNKNOWN : LEVEL_NOTE)->counter = i;
}

static void note_groups(struct end *end, const struct port *port)
{
	if (is_stale(port) || is_down(&port->link))
		return;

	for (unsigned int i = 0; i < PMACTR_GROUPS; i++) {
		const struct group *group = &port->groups[i];

		if (group->on && group->state == PMACTR_GROUP_STATE_FAILING)
			add_finding(end, FAULT_GROUP, LEVEL_UNKNOWN)->group = i;
		else if (group->on && group->state != PMACTR_GROUP_STATE_OK)
			end->unread_groups |= 1 << i;
	}
}

static void copy_link(struct end *end, const struct port *port)
{
	end->link = port->link;
	for_each_counter(i, port->risen)
		if (!strcmp(counters[i].name, "link_downed"))
			end->downed_at = uptime_ms() - port->rise_age_ms[i];
}

/* This subtracts the baseline from the port. */
void add_counted_end(struct port *port, void *data)
{
	struct survey *survey = data;
	struct end *end = add_end(survey, &port->id);

	if (survey->port_callback)
		survey->port_callback(port, survey->port_data);
	end->uncounted = false;
	end->state = port->state;
	end->age_ms = port->age_ms;
	end->infiniband = port->infiniband;
	copy_link(end, port);
	if (port->start_time_ms)
		end->counted_from = MAX((__s64)port->start_time_ms - survey->booted_at, 0);
	end->lacks_errors = !survey->has_only_risen && port->present &&
			    !(port->present & counters_of_kind(PMACTR_KIND_ERROR));
	if (survey->asks & ASK_ONLY_RATES)
		return;

	note_counters(survey, end, port);
	if (!survey->period.until_text)
		note_groups(end, port);
}

void free_end(void *element, void *unused)
{
	struct end *end = element;

	free(end->findings.at);
	free(end->netdevs.at);
	free(end->samples.at);
	free(end->timeline.stretches.at);
	free(end->timeline.rises.at);
	free(end->timeline.measures.at);
	free(end->timeline.totals.at);
}
