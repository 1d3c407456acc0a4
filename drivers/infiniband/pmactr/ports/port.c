// SPDX-License-Identifier: GPL-2.0
/* A local port: which transport it uses, its sweeps, and what readers see of it. */
#include "params.h"
#include "pma/quirks.h"
#include "ports/device.h"
#include "ports/watch.h"
#include "publish/companion.h"
#include "publish/sysfs.h"

#define DEADLINE_MS	50

static struct pmactr_port *to_port(struct pmactr_poller *poller)
{
	return container_of(poller, struct pmactr_port, poller);
}

static void pmactr_use_transport(struct pmactr_port *port, bool direct)
{
	port->poller.direct = direct;
	port->pma = (struct pmactr_pma) {
		.direct = direct,
		.driver = direct ? port->dev->ibdev->ops.driver_id : RDMA_DRIVER_UNKNOWN,
	};
}

/* Return false if there is none. */
static bool pmactr_choose_transport(struct pmactr_port *port)
{
	struct ib_device *ibdev = port->dev->ibdev;
	bool direct = ibdev->ops.process_mad && pmactr_params.transport != PMACTR_USE_AGENT;
	bool agent = port->agent.gsi && pmactr_params.transport != PMACTR_USE_DIRECT;

	if (direct && (port->dev->is_vf || !rdma_cap_ib_smi(ibdev, port->num) ||
		       pmactr_quirk(ibdev->ops.driver_id, 0)->no_agent))
		agent = false;

	port->may_fall_back = agent && direct;
	pmactr_use_transport(port, !agent);
	return agent || direct;
}

static int pmactr_finish(struct pmactr_port *port, int err)
{
	struct pmactr_snapshot *published = &port->published;
	unsigned long before = pmactr_tally_present(&published->tally);
	unsigned long present = pmactr_tally_present(&port->record->tally);
	bool was_probing = published->state == PMACTR_STATE_PROBING;

	spin_lock(&port->lock);
	published->tally = port->record->tally;
	published->direct = port->pma.direct;
	published->caps = port->pma.probed ? port->pma.caps : 0;
	port->counted = err != -EOPNOTSUPP;
	spin_unlock(&port->lock);

	/* The files exist by the time the state is "ok". If this fails, the next sweep tries. */
	pmactr_sysfs_sync(port, port->counted, present);

	spin_lock(&port->lock);
	published->state = pmactr_state_after(published->state, err);
	port->tardy = ktime_ms_delta(ktime_get(), port->began_at) > DEADLINE_MS;
	port->sweeping = false;
	port->wanted = false;
	WRITE_ONCE(port->sweeps, port->sweeps + 1);
	spin_unlock(&port->lock);
	wake_up_all(&port->readers);

	if (was_probing || present != before || !port->counted)
		pmactr_companion_update(port->dev);
	return err;
}

static int pmactr_start_cycle(struct pmactr_port *port)
{
	int ret;

	if (!port->poller.direct) {
		ret = pmactr_agent_lid(&port->agent);
		if (ret < 0)
			return ret;
		port->poller.lid = ret;
	}

	port->cycle = (struct pmactr_cycle) {
		.pma = &port->pma,
		.tally = &port->record->tally,
		.may_clear = true,
	};
	return pmactr_poller_start_cycle(&port->poller, &port->cycle, port->num);
}

static int pmactr_port_begin(struct pmactr_poller *poller)
{
	struct pmactr_port *port = to_port(poller);
	int ret;

	port->began_at = ktime_get();
	spin_lock(&port->lock);
	port->sweeping = true;
	spin_unlock(&port->lock);

	/* Falling back has not helped, and the event may have mended the agent's path. */
	if (poller->event && port->may_fall_back && poller->direct) {
		poller->answered = false;
		pmactr_use_transport(port, false);
	}

	ret = pmactr_start_cycle(port);
	return ret == PMACTR_MORE ? ret : pmactr_finish(port, ret);
}

static bool pmactr_switch_transport(struct pmactr_port *port, int err)
{
	struct pmactr_poller *poller = &port->poller;

	if (!port->may_fall_back || err == -ECANCELED || err == -ENOMEM)
		return false;

	if (poller->direct && err == -EOPNOTSUPP)
		port->may_fall_back = false;
	else if (poller->direct || poller->answered)
		return false;

	pmactr_use_transport(port, !poller->direct);
	return true;
}

static int pmactr_port_step(struct pmactr_poller *poller, int err)
{
	struct pmactr_port *port = to_port(poller);
	int ret = pmactr_poller_step_cycle(poller, &port->cycle, err);

	/* On mlx5 the transports reach different PMAs: never mix their readings. */
	if (!ret || ktime_after(port->record->tally.narrow_at, port->began_at))
		port->may_fall_back = false;

	if (ret < 0 && pmactr_switch_transport(port, ret))
		ret = pmactr_start_cycle(port);

	/* Only a driver that has never replied has no PMA. */
	if (ret == -EOPNOTSUPP && (!poller->direct || poller->answered))
		ret = -EIO;

	return ret == PMACTR_MORE ? ret : pmactr_finish(port, ret);
}

static const struct pmactr_sweep_ops pmactr_port_ops = {
	.begin = pmactr_port_begin,
	.step = pmactr_port_step,
};

