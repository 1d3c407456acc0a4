// SPDX-License-Identifier: GPL-2.0
/* How a reader gets fresh totals of a local port, without ever waiting long. */
#include "params.h"
#include "publish/publish.h"

#define DEADLINE_MS	50

/* A read that comes this long after the last one begins another round over the ports. */
#define PAUSE_MS	20

static unsigned long pmactr_last_read, pmactr_last_read_at;

static bool pmactr_is_awaited(const struct pmactr_port *port)
{
	return port->awaited == port->sweeps + 1;
}

/* Ask for a sweep if the totals are too old. All readers share that sweep and its deadline. */
void pmactr_reader_refresh(struct pmactr_port *port)
{
	ktime_t oldest = ktime_sub_ms(ktime_get(), READ_ONCE(pmactr_params.max_age_ms));

	spin_lock(&port->lock);
	if (ktime_before(port->swept_at, oldest) && !pmactr_is_awaited(port)) {
		port->awaited = port->sweeps + 1;
		port->deadline = jiffies + msecs_to_jiffies(DEADLINE_MS);
		if (!port->sweeping)
			pmactr_poller_refresh(&port->poller);
	}
	spin_unlock(&port->lock);
}

/* Wait for the sweep that was asked for, unless the last sweep overran the deadline. */
void pmactr_reader_await(struct pmactr_port *port)
{
	unsigned int sweeps;
	long timeout = 0;

	spin_lock(&port->lock);
	if (pmactr_is_awaited(port) && port->sweep_ms <= DEADLINE_MS)
		timeout = port->deadline - jiffies;
	sweeps = port->sweeps;
	spin_unlock(&port->lock);

	if (timeout > 0)
		wait_event_timeout(port->swept, READ_ONCE(port->sweeps) != sweeps, timeout);
}

/* Name a port by a number, since a pointer could outlive it. The tag 0 stands for no port. */
static unsigned long pmactr_port_tag(const struct pmactr_port *port)
{
	return (unsigned long)port->dev->index << 8 | (u8)(port->num + 1);
}

static struct pmactr_port *pmactr_tagged_port(unsigned long tag)
{
	struct pmactr_dev *dev = xa_load(&pmactr_devices, tag >> 8);
	u32 num = (u8)tag - 1;

	if (!dev || !rdma_is_port_valid(dev->ibdev, num))
		return NULL;
	return pmactr_port(dev, num);
}

/*
 * Collectors read one port after another, in the same order each time. So when
 * a reader comes to a port, refresh the one that followed it last time. A wrong
 * guess costs one sweep that nobody waits for, so races here do no harm.
 */
static void pmactr_read_ahead(struct pmactr_port *port)
{
	unsigned long tag = pmactr_port_tag(port), last = READ_ONCE(pmactr_last_read);
	bool same_round = jiffies - READ_ONCE(pmactr_last_read_at) <= msecs_to_jiffies(PAUSE_MS);
	struct pmactr_port *other;

	WRITE_ONCE(pmactr_last_read_at, jiffies);
	if (last == tag)
		return;

	WRITE_ONCE(pmactr_last_read, tag);
	if (!down_read_trylock(&pmactr_devices_lock))
		return;

	other = pmactr_tagged_port(last);
	if (other)
		WRITE_ONCE(other->read_next, same_round ? tag : 0);

	other = pmactr_tagged_port(READ_ONCE(port->read_next));
	if (other)
		pmactr_reader_refresh(other);
	up_read(&pmactr_devices_lock);
}

/* Return a port's row, as fresh as the deadline allows. Call pmactr_port_unlock_row() next. */
const struct pmactr_row *pmactr_read_row(struct pmactr_port *port)
	__acquires(&port->lock)
{
	pmactr_reader_refresh(port);
	pmactr_read_ahead(port);
	pmactr_reader_await(port);
	return pmactr_port_lock_row(port);
}
