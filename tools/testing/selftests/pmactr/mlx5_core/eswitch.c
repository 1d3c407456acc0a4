// SPDX-License-Identifier: GPL-2.0
/* The embedded switch. In switchdev mode, the driver has a port for each of its representors. */
#include "model.h"

/* The driver never looks into a switch, so the function stands for its own. */
static struct model_function *esw_function(struct mlx5_eswitch *esw)
{
	return (struct model_function *)esw;
}

u8 mlx5_eswitch_mode(const struct mlx5_core_dev *core)
{
	return to_function(core)->kind->switchdev ? MLX5_ESWITCH_OFFLOADS : MLX5_ESWITCH_LEGACY;
}

u16 mlx5_eswitch_get_total_vports(const struct mlx5_core_dev *core)
{
	return MODEL_VPORTS;
}

struct mlx5_core_dev *mlx5_eswitch_get_core_dev(struct mlx5_eswitch *esw)
{
	return &esw_function(esw)->core;
}

void *mlx5_eswitch_uplink_get_proto_dev(struct mlx5_eswitch *esw, u8 rep_type)
{
	return esw_function(esw)->reps[MODEL_VPORTS - 1].rep_data[rep_type].priv;
}

/* Only the uplink has a network device. */
void *mlx5_eswitch_get_proto_dev(struct mlx5_eswitch *esw, u16 vport, u8 rep_type)
{
	return vport == MLX5_VPORT_UPLINK && rep_type == REP_ETH ? esw_function(esw)->netdev : NULL;
}

/* The uplink has the last index. It makes the device, so it is loaded first and unloaded last. */
void mlx5_eswitch_register_vport_reps(struct mlx5_eswitch *esw,
				      const struct mlx5_eswitch_rep_ops *ops, u8 rep_type)
{
	struct model_function *function = esw_function(esw);
	int i = MODEL_VPORTS;

	function->rep_ops = ops;
	while (i--) {
		function->reps[i].vport = i == MODEL_VPORTS - 1 ? MLX5_VPORT_UPLINK : i;
		function->reps[i].vport_index = i;
		function->reps[i].esw = esw;
		WARN_ON(ops->load(&function->core, &function->reps[i]));
	}
}

void mlx5_eswitch_unregister_vport_reps(struct mlx5_eswitch *esw, u8 rep_type)
{
	struct model_function *function = esw_function(esw);
	int i;

	for (i = 0; i < MODEL_VPORTS; i++)
		function->rep_ops->unload(&function->reps[i]);
}
