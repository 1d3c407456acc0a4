// SPDX-License-Identifier: GPL-2.0
/* Decides which ports share a cable. */
#include "judge.h"

struct walk {
	struct cabling *cabling;
	port_cb_t callback;
	void *data;
	struct targets with_peer;
	bool has_watches;	/* they are fetched when they are first needed */
	struct watches watches;
};

static const struct cable *find_cable(const struct cabling *cabling, const struct cable *last,
				      const struct port_id *id)
{
	struct plug plug = port_key(id);

	return search_after(&cabling->discovered, last, &plug, compare_plugs);
}

static void note_port(struct port *port, void *data)
{
	struct walk *walk = data;

	if (!port->id.remote)
		*append(&walk->cabling->own) = (struct own_cable){ port->id, {}, port->no_smps };
	else if (port->id.peer && port->id.guid)
		*append(&walk->with_peer) = port->id.local;
	walk->callback(port, walk->data);
}

static bool is_same_target(const struct target *a, const struct target *b)
{
	return a->port == b->port && !strcmp(a->device, b->device);
}

/* If several ports are watched through a local port, nothing tells which is its far end. */
static char *find_only_watched_port(struct walk *walk, struct own_cable *own)
{
	int count = 0;
	char *problem = NULL;

	if (!walk->has_watches)
		problem = fetch_watches(&(struct target){ .port = NONE }, &walk->watches);
	walk->has_watches = true;

	for_each(watch, &walk->watches) {
		if (!is_same_target(&watch->target, &own->near.local))
			continue;
		for (int number = 0; number <= PMACTR_MAX_PORT; number++) {
			if (has_port(&watch->ports, number)) {
				own->far.lid = watch->lid;
				own->far.remote_port = number;
				count++;
			}
		}
	}
	own->far.remote = count == 1;
	return problem;
}

/*
 * The far end of a local port is its peer. Without one, it is the port that "discover" found
 * there. A port that cannot send SMPs has neither, and its far end is watched by LID.
 */
static char *find_far_end(struct walk *walk, struct own_cable *own)
{
	const struct target *local = &own->near.local;
	const struct cable *cable;

	if (find_in(other, &walk->with_peer, is_same_target(other, local)))
		return NULL;

	own->far.local = *local;
	if (own->no_smps)
		return find_only_watched_port(walk, own);

	cable = find_cable(walk->cabling, NULL, &own->near);
	if (cable && (unsigned int)cable->far.port <= PMACTR_MAX_PORT)
		own->far = far_end_of(cable, local);
	return NULL;
}

/*
 * Pass on the selected ports, and note each local port's far end in @cabling. If the selection
 * is of the host's own cables, pass on those far ends too.
 */
char *walk_cables(const struct selection *selection, struct cabling *cabling, port_cb_t callback,
		  void *data)
{
	struct walk walk = { cabling, callback, data };
	char *problem;

	cabling->own.count = 0;
	problem = walk_ports(selection, note_port, &walk);
	for_each(own, &cabling->own) {
		struct selection far = { own->near.local, .only_risen = selection->only_risen };

		problem = problem ?: find_far_end(&walk, own);
		if (problem || !own->far.remote || !selection->own_cables)
			continue;

		/* "discover" watches every switch through one local port. */
		if (own->far.guid)
			far.target = (struct target){ .port = NONE };
		far.guid = own->far.guid;
		far.lid = own->far.lid;
		add_port(&far.ports, own->far.remote_port);
		problem = walk_any_ports(&far, callback, data);
	}
	free(walk.with_peer.at);
	free(walk.watches.at);
	return problem;
}

static void join(struct ends *ends, struct end *end, const struct port_id *id)
{
	struct end *far = search_first(ends, id, compare_ports);

	if (end && far && end != far && !end->far && !far->far) {
		end->far = far;
		far->far = end;
	}
}

/* The far end of a host's cable may be watched through another of the host's ports. */
static void join_own(struct ends *ends, const struct own_cable *own)
{
	struct end *near = search_first(ends, &own->near, compare_ports);

	join(ends, near, &own->far);
	for_each(end, ends) {
		if (!near || near->far)
			break;
		if (is_same_port(&end->id, &own->far))
			join(ends, near, &end->id);
	}
}

/* The ends must be in order. A peer is known first-hand, and so is joined before the others. */
void join_ends(struct ends *ends, const struct cabling *cabling)
{
	for_each(end, ends)
		end->far = NULL;
	for_each(end, ends)
		if (end->id.peer)
			join(ends, end, &(struct port_id){ end->id.local, .remote_port = NONE });

	for_each(own, &cabling->own)
		if (own->far.remote)
			join_own(ends, own);

	for_each(end, ends) {
		end->cable = find_cable(cabling, end > ends->at ? end[-1].cable : NULL, &end->id);
		if (end->cable && end->id.remote && !end->far) {
			struct port_id far = far_end_of(end->cable, &end->id.local);

			join(ends, end, &far);
		}
	}
}

/* Returns false if the far end is unknown, as is a peer that has never been found. */
bool name_far_end(const struct end *end, struct port_id *far)
{
	if (end->far && (!end->far->id.remote || end->far->id.guid))
		*far = end->far->id;
	else if (end->id.peer)
		*far = (struct port_id){ end->id.local, .remote_port = NONE };
	else if (end->cable)
		*far = far_end_of(end->cable, &end->id.local);
	else
		return false;
	return true;
}

void free_cabling(struct cabling *cabling)
{
	free(cabling->discovered.at);
	free(cabling->own.at);
}
