// SPDX-License-Identifier: GPL-2.0
/* Acknowledgments: each port as it stood when it was declared repaired. The latest come first. */
#include "store.h"

#define ACKS	"acks"
/* So many are kept of each port, for "log" and "ack undo". */
#define KEPT	10

/* Load one's own and root's. recall() finds the latest. */
char *load_acks(struct baseline *acks)
{
	char *problem = load_file(OWNER_SELF, ACKS, ACKS, read_baseline_row, acks) ?:
			load_file(OWNER_ROOT, ACKS, ACKS, read_baseline_row, acks);

	index_baseline(acks);
	return problem;
}

static char *load_own(struct baseline *acks)
{
	char *problem = lock_store() ?: load_file(OWNER_SELF, ACKS, ACKS, read_baseline_row, acks);

	index_baseline(acks);
	return problem;
}

static bool is_outdated(const struct baseline *acks, const struct remembered *then)
{
	g_autofree struct matches matches = find_ports(&acks->index, &then->id);
	size_t later = 0;

	for_each(match, &matches)
		later += (const struct remembered *)*match < then;
	return later >= KEPT - 1;
}

char *add_acks(const struct baseline *new)
{
	struct baseline old __cleanup(free_baseline) = {};
	g_autofree struct baseline all = { .when = new->when };
	char *problem = load_own(&old);

	for_each(then, new)
		append(&all)[0] = *then;
	for_each(then, &old)
		if (!is_outdated(&old, then))
			*append(&all) = *then;
	return problem ?: save_file(ACKS, ACKS, write_baseline, &all);
}

static bool has_far_end(const struct baseline *acks, const struct remembered *then)
{
	for_each(other, acks) {
		struct plug key = port_key(&other->id);

		if (key.guid && !compare_plugs(&key, &then->far))
			return true;
	}
	return false;
}

/* Take back one's own latest ack of a selected port, for all selected ports and their far ends. */
char *undo_acks(ack_cb_t is_selected, void *data, struct baseline *undone)
{
	struct baseline old __cleanup(free_baseline) = {};
	g_autofree struct baseline chosen = {};
	g_autofree struct baseline rest = {};
	char *problem = load_own(&old);
	__s64 at = LONG_AGO;

	for_each(then, &old)
		if (is_selected(then, data))
			at = MAX(at, then->at);
	if (problem || at == LONG_AGO)
		return problem ?: g_strdup("you have acknowledged no such port");

	for_each(then, &old)
		if (then->at == at && is_selected(then, data))
			*append(&chosen) = *then;
	for_each(then, &old) {
		if (then->at == at && (is_selected(then, data) || has_far_end(&chosen, then)))
			*append(undone) = (struct remembered){ then->id, then->when, then->at };
		else
			*append(&rest) = *then;
	}
	rest.when = old.when;
	return save_file(ACKS, ACKS, write_baseline, &rest);
}
