/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMACTR_PORTS_DEVICE_H
#define PMACTR_PORTS_DEVICE_H

#include <linux/kref.h>
#include <rdma/ib_verbs.h>

#define PMACTR_ADAPTER_ID_SIZE	48

struct pmactr_dev;
struct pmactr_port;

/**
 * struct pmactr_dev_hooks - how a device's ports report to whoever publishes them
 * @counters: a port's set of counters may have changed. Called before readers
 *	      can see the port's new state, and again after each sweep, so a
 *	      failure is retried. @counted is false for a port with no PMA.
 *	      @cleared has the counters that pmactr has cleared, or is about to.
 * @changed: the set, or the choice of optional counters, has changed or is
 *	     known for the first time, and readers can see that
 *
 * Both may sleep. Calls for one port never overlap.
 */
struct pmactr_dev_hooks {
	int (*counters)(struct pmactr_port *port, bool counted, u64 counters,
			unsigned long cleared);
	void (*changed)(struct pmactr_dev *dev);
};

/* An RDMA device that pmactr has seen. A reference keeps its names and last totals. */
struct pmactr_dev {
	struct kref ref;
	struct ib_device *ibdev;	/* these two are not to be used once it is removed */
	const struct pmactr_dev_hooks *hooks;
	u32 index;
	char id[PMACTR_ADAPTER_ID_SIZE];
	u64 guid;			/* its node GUID, or 0 if it has none of its own */
	bool is_vf;
	bool is_own_vf;			/* it is a VF whose physical function is on this host */
	bool is_fixed;			/* it is neither software, nor a function made at will */
	bool in_init_net;

	spinlock_t lock;		/* guards the name */
	char name[IB_DEVICE_NAME_MAX];

	u32 first_port;
	u32 nr_ports;
	struct pmactr_port *ports;	/* freed with the device */
};

/* The devices, by ib_device index. None is removed while the lock is held for reading. */
extern struct xarray pmactr_devices;
extern struct rw_semaphore pmactr_devices_lock;

struct pmactr_dev *pmactr_dev_alloc(struct ib_device *ibdev);
void pmactr_dev_put(struct pmactr_dev *dev);
int pmactr_dev_list(struct pmactr_dev *dev);
void pmactr_dev_unlist(struct pmactr_dev *dev);
void pmactr_dev_rename(struct pmactr_dev *dev);
const char *pmactr_dev_name(struct pmactr_dev *dev, char *name);

static inline struct pmactr_dev *pmactr_dev_get(struct pmactr_dev *dev)
{
	kref_get(&dev->ref);
	return dev;
}

/* scope.c */
/* Why a port is left alone. */
enum pmactr_omission {
	PMACTR_IN_SCOPE,
	PMACTR_OMIT_REPRESENTOR,
	PMACTR_OMIT_EXCLUDED,
	PMACTR_OMIT_VF,
	PMACTR_OMIT_SUB_DEVICE,
	PMACTR_OMIT_SUSPENDED,
};

int pmactr_scope_note_name(struct pmactr_dev *dev);
enum pmactr_omission pmactr_omission(struct pmactr_dev *dev, u32 num);
void pmactr_scope_module_exit(void);

#endif
