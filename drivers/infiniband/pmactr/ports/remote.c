// SPDX-License-Identifier: GPL-2.0
/*
 * One sweep of a watched node:
 *
 *   NodeInfo           who is there; for a peer, by directed route
 *   PortInfo           for a peer: its LID
 *   NodeDescription    when the node is new, and once a minute
 *   counters           a cycle for each port, on a copy of its totals
 *   NodeInfo           by LID: is it still the same node?
 *
 * Only then are the copies published, so a LID that changes hands in mid-sweep
 * cannot put one node's events into another's totals. After a Set the copy is
 * all that is left of those events, so a stop skips to the last NodeInfo.
 */
#include "ports/watch.h"

#define DESCRIBE_MS	(60 * MSEC_PER_SEC)
#define MAX_SILENT	3	/* ports in a row; then the node is taken for dead */

enum { STEP_IDENTIFY, STEP_LOCATE, STEP_DESCRIBE, STEP_COUNT, STEP_VERIFY };

struct pmactr_slot {
	struct pmactr_record *record;
	struct pmactr_tally tally;
	unsigned long cleared;
	bool good;
};

struct pmactr_sweep {
	struct pmactr_cycle cycle;
	int err;		/* of the last port that failed */
	bool any_good;
	unsigned int silent;
	unsigned int at;
	unsigned int end;	/* the slots from here on are left for the next sweep */
	unsigned int nr_slots;
	struct pmactr_slot slots[];
};

static struct pmactr_watch *to_watch(struct pmactr_poller *poller)
{
	return container_of(poller, struct pmactr_watch, poller);
}

static int pmactr_ask_smp(struct pmactr_watch *watch, u8 step, u16 attr, u8 port)
{
	struct pmactr_query query = { IB_MGMT_CLASS_SUBN_LID_ROUTED, port, attr };

	if (watch->selection.lid == PMACTR_PEER && step != STEP_VERIFY) {
		query.mgmt_class = IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE;
		query.exit_port = watch->port->num;
	}
	watch->step = step;
	return pmactr_poller_ask(&watch->poller, &query);
}

static void pmactr_publish(struct pmactr_watch *watch, struct pmactr_slot *slot, bool trusted)
{
	struct pmactr_record *record = slot->record;

	record->in_sweep = false;
	if (!trusted) {
		/* The readings before those Sets are gone with the copy. */
		record->tally.lower_bound |= slot->cleared;
		return;
	}

	record->tally = slot->tally;
	record->state = slot->good ? PMACTR_STATE_OK : PMACTR_STATE_FAILING;
	if (!record->lister || record->lister->state != PMACTR_STATE_OK)
		record->lister = watch;
}

/* @err is about the node as a whole. */
static int pmactr_finish(struct pmactr_watch *watch, int err)
{
	struct pmactr_sweep *sweep = watch->sweep;
	unsigned int i;

	mutex_lock(&watch->port->watch_lock);
	for (i = 0; sweep && i < sweep->nr_slots; i++)
		pmactr_publish(watch, &sweep->slots[i], !err && i < sweep->end);
	watch->state = pmactr_state_after(watch->state, err);
	mutex_unlock(&watch->port->watch_lock);

	if (!err && sweep->err) {
		err = sweep->err;
		watch->poller.partial = true;
	}
	kvfree(sweep);
	watch->sweep = NULL;
	complete_all(&watch->sized);
	return err;
}

static int pmactr_verify(struct pmactr_watch *watch)
{
	struct pmactr_sweep *sweep = watch->sweep;

	if (sweep->err && !sweep->any_good)
		return pmactr_finish(watch, sweep->err);
	if (!watch->found.guid)
		return pmactr_finish(watch, 0);
	return pmactr_ask_smp(watch, STEP_VERIFY, PMACTR_ATTR_NODE_INFO, 0);
}

static int pmactr_verified(struct pmactr_watch *watch)
{
	if (pmactr_wire_node(watch->poller.request.data).guid == watch->found.guid)
		return pmactr_finish(watch, 0);

	/* Its masks, if they were read in this sweep, may be the other node's too. */
	watch->pma.probed = false;
	return pmactr_finish(watch, -ESTALE);
}

static bool pmactr_may_clear_port(const struct pmactr_selection *selection, u8 num)
{
	return test_bit(num, selection->ports) ? test_bit(num, selection->clear) :
						 selection->clear_all;
}

static int pmactr_next_port(struct pmactr_watch *watch)
{
	struct pmactr_sweep *sweep = watch->sweep;
	struct pmactr_slot *slot;
	u8 num;

	if (watch->poller.must_finish && pmactr_poller_stopping(&watch->poller))
		sweep->end = sweep->at;
	if (sweep->at == sweep->end || sweep->silent == MAX_SILENT ||
	    (sweep->err && !watch->pma.probed))
		return pmactr_verify(watch);

	slot = &sweep->slots[sweep->at];
	num = slot->record->key.remote_port;
	sweep->cycle = (struct pmactr_cycle) {
		.pma = &watch->pma,
		.tally = &slot->tally,
		.may_clear = pmactr_may_clear_port(&watch->selection, num),
	};
	watch->step = STEP_COUNT;
	return pmactr_poller_start_cycle(&watch->poller, &sweep->cycle, num);
}

