// SPDX-License-Identifier: GPL-2.0
/* A local port: which transport it uses, its sweeps, and publishing their results. */
#include "params.h"
#include "pma/quirks.h"
#include "ports/news.h"
#include "ports/port.h"

/* A link can retrain, or come up as far as "init", with no port event. */
#define ACTIVE_LINK_MS	(60 * MSEC_PER_SEC)
#define OTHER_LINK_MS	MSEC_PER_SEC

static struct pmactr_port *to_port(struct pmactr_poller *poller)
{
	return container_of(poller, struct pmactr_port, poller);
}

/* Point the sweep at the port's transport, or at the driver in its place. */
static void pmactr_use_pma(struct pmactr_port *port, bool stand_in)
{
	bool direct = port->direct || stand_in;

	port->poller.sweep.pma = (struct pmactr_pma) {
		.direct = direct,
		.stand_in = stand_in,
		.driver = direct ? port->dev->ibdev->ops.driver_id : RDMA_DRIVER_UNKNOWN,
	};
	port->poller.sweep.failing = false;
	port->poller.answered = false;
	pmactr_sweep_event(&port->poller.sweep);
}

static void pmactr_use_transport(struct pmactr_port *port, bool direct)
{
	port->direct = direct;
	pmactr_use_pma(port, false);
}

/* Return false if there is none. */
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
	port->may_fall_back = agent && direct;
	port->may_stand_in = agent && direct;
	port->direct = !agent;
	return agent || direct;
}

static enum pmactr_state pmactr_state(const struct pmactr_port *port)
{
	const struct pmactr_sweep *sweep = &port->poller.sweep;

	if (sweep->pma.stand_in)
		return PMACTR_STATE_LINK_DOWN;
	return pmactr_port_state(sweep->state, &port->record->totals);
}

static unsigned int pmactr_longest_backoff_ms(const struct pmactr_port *port)
{
	unsigned int attr, ms = pmactr_backoff_ms(&port->poller.sweep.backoff);

	for (attr = 0; attr < PMACTR_MAX_ATTRIBUTES; attr++)
		ms = max(ms, pmactr_backoff_ms(&port->record->totals.backoff[attr]));
	return ms;
}

static void pmactr_log_own(struct pmactr_port *port, enum pmactr_event_type type)
{
	struct pmactr_event event;

	pmactr_event_init(&event, port->dev, port->num);
	event.type = type;
	event.link = port->record->totals.tally.link;
	pmactr_log_add(&port->record->share, port->dev, &event);
}

/* Call between two sweeps. */
static void pmactr_update_link(struct pmactr_port *port, ktime_t now)
{
	struct pmactr_tally *tally = &port->record->totals.tally;
	struct pmactr_link old = tally->link;
	unsigned int ms = old.state == PMACTR_LINK_ACTIVE ? ACTIVE_LINK_MS : OTHER_LINK_MS;

	if (tally->link_asked && tally->link_hint != pmactr_tally_link_hint(tally))
		ms = 0;
	pmactr_agent_link(&port->agent, &tally->link, ktime_sub_ms(now, ms));
	tally->link_asked = tally->seen;
	tally->link_hint = pmactr_tally_link_hint(tally);

	spin_lock(&port->lock);
	tally->link.enabled = port->enabled;
	tally->link.far_enabled = port->far_enabled;
	port->published.tally.link = tally->link;
	spin_unlock(&port->lock);

	if (pmactr_link_differs(&old, &tally->link))
		pmactr_log_own(port, PMACTR_EVENT_LINK);
}

/* The poller, which alone changes them, needs no lock for this. */
static u64 pmactr_published(const struct pmactr_port *port)
{
	return pmactr_tally_present(&port->published.tally) | pmactr_views_present(&port->views);
}

