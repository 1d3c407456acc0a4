/* SPDX-License-Identifier: GPL-2.0 */
/*
 * pmactr_sim: simulated adapters and switches, for tests only.
 *
 * It shares no table with pmactr, so that the two cannot agree on a mistake.
 * sim_lock guards all simulated hardware; sim_ctl_lock serializes commands.
 */
#ifndef PMACTR_SIM_H
#define PMACTR_SIM_H

#include <rdma/ib_verbs.h>

#include "hardware.h"
#include "kernels.h"

struct sim_adapter {
	struct ib_device ibdev;
	struct sim_node *node;
	u32 next_qpn;
};

/**
 * struct sim_driver - what drives an adapter; only commands call these
 * @bind: register a device for the node, and set its ibdev
 * @unbind: undo that
 * @event: tell of a port event
 * @knobs_changed: act on a port's new settings; may be NULL
 */
struct sim_driver {
	int (*bind)(struct sim_node *node);
	void (*unbind)(struct sim_node *node);
	void (*event)(struct sim_port *port, enum ib_event_type type);
	int (*knobs_changed)(struct sim_port *port);
};

/**
 * struct sim_loop - one run of the bare loop
 * @lids: the switches to ask
 * @switches: how many those are
 * @ports: how many ports each has
 * @narrow: ask for PortCounters too, and not only for PortCountersExtended
 * @answered: receives the number of good replies
 * @us: receives the time from the first packet to the last reply
 */
struct sim_loop {
	u16 lids[40];
	unsigned int switches;
	u8 ports;
	bool narrow;
	unsigned int answered;
	s64 us;
};

extern spinlock_t sim_lock;

static inline struct sim_adapter *to_adapter(struct ib_device *ibdev)
{
	return container_of(ibdev, struct sim_adapter, ibdev);
}

static inline struct sim_port *sim_port_of(struct ib_device *ibdev, u32 num)
{
	return &to_adapter(ibdev)->node->ports[num];
}

/* adapter.c */
extern const struct sim_driver sim_own_driver;

/* bare_loop.c */
int sim_bare_loop(struct sim_port *port, struct sim_loop *loop);

/* cable.c */
int sim_plug(struct sim_port *port, int fd);
void sim_unplug(struct sim_port *port);
int sim_ask_ibsim(struct sim_port *port, const struct ib_mad *in, struct ib_mad *out);

/* bus.c */
int sim_add_parent(struct sim_node *node, const char *address, bool own_vf);
void sim_remove_parent(struct sim_node *node);
int sim_bind(struct sim_node *node);
void sim_unbind(struct sim_node *node);
void sim_port_event(struct sim_port *port, enum ib_event_type type);
int sim_knobs_changed(struct sim_port *port);

/* ctl.c */
int sim_command(char *line, char *reply, size_t size);
void sim_remove_all(void);

/* fabric.c; all but the last need sim_lock */
void sim_route(u32 lid, struct sim_port *from, struct sim_port *to);
void sim_transmit(struct sim_port *port, const struct sim_packet *packet);
void sim_forget(struct sim_node *node);
void sim_fabric_drain(void);

/* kinds.c */
void sim_add_kind(const struct sim_kind *kind);
const struct sim_kind *sim_find_kind(const char *name);

/* objects.c */
int sim_create_objects(struct sim_node *node, unsigned int count);
int sim_connect_objects(struct sim_node *node);
void sim_destroy_objects(struct sim_node *node);

/* verbs.c */
extern const struct ib_device_ops sim_verbs_ops, sim_raw_ops;

#endif
