/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A model of mlx5_core and its firmware, on which Debian's unmodified mlx5_ib runs. For tests
 * only. The hardware is pmactr_sim's, so its commands give the real driver events and faults.
 *
 * What the model answers is a reading of the driver's source, not of any real firmware.
 */
#ifndef PMACTR_MLX5_MODEL_H
#define PMACTR_MLX5_MODEL_H

#include <linux/mlx5/cq.h>
#include <linux/mlx5/driver.h>
#include <linux/mlx5/eswitch.h>
#include <linux/mlx5/qp.h>

#include "sim.h"

#define MODEL_PLANES	2
#define MODEL_VPORTS	4

/* A kind of adapter, as "add NAME kind=K" makes it. */
struct model_kind {
	struct sim_kind sim;
	bool ethernet;
	bool dual_port;
	bool switchdev;
	bool planes;
};

/* One PCI function, which has one port. */
struct model_function {
	struct mlx5_core_dev core;
	const struct model_kind *kind;
	struct sim_port *port;
	struct mlx5_adev *adev;		/* while mlx5_ib is bound to it */
	struct model_function *second;	/* that of port 2, on a dual-port adapter */
	struct mlx5_uars_page uar;
	struct atomic_notifier_head events;
	struct xarray mkeys;		/* the low byte of each key */

	/* queues.c */
	struct xarray qps;
	struct xarray cqs;
	struct list_head mad_qps;	/* under sim_lock */
	struct timer_list doorbell;

	/* netdev.c */
	struct net_device *netdev;
	struct blocking_notifier_head netdev_events;

	/* eswitch.c */
	struct mlx5_eswitch_rep reps[MODEL_VPORTS];
	const struct mlx5_eswitch_rep_ops *rep_ops;
};

struct model_cq {
	struct mlx5_core_cq *core;
	struct mlx5_cqe64 *ring;
	u32 log_size;
	u32 produced;
	bool carries_mads;
};

struct model_qp {
	u32 qpn;
	u32 qpc[MLX5_ST_SZ_DW(qpc)];
	void *buffer;		/* the receive queue, and then the send queue */
	__be32 *doorbell;
	u16 sent;		/* in blocks of 64 bytes */
	u16 received;
	struct list_head list;	/* in mad_qps, if it is one of those */
};

static inline struct model_function *to_function(const struct mlx5_core_dev *core)
{
	return container_of(core, struct model_function, core);
}

/* After a fatal error, the firmware answers nothing. */
static inline int model_health(const struct mlx5_core_dev *core)
{
	return READ_ONCE(core->state) == MLX5_DEVICE_STATE_INTERNAL_ERROR ? -EIO : 0;
}

/* ethtool.c: the private data of a netdev is a pointer to its sim_port. */
extern const struct ethtool_ops model_ethtool_ops;

/* netdev.c */
int model_add_netdev(struct model_function *function);
void model_remove_netdev(struct model_function *function);
void model_update_carrier(struct model_function *function);

/* port.c */
int model_mad_ifc(struct model_function *function, void *in, void *out);

/* queues.c */
void model_start_queues(struct model_function *function);
void model_stop_queues(struct model_function *function);
int model_create_qp(struct model_function *function, void *in, void *out);
void model_destroy_qp(struct model_function *function, struct model_qp *qp);
void model_modify_qp(struct model_qp *qp, u16 opcode, void *in);
void model_query_qp(struct model_function *function, const struct model_qp *qp, void *qpc);

#endif
