// SPDX-License-Identifier: GPL-2.0
/* A local port: running its sweeps, and publishing their results. */
#include "params.h"
#include "pma/quirks.h"
#include "ports/log.h"
#include "ports/port.h"

/*
 * The link is polled too, because not every change causes a port event. An InfiniBand link can
 * retrain, or come up as far as "init", without one. On Ethernet, mlx5 does not report the
 * first loss of a link that was up before its probe, nor a change in a bond's rate.
 */
#define ACTIVE_IB_LINK_MS	(60 * MSEC_PER_SEC)
#define OTHER_LINK_MS		MSEC_PER_SEC

static struct pmactr_port *to_port(struct pmactr_node *node)
{
	return container_of(node, struct pmactr_port, poller.node);
}

/* Return false if the port has no transport. */
static bool pmactr_choose_transport(struct pmactr_port *port)
{
	struct ib_device *ibdev = port->dev->ibdev;
	bool direct = ibdev->ops.process_mad && pmactr_params.transport != PMACTR_USE_AGENT;
	const struct pmactr_quirk *quirk = pmactr_quirk(ibdev->ops.driver_id, 0);
	bool agent = port->agent.gsi && pmactr_params.transport != PMACTR_USE_DIRECT;

	if (direct && (port->dev->is_vf || !rdma_cap_ib_smi(ibdev, port->num) || quirk->no_agent))
		agent = false;

	port->only_if_active = quirk->repeats_port_1 && port->num > 1 &&
			       rdma_protocol_roce(ibdev, port->num);
	pmactr_transport_init(&port->transport, &port->poller.node, ibdev->ops.driver_id, agent,
			      direct, ktime_get());
	return agent || direct;
}

static void pmactr_log_own(struct pmactr_port *port, enum pmactr_event_type type)
{
	const struct pmactr_tally *tally = &port->entry->record.standard;
	struct pmactr_event event;

	pmactr_event_init(&event, port->dev, port->num);
	event.type = type;
	event.link = tally->link;
	event.was_fixed = type == PMACTR_EVENT_REMOVED && port->dev->is_fixed;
	if (type == PMACTR_EVENT_FAILING && tally->seen)
		event.unread_ms = ktime_ms_delta(ktime_get(), pmactr_tally_oldest(tally)) ?: 1;
	pmactr_log_add(&port->entry->share, port->dev, &event);
}

/* Ask the driver about the link if that is due, and publish it. Call between two sweeps. */
static void pmactr_update_link(struct pmactr_port *port, ktime_t now)
{
	struct pmactr_tally *tally = &port->entry->record.standard;
	struct ib_device *ibdev = port->dev->ibdev;
	struct pmactr_link old = tally->link;
	unsigned int ms = OTHER_LINK_MS;

	if (port->poller.node.ethernet)
		tally->link.placeholder = pmactr_quirk(ibdev->ops.driver_id, 0)->placeholder;
	else if (old.state == PMACTR_LINK_ACTIVE)
		ms = ACTIVE_IB_LINK_MS;

	/* A sweep may have failed because an event was lost, as one is during a driver's probe. */
	if (tally->link_hint != pmactr_tally_link_hint(tally) ||
	    port->poller.node.schedule.backoff.failures)
		ms = 0;
	tally->link_read_at = pmactr_agent_link(&port->agent, &tally->link, ktime_sub_ms(now, ms));
	tally->link_hint = pmactr_tally_link_hint(tally);

	/* What the two ends enable comes from pmactr_port_set_peer(). */
	spin_lock(&port->lock);
	tally->link.enabled = port->row.link.enabled;
	tally->link.far_enabled = port->row.link.far_enabled;
	if (port->recabled)
		tally->link.best_seen = tally->link.active;
	port->recabled = false;
	port->row.link = tally->link;
	spin_unlock(&port->lock);

	if (pmactr_link_differs(&old, &tally->link))
		pmactr_log_own(port, PMACTR_EVENT_LINK);
}

/* Copy the record's totals to where readers see them, and return the state to show next. */
static enum pmactr_state pmactr_publish_totals(struct pmactr_port *port, bool counted)
{
	const struct pmactr_record *record = &port->entry->record;
	const struct pmactr_node *node = &port->poller.node;
	struct pmactr_row row = { .direct = port->transport.direct };
	enum pmactr_state state;
	unsigned int group;

	pmactr_row_fill(&row, record, node->state, node->groups);
	state = node->pma.stand_in ? PMACTR_STATE_LINK_DOWN : row.state;

