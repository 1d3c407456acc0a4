// SPDX-License-Identifier: GPL-2.0
/* Tells how one cabling differs from another, with one change for each thing that was done. */
#include "recabling.h"

struct comparison {
	const struct cables *old;
	struct cables new;	/* without the missing ones */
	GHashTable *told;	/* the cables of both that a change accounts for */
	struct changes changes;
};

static const struct cable *cable_at(const struct cables *cables, const struct plug *plug)
{
	return search_first(cables, plug, compare_plugs);
}

/* The same cable, as seen from its other end. */
static const struct cable *turn(const struct cables *cables, const struct cable *cable)
{
	return cable_at(cables, &cable->far) ?: cable;
}

static void set_told(struct comparison *all, const struct cables *cables, const struct cable *cable)
{
	g_hash_table_add(all->told, (void *)cable);
	g_hash_table_add(all->told, (void *)turn(cables, cable));
}

static bool is_open(const struct comparison *all, const struct cable *cable)
{
	return cable && !g_hash_table_contains(all->told, cable);
}

static struct port_id far_end(const struct cable *cable)
{
	return far_end_of(cable, &(struct target){ .port = NONE });
}

/* One of the two cables may be NULL. */
static struct change *add_change(struct comparison *all, enum change_kind kind,
				 const struct cable *old, const struct cable *new)
{
	struct change *change = append(&all->changes);

	change->kind = kind;
	change->nr_cables = 1;
	if (old) {
		change->port = far_end(turn(all->old, old));
		change->was = far_end(old);
		set_told(all, all->old, old);
	}
	if (new) {
		change->port = far_end(turn(&all->new, new));
		change->now = far_end(new);
		set_told(all, &all->new, new);
	}
	return change;
}

/* Each switch that only @cables has is one change. */
static void compare_switches(struct comparison *all, enum change_kind kind,
			     const struct cables *cables, const struct cables *others)
{
	struct change *change = NULL;

	for_each(cable, cables) {
		if (cable->near_kind != NODE_SWITCH || search_first(others, cable, compare_guids))
			continue;

		if (!change || change->port.guid != cable->near.guid) {
			change = append(&all->changes);
			change->kind = kind;
			change->port = far_end(turn(cables, cable));
			change->port.remote_port = NONE;
		}
		change->nr_cables++;
		/* An adapter that went to another switch is worth a change of its own. */
		if (cable->far_kind != NODE_ADAPTER || !cable_at(others, &cable->far))
			set_told(all, cables, cable);
	}
}

static bool is_same_host(const struct port_id *a, const struct port_id *b)
{
	return a->guid == b->guid ||
	       (host_of_adapter(a) && host_of_adapter(a) == host_of_adapter(b));
}

static void add_move(struct comparison *all, const struct cable *old, const struct cable *new)
{
	const struct cable *displaced = cable_at(all->old, &new->far);
	const struct cable *successor = cable_at(&all->new, &old->far);
	struct change *change = add_change(all, CHANGE_MOVED, old, new);
	struct port_id rail;

	if (old->near_kind != NODE_ADAPTER || !is_open(all, displaced) ||
	    !is_open(all, successor) || compare_plugs(&displaced->far, &successor->far))
		return;

	rail = far_end(successor);
	if (is_same_host(&change->port, &rail)) {
		change->kind = CHANGE_SWAPPED;
		change->rail = rail;
		set_told(all, all->old, displaced);
		set_told(all, &all->new, successor);
	}
}

/* A host's cable is told from the host's end. */
static bool is_told_from_here(const struct cable *cable)
{
	return cable->far_kind != NODE_ADAPTER || cable->near_kind == NODE_ADAPTER;
}

static int by_kind_and_name(const void *first, const void *second)
{
	const struct change *a = first, *b = second;

	return (int)a->kind - (int)b->kind ?:
	       strverscmp(node_name(&a->port), node_name(&b->port)) ?: compare_ports(a, b);
}

/* The cables that are marked as missing count in the reference, and not in the other list. */
struct changes compare_cabling(const struct cables *reference, const struct cables *cables)
{
	struct comparison all = { reference, .told = g_hash_table_new(NULL, NULL) };

	for_each(new, cables)
		if (!new->missing)
			*append(&all.new) = *new;
	for_each(new, &all.new) {
		const struct cable *old = cable_at(reference, &new->near);

		if (old && !compare_plugs(&old->far, &new->far)) {
			g_hash_table_add(all.told, (void *)old);
			g_hash_table_add(all.told, (void *)new);
		}
	}

	compare_switches(&all, CHANGE_MISSING, reference, &all.new);
	compare_switches(&all, CHANGE_NEW, &all.new, reference);
	for_each(old, reference) {
		const struct cable *new = cable_at(&all.new, &old->near);

		if (is_open(&all, old) && is_open(&all, new) && is_told_from_here(old) &&
		    is_told_from_here(new))
			add_move(&all, old, new);
	}
	for_each(old, reference)
		if (is_open(&all, old) && is_told_from_here(old))
			add_change(&all, CHANGE_MISSING, old, NULL);
	for_each(new, &all.new)
		if (is_open(&all, new) && is_told_from_here(new))
			add_change(&all, CHANGE_NEW, NULL, new);

	g_hash_table_destroy(all.told);
	free(all.new.at);
	sort(&all.changes, by_kind_and_name);
	return all.changes;
}

/* Add each cable that may no longer be as the last discovery found it. */
void add_unchecked(struct changes *changes, const struct ends *ends)
{
	for_each(end, ends) {
		bool has_gone = end->cable && !end->cable->missing && is_down(&end->link);

		if (!has_gone && !is_far_end_unchecked(end))
			continue;
		/* Of two ends that both know, the first tells. */
		if (end->far && end->far < end && (!has_gone || is_down(&end->far->link)))
			continue;
		*append(changes) = (struct change) {
			end->id, CHANGE_UNCHECKED, far_end(end->cable), .nr_cables = 1
		};
	}
}
