// SPDX-License-Identifier: GPL-2.0
/*
 * The kinds of adapter: what each driver's source says of its PMA. The imitations of mlx5
 * are for the kernels and cases in which the real driver cannot run; see ../mlx5_core/.
 */
#include "sim.h"

#define IB		RDMA_CORE_PORT_IBA_IB
#define ROCE		RDMA_CORE_PORT_IBA_ROCE_UDP_ENCAP

/* By position in sim_counter_names. */
#define TRAFFIC		GENMASK(3, 0)
#define UNICAST		GENMASK(5, 4)
#define ALL_BUT_QP1	GENMASK(20, 0)
#define NOT_IN_OPA	(UNICAST | BIT(8) | BIT(13) | BIT(19))

#define MLX5_DRIVER_PMA \
	.driver = RDMA_DRIVER_MLX5, .driver_pma = true, .driver_mask = 0x0200, \
	.driver_counts = ALL_BUT_QP1, .any_attr = true, .function_traffic = true
#define MLX4_DRIVER_PMA \
	.driver = RDMA_DRIVER_MLX4, .driver_pma = true, .driver_mask = 0x0200, \
	.driver_counts = TRAFFIC, .driver_set = SIM_SET_IGNORED

static const struct sim_kind sim_kinds[] = {
	{ "plain", .core_caps = IB, .mask = 0x5a00 },
	{ "switch", .is_switch = true, .mask = 0x5300, .mask2 = 0x2 },
	{ "no_qp0", .core_caps = IB & ~RDMA_CORE_CAP_IB_SMI, .mask = 0x5a00 },
	{ "no_qp1", .core_caps = RDMA_CORE_CAP_PROT_IB, .mask = 0x5a00 },
	{ "grh", .core_caps = IB | RDMA_CORE_CAP_IB_GRH_REQUIRED, .mask = 0x5a00 },
	{ "no_pma", .core_caps = ROCE, .no_process_mad = true },
	{ "like_mlx5", MLX5_DRIVER_PMA, .core_caps = IB, .mask = 0x5a00 },
	{ "like_mlx5_vf", MLX5_DRIVER_PMA, .core_caps = IB, .is_vf = true },
	{ "like_mlx5_roce", MLX5_DRIVER_PMA, .core_caps = ROCE },
	{ "like_mlx5_switchdev", MLX5_DRIVER_PMA, .core_caps = RDMA_CORE_PORT_RAW_PACKET,
	  .representors = true },
	{ "mlx4", .driver = RDMA_DRIVER_MLX4, .core_caps = IB, .mask = 0x1400, .host_pma = true },
	{ "mlx4_vf", MLX4_DRIVER_PMA, .core_caps = IB },
	{ "mlx4_roce", MLX4_DRIVER_PMA, .core_caps = ROCE },
	{ "mthca", .driver = RDMA_DRIVER_MTHCA, .core_caps = IB, .host_pma = true },
	{ "qib", .driver = RDMA_DRIVER_QIB, .core_caps = IB, .mask = 0x0200, .host_pma = true,
	  .coupled = true },
	{ "hfi1", .driver = RDMA_DRIVER_HFI1, .core_caps = RDMA_CORE_PORT_INTEL_OPA,
	  .driver_pma = true, .driver_mask = 0x0200, .driver_counts = ALL_BUT_QP1 & ~NOT_IN_OPA,
	  .driver_set = SIM_SET_REFUSED },
	{ "ocrdma", .driver = RDMA_DRIVER_OCRDMA, .core_caps = ROCE, .driver_pma = true,
	  .driver_counts = TRAFFIC, .driver_set = SIM_SET_IGNORED, .driver_wraps = true,
	  .any_attr = true, .no_class_info = true },
	{ "bnxt_re", .driver = RDMA_DRIVER_BNXT_RE, .core_caps = ROCE, .driver_pma = true,
	  .driver_mask = 0x0200, .driver_counts = TRAFFIC | UNICAST | BIT(11) | GENMASK(16, 14),
	  .driver_set = SIM_SET_IGNORED, .driver_wraps = true },
	{ "rxe", .driver = RDMA_DRIVER_RXE, .core_caps = ROCE, .driver_pma = true,
	  .driver_mask = 0x0200, .driver_counts = TRAFFIC | BIT(10),
	  .driver_set = SIM_SET_IGNORED },
	{ "qedr", .driver = RDMA_DRIVER_QEDR, .core_caps = ROCE, .no_reply = true },
};

/* Those of other modules, which are never unloaded. */
static const struct sim_kind *sim_added_kinds[8];
static int sim_nr_added;

void sim_add_kind(const struct sim_kind *kind)
{
	if (!WARN_ON(sim_nr_added == ARRAY_SIZE(sim_added_kinds)))
		sim_added_kinds[sim_nr_added++] = kind;
}
EXPORT_SYMBOL_GPL(sim_add_kind);

const struct sim_kind *sim_find_kind(const char *name)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(sim_kinds); i++)
		if (!strcmp(sim_kinds[i].name, name))
			return &sim_kinds[i];
	for (i = 0; i < sim_nr_added; i++)
		if (!strcmp(sim_added_kinds[i]->name, name))
			return sim_added_kinds[i];
	return NULL;
}