	spin_lock(&port->lock);
	for (group = 0; group < PMACTR_ALL_GROUPS; group++) {
		if (row.tally[group]) {
			port->tallies[group] = *row.tally[group];
			row.tally[group] = &port->tallies[group];
		}
	}
	row.state = port->row.state;
	row.link = port->row.link;
	port->row = row;

	port->backoff_ms = max3(pmactr_backoff_ms(&node->schedule.backoff),
				pmactr_backoff_ms(&record->backoff[PMACTR_JOB_NARROW]),
				pmactr_backoff_ms(&record->backoff[PMACTR_JOB_WIDE]));
	if (node->pma.probed && !node->pma.stand_in)
		port->caps = node->pma.caps;
	WRITE_ONCE(port->counted, counted);
	spin_unlock(&port->lock);
	return state;
}

/* Have the port's files brought in line with its row. Return 0 or an errno. */
static int pmactr_sync_files(struct pmactr_port *port, bool counted)
{
	const struct pmactr_tally *tally = pmactr_latest(&port->entry->record, PMACTR_STANDARD);
	struct pmactr_node *node = &port->poller.node;

	node->announced |= pmactr_tally_carried(tally);
	node->announced &= tally->plan.from[PMACTR_NARROW];
	return port->dev->hooks->counters(port, counted, pmactr_row_present(&port->row),
					  node->announced);
}

/* Show readers the result of a sweep that has ended with @err. */
static int pmactr_finish(struct pmactr_port *port, int err)
{
	const struct pmactr_tally *tally = &port->entry->record.standard;
	bool counted = err != -EOPNOTSUPP;
	bool changed = port->row.state == PMACTR_STATE_PROBING || !counted ||
		       port->shown_choice != port->swept_choice;
	u64 before = pmactr_row_present(&port->row);
	enum pmactr_event_type type;
	enum pmactr_state state;
	ktime_t now;

	if (counted && tally->link_hint != pmactr_tally_link_hint(tally))
		pmactr_update_link(port, ktime_get());
	state = pmactr_publish_totals(port, counted);
	if (pmactr_state_is_news(&port->entry->logged_failing, state, &type))
		pmactr_log_own(port, type);

	/* The files must exist by the time that the state is "ok". */
	pmactr_sync_files(port, counted);

	now = ktime_get();
	spin_lock(&port->lock);
	port->row.state = state;
	port->sweep_ms = ktime_ms_delta(now, port->began_at);
	port->swept_at = err ? KTIME_MAX : now;
	port->sweeping = false;
	WRITE_ONCE(port->sweeps, port->sweeps + 1);
	spin_unlock(&port->lock);
	wake_up_all(&port->swept);

	port->shown_choice = port->swept_choice;
	if (changed || pmactr_row_present(&port->row) != before)
		port->dev->hooks->changed(port->dev);
	return err;
}

/*
 * The second port of a dual-port RoCE device can lose its function at any time,
 * with no event. So it is checked before the first query and after each.
 */
static int pmactr_check_active(struct pmactr_port *port)
{
	struct ib_port_attr attr;

	if (!port->only_if_active)
		return 0;
	if (ib_query_port(port->dev->ibdev, port->num, &attr))
		return -EIO;
	return attr.state == IB_PORT_ACTIVE ? 0 : -ENETDOWN;
}

static int pmactr_port_begin(struct pmactr_poller *poller, bool event, ktime_t now)
{
	struct pmactr_port *port = to_port(&poller->node);
	struct pmactr_transport *transport = &port->transport;
	int ret;

	port->began_at = now;
	spin_lock(&port->lock);
	port->sweeping = true;
	port->swept_choice = port->chosen;
	spin_unlock(&port->lock);
	poller->node.groups = BIT(PMACTR_STANDARD) | pmactr_groups_for(port->swept_choice);

	pmactr_record_note_down(&port->entry->record, now);
	pmactr_update_link(port, now);
	if (event)
		pmactr_transport_event(transport, &poller->node, now);

	ret = transport->direct ? pmactr_check_active(port) : pmactr_agent_lid(&port->agent);
	ret = pmactr_transport_begin(transport, &poller->cursor, &poller->node, ret,
				     READ_ONCE(port->agent.limited), now);
	return ret == PMACTR_MORE ? ret : pmactr_finish(port, ret);
}