/* Show readers the result of a sweep that has ended with @err. */
static int pmactr_finish(struct pmactr_port *port, int err)
{
	const struct pmactr_tally *tally = &port->record->totals.tally;
	const struct pmactr_pma *pma = &port->poller.sweep.pma;
	struct pmactr_dev_hooks *hooks = port->dev->hooks;
	struct pmactr_snapshot *published = &port->published;
	bool changed = published->state == PMACTR_STATE_PROBING || err == -EOPNOTSUPP ||
		       port->shown_choice != port->swept_choice;
	u64 before = pmactr_published(port), present;
	enum pmactr_event_type type;
	ktime_t now;

	if (err != -EOPNOTSUPP && tally->link_hint != pmactr_tally_link_hint(tally))
		pmactr_update_link(port, ktime_get());
	if (pmactr_state_is_news(&port->record->logged_failing, pmactr_state(port), &type))
		pmactr_log_own(port, type);

	spin_lock(&port->lock);
	published->tally = *tally;
	port->history = port->record->totals.history;
	pmactr_views_take(&port->views, &port->record->totals, port->poller.sweep.groups);
	published->direct = port->direct;
	published->backoff_ms = pmactr_longest_backoff_ms(port);
	if (pma->probed && !pma->stand_in)
		published->caps = pma->caps;
	port->counted = err != -EOPNOTSUPP;
	spin_unlock(&port->lock);

	/* The files exist by the time the state is "ok". */
	present = pmactr_published(port);
	hooks->counters(hooks, port->num, port->counted, present);

	now = ktime_get();
	spin_lock(&port->lock);
	published->state = pmactr_state(port);
	port->sweep_ms = ktime_ms_delta(now, port->began_at);
	port->swept_at = err ? KTIME_MAX : now;
	port->sweeping = false;
	WRITE_ONCE(port->sweeps, port->sweeps + 1);
	spin_unlock(&port->lock);
	wake_up_all(&port->swept);

	port->shown_choice = port->swept_choice;
	if (changed || present != before)
		hooks->changed(hooks);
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

static int pmactr_start_sweep(struct pmactr_port *port, ktime_t now)
{
	struct pmactr_sweep *sweep = &port->poller.sweep;
	int lid = port->direct ? pmactr_check_active(port) : pmactr_agent_lid(&port->agent);
	bool stand_in = lid == -ENETDOWN && port->may_stand_in;

	/* A limited member cannot talk to itself, and each try may raise a trap. */
	if (lid > 0 && port->may_fall_back && pmactr_agent_is_limited(&port->agent)) {
		pmactr_use_transport(port, true);
		lid = 0;
	}

	if (stand_in != sweep->pma.stand_in) {
		pmactr_use_pma(port, stand_in);
		sweep->state = PMACTR_STATE_LINK_DOWN;
	}
	if (lid < 0 && !stand_in)
		return pmactr_sweep_skip(sweep, lid, now);

	sweep->finder.node.lid = max(lid, 0);
	return pmactr_sweep_begin(sweep, now);
}

static int pmactr_port_begin(struct pmactr_poller *poller, bool event, ktime_t now)
{
	struct pmactr_port *port = to_port(poller);
	int ret;

	port->began_at = now;
	spin_lock(&port->lock);
	port->sweeping = true;
	port->swept_choice = port->chosen;
	spin_unlock(&port->lock);
	poller->sweep.groups = pmactr_groups_for(port->swept_choice);

	pmactr_update_link(port, now);

	/* Falling back has not helped, and the event may have mended the agent's path. */
	if (event && port->may_fall_back && port->direct)
		pmactr_use_transport(port, false);
	else if (event)
		pmactr_sweep_event(&poller->sweep);

	ret = pmactr_start_sweep(port, now);
	return ret == PMACTR_MORE ? ret : pmactr_finish(port, ret);
}

/* After a sweep that failed with @err, return true if another PMA is to be tried. */
static bool pmactr_switch_transport(struct pmactr_port *port, int err)
{
	struct pmactr_poller *poller = &port->poller;

	if (poller->sweep.pma.direct) {
		if (err != -EOPNOTSUPP || !(port->may_fall_back || poller->sweep.pma.stand_in))
			return false;

		port->may_fall_back = false;
		port->may_stand_in = false;
		pmactr_use_transport(port, false);
		return true;
	}

	if (!port->may_fall_back || poller->answered || err == -ENOMEM ||
	    !pmactr_is_failing(&poller->sweep.backoff))
		return false;

	poller->sweep.state = port->published.state;
	pmactr_use_transport(port, true);
	return true;
}

static int pmactr_port_step(struct pmactr_poller *poller, int err, const u8 *data, ktime_t now)
{
	struct pmactr_port *port = to_port(poller);
	struct pmactr_sweep *sweep = &poller->sweep;
	int ret = err ? 0 : pmactr_check_active(port);

	if (ret) {
		pmactr_sweep_step(sweep, -ECANCELED, NULL, now);
		return pmactr_finish(port, pmactr_sweep_skip(sweep, ret, now));
	}

	/* On mlx5 the transports reach different PMAs: never mix their traffic counters. */
	if (!err && sweep->query.attr != PMACTR_ATTR_CLASS_PORT_INFO && !sweep->pma.stand_in)
		port->may_fall_back = false;

	ret = pmactr_sweep_step(sweep, err, data, now);
	if (ret < 0 && ret != -ECANCELED && pmactr_switch_transport(port, ret))
		ret = pmactr_start_sweep(port, now);

	/* Only a driver that has never replied has no PMA. */
	if (ret == -EOPNOTSUPP && (!port->direct || poller->answered))
		ret = -EIO;

	return ret == PMACTR_MORE ? ret : pmactr_finish(port, ret);
}

static const struct pmactr_poller_ops pmactr_port_ops = {
	.begin = pmactr_port_begin,
	.step = pmactr_port_step,
};

static struct pmactr_totals *pmactr_own_totals(struct pmactr_sweep *sweep, unsigned long *num)
{
	struct pmactr_port *port = container_of(sweep, struct pmactr_port, poller.sweep);

	if (*num > port->num)
		return NULL;

	*num = port->num;
	return &port->record->totals;
}

static bool pmactr_own_may_clear(struct pmactr_sweep *sweep, u8 num)
{
	return true;
}

static void pmactr_own_report(struct pmactr_sweep *sweep, u8 num, struct pmactr_totals *totals,
			      const struct pmactr_news *news)
{
	struct pmactr_port *port = container_of(sweep, struct pmactr_port, poller.sweep);
	struct pmactr_event event;

	pmactr_event_init(&event, port->dev, port->num);
	pmactr_log_news(port->record, totals, port->dev, &event, news);
}

static const struct pmactr_sweep_ops pmactr_port_sweep_ops = {
	.next = pmactr_own_totals,
	.may_clear = pmactr_own_may_clear,
	.report = pmactr_own_report,
};

static void pmactr_port_init(struct pmactr_port *port, struct pmactr_dev *dev, u32 num)
{
	unsigned int i;

	port->dev = dev;
	port->num = num;
	port->swept_at = KTIME_MAX;
	spin_lock_init(&port->lock);
	spin_lock_init(&port->stats.lock);
	init_waitqueue_head(&port->swept);
	mutex_init(&port->watch_lock);
	xa_init(&port->watches);
	for (i = 0; i < PMACTR_SPEEDS; i++)
		pmactr_window_init(&port->windows[i]);
	pmactr_agent_init(&port->agent, dev->ibdev, num);
}

static void pmactr_reset_poller(struct pmactr_port *port)
{
	memset(&port->poller, 0, sizeof(port->poller));
	port->poller.ops = &pmactr_port_ops;
	port->poller.sweep.ops = &pmactr_port_sweep_ops;
	port->poller.agent = &port->agent;
	port->poller.stats = &port->stats;
	pmactr_poller_init(&port->poller);
}

/**
 * pmactr_ports_alloc() - give a device its ports, none of them counted yet
 * @dev: the device
 *
 * Return: 0 or -ENOMEM.
 */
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

/**
 * pmactr_port_key() - name a port in the table of records
 * @port: the port
 *
 * Return: its key.
 */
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
	if (err || port->num > PMACTR_MAX_PORT || !pmactr_choose_transport(port))
		return err;

	port->record = pmactr_record_get(&key, port);
	if (!port->record)
		return -ENOMEM;

	pmactr_use_pma(port, false);
	spin_lock(&port->lock);
	port->published.tally = port->record->totals.tally;
	port->history = port->record->totals.history;
	port->views.groups = 0;
	port->published.state = PMACTR_STATE_PROBING;
	port->published.direct = port->direct;
	port->counted = true;
	spin_unlock(&port->lock);

	err = port->dev->hooks->counters(port->dev->hooks, port->num, true,
					 pmactr_tally_present(&port->record->totals.tally));
	if (err)
		return err;

	port->polled = true;
	pmactr_poller_start(&port->poller);
	return 0;
}

/**
 * pmactr_port_stop() - stop using the device
 * @port: one that was started; readers may still peek at it and read it
 * @deadline: as for pmactr_worker_stop()
 */
void pmactr_port_stop(struct pmactr_port *port, unsigned long deadline)
{
	if (port->polled)
		pmactr_worker_stop(&port->poller.worker, deadline);

	spin_lock(&port->lock);
	port->counted = false;
	port->swept_at = KTIME_MAX;
	WRITE_ONCE(port->sweeps, port->sweeps + 1);
	spin_unlock(&port->lock);
	wake_up_all(&port->swept);

	port->dev->hooks->counters(port->dev->hooks, port->num, false, 0);
	pmactr_agent_close(&port->agent);
	if (port->record)
		pmactr_record_put(port->record, true);

	port->agent.gsi = NULL;
	port->agent.smi = NULL;
	port->record = NULL;
	port->polled = false;
	port->started = false;
}

/**
 * pmactr_port_event() - the link, the LID or the P_Key table may have changed
 * @port: the port
 */
void pmactr_port_event(struct pmactr_port *port)
{
	pmactr_agent_invalidate(&port->agent);
	pmactr_worker_signal_all(&port->agent, PMACTR_SIGNAL_EVENT);
}
