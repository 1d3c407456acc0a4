// SPDX-License-Identifier: GPL-2.0
/* Gathers what is wrong with each of the selected ports. */
#include "judge.h"

struct gathering {
	struct ends *ends;
	const struct selection *selection;
	const struct baseline *baseline;
};

static void note_counters(const struct gathering *gathering, struct end *end, struct port *port)
{
	const struct remembered *then = recall(gathering->baseline, &port->id);
	__u64 whole[MAX_COUNTERS];
	struct finding *finding;
	unsigned int i;

	for_each_counter(i, port->risen)
		whole[i] = port->totals[i] - port->initial[i];
	subtract(port, then);
	end->since = port->since;
	end->was_down = port->since == SINCE_MARK && then->down;
	judge_fec(end, port, then);

	for_each_counter(i, port->risen & ~counters_of_kind(PMACTR_KIND_CORRECTION)) {
		finding = append(&end->findings);
		*finding = (struct finding) {
			FAULT_RISE, LEVEL_NOTE, i, port->totals[i], port->rise_age_ms[i], whole[i]
		};
		if (counters[i].kind != PMACTR_KIND_ERROR)
			finding->level = LEVEL_OK;
	}

	/* A port that is down has nothing to count. */
	for_each_counter(i, is_down(&port->link) ? 0 : port->saturated)
		if (counters[i].kind == PMACTR_KIND_ERROR)
			*append(&end->findings) = (struct finding) {
				FAULT_SATURATED, LEVEL_NOTE, i
			};
}

static void gather(struct port *port, void *data)
{
	const struct gathering *gathering = data;
	const struct selection *selection = gathering->selection;
	struct end *end = append(gathering->ends);

	end->id = port->id;
	end->state = port->state;
	end->age_ms = port->age_ms;
	end->infiniband = port->infiniband;
	end->link = port->link;
	end->named = has_ports(&selection->ports) ||
		     (!port->id.remote && selection->target.port != NONE);
	note_counters(gathering, end, port);
}

static void free_end(void *end, void *data)
{
	(void)data;
	free(((struct end *)end)->findings.at);
}

/* Within a level, the state of the link comes before its counters. */
static int by_weight(const void *first, const void *second)
{
	const struct finding *a = first, *b = second;

	return (int)b->level - (int)a->level ?: (int)b->fault - (int)a->fault ?:
	       a->counter - b->counter;
}

/* Only what rose after the baseline counts. The survey must be all zeros before. */
char *take_survey(const struct selection *selection, const struct baseline *baseline,
		  const struct limits *limits, struct survey *survey)
{
	struct gathering gathering = { &survey->ends, selection, baseline };
	struct selection risen = *selection;
	struct end *end;
	char *problem;

	risen.only_risen = true;
	problem = load_cabling(&survey->cabling.discovered) ?:
		  walk_cables(&risen, &survey->cabling, gather, &gathering);
	sort(&survey->ends, compare_ports);
	unique(&survey->ends, compare_ports, free_end, NULL);
	join_ends(&survey->ends, &survey->cabling);

	problem = problem ?: judge_counters(&survey->ends, limits);
	judge_states(&survey->ends, limits);
	for_each(end, &survey->ends) {
		sort(&end->findings, by_weight);
		end->level = end->findings.count ? end->findings.at->level : LEVEL_OK;
	}
	return problem;
}

void free_survey(struct survey *survey)
{
	struct end *end;

	for_each(end, &survey->ends)
		free_end(end, NULL);
	free(survey->ends.at);
	free_cabling(&survey->cabling);
}