static int pmactr_port_step(struct pmactr_poller *poller, int err, const u8 *data, ktime_t now)
{
	struct pmactr_port *port = to_port(&poller->node);
	int ret = err ? 0 : pmactr_check_active(port);

	if (ret) {
		pmactr_sweep_step(&poller->cursor, -ECANCELED, NULL, now);
		return pmactr_finish(port, pmactr_node_skip(&poller->node, ret, now));
	}

	ret = pmactr_transport_step(&port->transport, &poller->cursor, err, data, now);
	return ret == PMACTR_MORE ? ret : pmactr_finish(port, ret);
}

static const struct pmactr_poller_ops pmactr_port_ops = {
	.begin = pmactr_port_begin,
	.step = pmactr_port_step,
};

static struct pmactr_record *pmactr_own_record(struct pmactr_node *node, unsigned long *num)
{
	struct pmactr_port *port = to_port(node);

	if (*num > port->num)
		return NULL;

	*num = port->num;
	return &port->entry->record;
}

static bool pmactr_own_may_clear(struct pmactr_node *node, u8 num)
{
	return true;
}

static bool pmactr_own_announce(struct pmactr_node *node, unsigned long counters)
{
	unsigned long before = node->announced;

	node->announced |= counters;
	if (!pmactr_sync_files(to_port(node), true))
		return true;

	node->announced = before;
	return false;
}

static void pmactr_own_report(struct pmactr_node *node, u8 num, const struct pmactr_tally *old,
			      struct pmactr_tally *new, const struct pmactr_news *news)
{
	struct pmactr_port *port = to_port(node);
	struct pmactr_event event;

	pmactr_event_init(&event, port->dev, port->num);
	pmactr_log_news(&port->entry->share, port->dev, &event, old, new, news);
}

static const struct pmactr_node_ops pmactr_own_node_ops = {
	.next = pmactr_own_record,
	.may_clear = pmactr_own_may_clear,
	.announce = pmactr_own_announce,
	.report = pmactr_own_report,
};

static void pmactr_port_init(struct pmactr_port *port, struct pmactr_dev *dev, u32 num)
{
	unsigned int i;

	port->dev = dev;
	port->num = num;
	port->swept_at = KTIME_MAX;
	pmactr_tally_init(&port->tallies[PMACTR_STANDARD], &pmactr_groups[PMACTR_STANDARD], 0);
	port->row.tally[PMACTR_STANDARD] = &port->tallies[PMACTR_STANDARD];
	spin_lock_init(&port->lock);
	spin_lock_init(&port->stats.lock);
	init_waitqueue_head(&port->swept);
	mutex_init(&port->watch_lock);
	xa_init_flags(&port->watches, XA_FLAGS_ALLOC);
	for (i = 0; i < PMACTR_QUEUES; i++)
		pmactr_window_init(&port->windows[i]);
	pmactr_agent_init(&port->agent, dev->ibdev, num);
}

static void pmactr_reset_poller(struct pmactr_port *port)
{
	memset(&port->poller, 0, sizeof(port->poller));
	port->poller.ops = &pmactr_port_ops;
	port->poller.node.ops = &pmactr_own_node_ops;
	port->poller.node.groups = BIT(PMACTR_STANDARD);
	port->poller.node.ethernet = rdma_port_get_link_layer(port->dev->ibdev, port->num) ==
				     IB_LINK_LAYER_ETHERNET;
	port->poller.agent = &port->agent;
	port->poller.stats = &port->stats;
	pmactr_poller_init(&port->poller);
}

/* Give a device its ports, none of which is counted yet. Return 0 or -ENOMEM. */
int pmactr_ports_alloc(struct pmactr_dev *dev)
{
	u32 i;

	dev->ports = kvcalloc(dev->nr_ports, sizeof(*dev->ports), GFP_KERNEL);
	if (!dev->ports)
		return -ENOMEM;

	for (i = 0; i < dev->nr_ports; i++)
		pmactr_port_init(&dev->ports[i], dev, dev->first_port + i);
	return 0;
}

struct pmactr_key pmactr_port_key(const struct pmactr_port *port)
{
	struct pmactr_key key = { .port = port->num };

	memcpy(key.adapter, port->dev->id, sizeof(key.adapter));
	return key;
}

/**
 * pmactr_port_start() - count a port, if it has a transport
 * @port: one that is new or stopped; call pmactr_port_stop() even after an error
 *
 * Return: 0 or an errno.
 */