/**
 * pmactr_port_init() - set up a port that is not counted
 * @port: zeroed
 * @dev: its device
 * @num: its number
 */
void pmactr_port_init(struct pmactr_port *port, struct pmactr_dev *dev, u32 num)
{
	unsigned int i;

	port->dev = dev;
	port->num = num;
	spin_lock_init(&port->lock);
	spin_lock_init(&port->journal.lock);
	init_waitqueue_head(&port->readers);
	mutex_init(&port->watch_lock);
	xa_init(&port->watches);
	for (i = 0; i < PMACTR_LANES; i++)
		pmactr_lane_init(&port->lanes[i]);
	pmactr_agent_init(&port->agent, dev->ibdev, num);

	port->poller.ops = &pmactr_port_ops;
	port->poller.agent = &port->agent;
	port->poller.journal = &port->journal;
	pmactr_poller_init(&port->poller);
}

/**
 * pmactr_port_key() - name a port in the ledger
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
 * @port: the port; call pmactr_port_stop() even after an error
 *
 * Return: 0 or an errno.
 */
int pmactr_port_start(struct pmactr_port *port)
{
	struct pmactr_key key = pmactr_port_key(port);
	int err;

	err = pmactr_agent_open(&port->agent);
	if (err || port->num > PMACTR_MAX_PORT || !pmactr_choose_transport(port))
		return err;

	port->record = pmactr_ledger_get(&key, port);
	if (!port->record)
		return -ENOMEM;

	spin_lock(&port->lock);
	port->published.tally = port->record->tally;
	port->published.direct = port->pma.direct;
	port->counted = true;
	spin_unlock(&port->lock);

	err = pmactr_sysfs_sync(port, true, pmactr_tally_present(&port->record->tally));
	if (err)
		return err;

	port->polled = true;
	pmactr_poller_start(&port->poller);
	return 0;
}

/**
 * pmactr_port_stop() - stop using the device
 * @port: the port, which readers may still peek at and read
 */
void pmactr_port_stop(struct pmactr_port *port)
{
	pmactr_watch_flush(port);
	if (port->polled)
		pmactr_poller_stop(&port->poller);

	spin_lock(&port->lock);
	port->tardy = true;
	WRITE_ONCE(port->sweeps, port->sweeps + 1);
	spin_unlock(&port->lock);
	wake_up_all(&port->readers);

	pmactr_sysfs_sync(port, false, 0);
	pmactr_agent_close(&port->agent);
	if (port->record)
		pmactr_ledger_put(port->record, true);
}

/**
 * pmactr_port_event() - the link, the LID or the P_Key table may have changed
 * @port: the port
 */
void pmactr_port_event(struct pmactr_port *port)
{
	pmactr_agent_invalidate(&port->agent);
	pmactr_poller_port_event(&port->agent);
}

/**
 * pmactr_port_counted() - tell whether a port is worth showing
 * @port: the port
 *
 * Return: false if it is excluded or has no PMA.
 */
bool pmactr_port_counted(struct pmactr_port *port)
{
	bool counted;

	spin_lock(&port->lock);
	counted = port->counted;
	spin_unlock(&port->lock);
	return counted;
}

/**
 * pmactr_port_peek() - copy a port as it is, however old
 * @port: the port
 * @snapshot: receives it
 */
void pmactr_port_peek(struct pmactr_port *port, struct pmactr_snapshot *snapshot)
{
	spin_lock(&port->lock);
	*snapshot = port->published;
	spin_unlock(&port->lock);
	snapshot->age_ms = ktime_ms_delta(ktime_get(), snapshot->tally.complete_at);
}

/**
 * pmactr_port_refresh() - ask for a sweep if the totals are too old
 * @port: the port
 *
 * All readers share that sweep and its deadline.
 */
void pmactr_port_refresh(struct pmactr_port *port)
{
	ktime_t oldest = ktime_sub_ms(ktime_get(), pmactr_max_age_ms());

	spin_lock(&port->lock);
	if (port->published.state == PMACTR_STATE_OK && !port->wanted &&
	    ktime_before(port->published.tally.complete_at, oldest)) {
		port->wanted = true;
		port->deadline = jiffies + msecs_to_jiffies(DEADLINE_MS);
		if (!port->sweeping)
			pmactr_poller_refresh(&port->poller);
	}
	spin_unlock(&port->lock);
}

/**
 * pmactr_port_await() - wait for that sweep, unless the last one was late
 * @port: the port
 */
void pmactr_port_await(struct pmactr_port *port)
{
	unsigned int sweeps;
	long timeout = 0;

	spin_lock(&port->lock);
	if (port->wanted && !port->tardy)
		timeout = port->deadline - jiffies;
	sweeps = port->sweeps;
	spin_unlock(&port->lock);

	if (timeout > 0)
		wait_event_timeout(port->readers, READ_ONCE(port->sweeps) != sweeps, timeout);
}

/**
 * pmactr_port_read() - copy a port, as fresh as the deadline allows
 * @port: the port
 * @snapshot: receives it
 */
void pmactr_port_read(struct pmactr_port *port, struct pmactr_snapshot *snapshot)
{
	pmactr_port_refresh(port);
	pmactr_read_ahead(port);
	pmactr_port_await(port);
	pmactr_port_peek(port, snapshot);
}
