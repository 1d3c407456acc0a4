/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_DEVICE_H
#define PMACTR_PORTS_DEVICE_H

#include "ports/port.h"

struct pmactr_companion;

/* An RDMA device that pmactr has seen. The companion's work item frees it. */
struct pmactr_dev {
	struct ib_device *ibdev;	/* not to be used once removed */
	u32 index;
	struct ib_event_handler events;
	struct dentry *debugfs;
	char id[PMACTR_ADAPTER_ID_SIZE];
	bool is_vf;
	bool in_init_net;
	bool queried;			/* neither "exclude" nor "vfs" rules it out */

	spinlock_t lock;		/* guards the next three */
	bool removed;
	char name[IB_DEVICE_NAME_MAX];
	char companion_name[IB_DEVICE_NAME_MAX];

	struct delayed_work companion_work;	/* owns the next two */
	struct pmactr_companion *companion;
	unsigned int companion_backoff;		/* jiffies */

	u32 first_port;
	u32 nr_ports;
	struct pmactr_port ports[];
};

/* By ib_device index. Holding the lock for reading keeps each from being removed. */
extern struct xarray pmactr_devices;
extern struct rw_semaphore pmactr_devices_lock;

int pmactr_device_module_init(void);
void pmactr_device_module_exit(void);
struct pmactr_port *pmactr_port_of(struct ib_device *ibdev, u32 num);
ssize_t pmactr_dev_emit(struct pmactr_dev *dev, const char *name, char *buf);

#endif
