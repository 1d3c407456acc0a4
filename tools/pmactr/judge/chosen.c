// SPDX-License-Identifier: GPL-2.0
/* The part of a selection that needs the cabling. */
#include "judge.h"

static bool is_selected(const struct selection *selection, const struct end *end)
{
	struct port_id by_bus;

	if (selects(selection, &end->id) || (end->cable && end->cable->is_shared))
		return true;
	if (!end->missing || !end->known)
		return false;

	by_bus = end->id;
	g_strlcpy(by_bus.local.device, bus_address(&end->known->port), DEVICE_SIZE);
	return selects(selection, &by_bus);
}

/* Mark the ends that are selected. One that the host no longer has is selected by itself alone. */
void choose_ends(struct survey *survey)
{
	const struct selection *selection = &survey->selection;
	struct port_id far;

	for_each(end, &survey->ends) {
		if (end->missing)
			end->selected = is_selected(selection, end) ||
					(end->retired && !end->known);
		else
			end->selected = !selects_cables(survey) || is_selected(selection, end) ||
					(end->far ? is_selected(selection, end->far) :
					 name_far_end(end, &far) && selects(selection, &far));
	}
}

/* A port that has gone is of interest only for its findings. */
void keep_chosen(struct survey *survey)
{
	struct ends *ends = &survey->ends;
	size_t count = 0;

	for_each(end, ends)
		end->selected &= !end->missing || end->findings.count;
	if (survey->asks & ASK_UNSELECTED && find_in(end, ends, end->selected))
		return;

	for (size_t i = 0; i < ends->count; i++) {
		if (!ends->at[i].selected)
			free_end(&ends->at[i], NULL);
		else if (count++ != i)
			ends->at[count - 1] = ends->at[i];
	}
	if (count < ends->count) {
		ends->count = count;
		join_ends(ends, &survey->cabling);
	}
}

/* For a command that takes no survey: find the cables of the hosts, and name those without. */
char *look_up_hosts(const struct selection *selection)
{
	g_autofree struct cables cables = {};
	g_autofree char *unloaded = NULL;
	char *problem;

	if (!selection->hosts)
		return NULL;

	problem = load_node_names() ?: load_cabling(&cables);
	if (problem)
		return problem;

	find_host_cables(selection->hosts, &cables);
	unloaded = walk_any_ports(selection, NULL, NULL);
	if (!unloaded)
		complain(unmatched_hosts(selection->hosts));
	return NULL;
}