static int pmactr_counted(struct pmactr_watch *watch, int err)
{
	struct pmactr_sweep *sweep = watch->sweep;
	struct pmactr_slot *slot = &sweep->slots[sweep->at];
	int ret = pmactr_poller_step_cycle(&watch->poller, &sweep->cycle, err);

	slot->cleared = sweep->cycle.cleared;
	if (slot->cleared)
		watch->poller.must_finish = true;
	if (ret == PMACTR_MORE)
		return ret;
	if (ret == -ECANCELED)
		return pmactr_finish(watch, ret);

	slot->good = !ret;
	sweep->any_good |= !ret;
	sweep->err = ret ?: sweep->err;
	sweep->silent = ret == -ETIMEDOUT ? sweep->silent + 1 : 0;
	sweep->at++;
	return pmactr_next_port(watch);
}

static int pmactr_stage(struct pmactr_watch *watch)
{
	struct pmactr_record *record;
	struct pmactr_sweep *sweep;
	unsigned long num;
	int err;

	err = pmactr_roster_bind(watch, &watch->found);
	if (err)
		return err;

	sweep = kvzalloc(struct_size(sweep, slots, watch->charge), GFP_KERNEL);
	if (!sweep)
		return -ENOMEM;

	/* A record that another watch is sweeping is being read anyway. */
	xa_for_each(&watch->records, num, record) {
		if (record->in_sweep)
			continue;
		record->in_sweep = true;
		sweep->slots[sweep->nr_slots].record = record;
		sweep->slots[sweep->nr_slots++].tally = record->tally;
	}
	sweep->end = sweep->nr_slots;
	watch->sweep = sweep;
	return 0;
}

static int pmactr_count(struct pmactr_watch *watch)
{
	int err;

	mutex_lock(&watch->port->watch_lock);
	err = pmactr_stage(watch);
	mutex_unlock(&watch->port->watch_lock);
	complete_all(&watch->sized);

	return err ? pmactr_finish(watch, err) : pmactr_next_port(watch);
}

static bool pmactr_time_to_describe(const struct pmactr_watch *watch)
{
	return !watch->described_at ||
	       ktime_ms_delta(ktime_get(), watch->described_at) >= DESCRIBE_MS;
}

static int pmactr_located(struct pmactr_watch *watch, u16 lid)
{
	if (!lid || lid > PMACTR_MAX_LID)
		return pmactr_finish(watch, -EHOSTUNREACH);

	watch->found.lid = lid;
	watch->poller.lid = lid;
	if (!watch->found.guid || !pmactr_time_to_describe(watch))
		return pmactr_count(watch);
	return pmactr_ask_smp(watch, STEP_DESCRIBE, PMACTR_ATTR_NODE_DESC, 0);
}

static int pmactr_identified(struct pmactr_watch *watch)
{
	struct pmactr_node_info info = pmactr_wire_node(watch->poller.request.data);
	struct pmactr_identity *found = &watch->found;
	u16 lid = watch->selection.lid;

	if (!info.guid || !info.nr_ports || info.nr_ports > PMACTR_MAX_PORT ||
	    info.port > info.nr_ports)
		return pmactr_finish(watch, -EBADMSG);

	if (info.guid != found->guid) {
		*found = (struct pmactr_identity){ .guid = info.guid };
		watch->pma.probed = false;
		watch->described_at = 0;
	}

	found->first_port = info.is_switch && lid != PMACTR_PEER ? 1 : info.port;
	found->nr_ports = info.is_switch && lid != PMACTR_PEER ? info.nr_ports : 1;
	if (lid != PMACTR_PEER)
		return pmactr_located(watch, lid);

	/* A switch has one LID, on port 0. */
	return pmactr_ask_smp(watch, STEP_LOCATE, PMACTR_ATTR_PORT_INFO,
			      info.is_switch ? 0 : info.port);
}

/* Once a node has given its GUID, nothing behind that LID is counted without one. */
static bool pmactr_may_be_anonymous(const struct pmactr_watch *watch)
{
	return !watch->found.guid && !bitmap_empty(watch->selection.ports, PMACTR_PORT_SET_BITS);
}

static int pmactr_remote_begin(struct pmactr_poller *poller)
{
	struct pmactr_watch *watch = to_watch(poller);
	int ret = pmactr_agent_lid(poller->agent);

	if (ret < 0)
		return pmactr_finish(watch, ret);

	poller->lid = watch->selection.lid;
	if (pmactr_may_be_anonymous(watch) && watch->state == PMACTR_STATE_OK &&
	    !pmactr_time_to_describe(watch))
		return pmactr_located(watch, watch->selection.lid);
	return pmactr_ask_smp(watch, STEP_IDENTIFY, PMACTR_ATTR_NODE_INFO, 0);
}

static int pmactr_remote_step(struct pmactr_poller *poller, int err)
{
	struct pmactr_watch *watch = to_watch(poller);

	if (watch->step == STEP_COUNT)
		return pmactr_counted(watch, err);
	if (err == -ECANCELED)
		return pmactr_finish(watch, err);

	if (watch->step == STEP_DESCRIBE) {
		if (!err)
			memcpy(watch->found.description, poller->request.data,
			       sizeof(watch->found.description));
		watch->described_at = ktime_get();
		return pmactr_count(watch);
	}

	if (err && watch->step == STEP_IDENTIFY && pmactr_may_be_anonymous(watch)) {
		watch->described_at = ktime_get();
		watch->pma.probed = false;
		return pmactr_located(watch, watch->selection.lid);
	}
	if (err)
		return pmactr_finish(watch, err);

	if (watch->step == STEP_IDENTIFY)
		return pmactr_identified(watch);
	if (watch->step == STEP_LOCATE)
		return pmactr_located(watch, pmactr_wire_lid(poller->request.data));
	return pmactr_verified(watch);
}

const struct pmactr_sweep_ops pmactr_remote_ops = {
	.begin = pmactr_remote_begin,
	.step = pmactr_remote_step,
};
