// SPDX-License-Identifier: GPL-2.0
/*
 * Collectors read one port after another. When a reader has moved from a port
 * to the next, refresh the one after that while it reads. A wrong guess costs
 * one sweep, and nobody waits for it.
 */
#include "device.h"

/* Only ever compared: either port may be gone. */
static struct pmactr_port *pmactr_last_read, *pmactr_expected;

static struct pmactr_port *pmactr_first_port(unsigned long index)
{
	struct pmactr_dev *dev = xa_find(&pmactr_devices, &index, ULONG_MAX, XA_PRESENT);

	return dev ? dev->ports : NULL;
}

static struct pmactr_port *pmactr_port_after(struct pmactr_port *port)
{
	struct pmactr_dev *dev = port->dev;

	if (port < &dev->ports[dev->nr_ports - 1])
		return port + 1;
	return pmactr_first_port(dev->index + 1);
}

/**
 * pmactr_read_ahead() - note a read through sysfs or the companion
 * @port: the port being read
 */
void pmactr_read_ahead(struct pmactr_port *port)
{
	struct pmactr_port *next;

	if (xchg(&pmactr_last_read, port) == port || !down_read_trylock(&pmactr_devices_lock))
		return;

	/* After the last port the next round starts, but not soon. */
	next = pmactr_port_after(port);
	if (xchg(&pmactr_expected, next ?: pmactr_first_port(0)) == port && next)
		pmactr_port_refresh(next);
	up_read(&pmactr_devices_lock);
}
