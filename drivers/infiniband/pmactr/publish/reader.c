// SPDX-License-Identifier: GPL-2.0
/*
 * Collectors read one port after another, in the same order each time. So when
 * a reader comes to a port, refresh the one that followed it last time. A wrong
 * guess costs one sweep that nobody waits for, so races here do no harm.
 */
#include "ports/device.h"

/* A read that comes later than this begins another round. */
#define PAUSE_MS	20

static unsigned long pmactr_last_read, pmactr_last_read_at;

/* A number, since the port may go. 0 stands for no port. */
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
	return &dev->ports[num - dev->first_port];
}

/**
 * pmactr_read_ahead() - note a read through sysfs or the companion
 * @port: the port being read
 */
void pmactr_read_ahead(struct pmactr_port *port)
{
	unsigned long tag = pmactr_port_tag(port), now = jiffies;
	bool same_round = now - xchg(&pmactr_last_read_at, now) <= msecs_to_jiffies(PAUSE_MS);
	unsigned long last = xchg(&pmactr_last_read, tag);
	struct pmactr_port *other;

	if (last == tag || !down_read_trylock(&pmactr_devices_lock))
		return;

	other = pmactr_tagged_port(last);
	if (other)
		WRITE_ONCE(other->read_next, same_round ? tag : 0);

	other = pmactr_tagged_port(READ_ONCE(port->read_next));
	if (other)
		pmactr_port_refresh(other);
	up_read(&pmactr_devices_lock);
}