int pmactr_port_start(struct pmactr_port *port)
{
	struct pmactr_key key = pmactr_port_key(port);
	int err;

	port->started = true;
	pmactr_reset_poller(port);
	err = pmactr_agent_open(&port->agent);
	if (err || port->num > PMACTR_MAX_PORT)
		return err;

	port->entry = pmactr_entry_get(&key, port, port->dev->index, port->dev->guid);
	if (!port->entry)
		return -ENOMEM;

	/* A device keeps its index when it changes its namespace. */
	if (port->entry->logged_removal)
		pmactr_log_own(port, port->entry->removed_index == port->dev->index ?
			       PMACTR_EVENT_MOVED : PMACTR_EVENT_ADDED);
	port->entry->logged_removal = false;
	if (!pmactr_choose_transport(port))
		return 0;

	spin_lock(&port->lock);
	port->row.state = PMACTR_STATE_PROBING;
	spin_unlock(&port->lock);
	pmactr_publish_totals(port, true);

	err = pmactr_sync_files(port, true);
	if (err)
		return err;

	port->polled = true;
	pmactr_worker_start(&port->poller.worker);
	return 0;
}

/**
 * pmactr_port_stop() - stop using the device
 * @port: one that was started; readers may still look at its row
 * @deadline: as for pmactr_worker_stop()
 */
void pmactr_port_stop(struct pmactr_port *port, unsigned long deadline)
{
	if (port->polled)
		pmactr_worker_stop(&port->poller.worker, deadline);

	spin_lock(&port->lock);
	WRITE_ONCE(port->counted, false);
	port->swept_at = KTIME_MAX;
	WRITE_ONCE(port->sweeps, port->sweeps + 1);
	spin_unlock(&port->lock);
	wake_up_all(&port->swept);

	port->dev->hooks->counters(port, false, 0, 0);
	pmactr_agent_close(&port->agent);
	if (port->entry)
		pmactr_entry_put(port->entry, true);

	port->agent.gsi = NULL;
	port->agent.smi = NULL;
	port->entry = NULL;
	port->polled = false;
	port->started = false;
}

/* Log that a port's device is going. The port must not be started or stopped meanwhile. */
void pmactr_port_log_removal(struct pmactr_port *port)
{
	if (!port->entry)
		return;

	port->entry->logged_removal = true;
	port->entry->logged_failing = false;
	port->entry->removed_index = port->dev->index;
	pmactr_log_own(port, PMACTR_EVENT_REMOVED);
}

/* Tell a port's pollers that its link, its LID or its P_Key table may have changed. */
void pmactr_port_event(struct pmactr_port *port)
{
	pmactr_agent_invalidate(&port->agent);
	pmactr_worker_signal_all(&port->agent, PMACTR_SIGNAL_EVENT);
}

/*
 * Turn optional counters, in the common numbering, on or off. This never waits, so ib_core's
 * locks may be held.
 */
void pmactr_choose(struct pmactr_port *port, u64 counters, bool on)
{
	u64 chosen;

	spin_lock(&port->lock);
	chosen = on ? port->chosen | counters : port->chosen & ~counters;
	if (chosen != port->chosen && port->counted)
		pmactr_poller_refresh(&port->poller);
	port->chosen = chosen;
	spin_unlock(&port->lock);
}

u64 pmactr_chosen(struct pmactr_port *port)
{
	u64 chosen;

	spin_lock(&port->lock);
	chosen = port->chosen;
	spin_unlock(&port->lock);
	return chosen;
}

/**
 * pmactr_port_set_peer() - tell a port what the two ends of its cable enable
 * @port: a local port, whose driver does not report what is enabled
 * @peer: the entry of its peer, or NULL if that is not watched
 *
 * Another peer means another cable, of which the best rate so far says nothing.
 */
void pmactr_port_set_peer(struct pmactr_port *port, const struct pmactr_entry *peer)
{
	struct pmactr_link far = peer ? peer->record.standard.link : (struct pmactr_link){};

	spin_lock(&port->lock);
	port->row.link.enabled = far.far_enabled;
	port->row.link.far_enabled = far.enabled;
	if (peer && peer->key.guid) {
		if (port->peer_guid && (port->peer_guid != peer->key.guid ||
					port->peer_port != peer->key.remote_port)) {
			port->row.link.best_seen = port->row.link.active;
			port->recabled = true;
		}
		port->peer_guid = peer->key.guid;
		port->peer_port = peer->key.remote_port;
	}
	spin_unlock(&port->lock);
}
