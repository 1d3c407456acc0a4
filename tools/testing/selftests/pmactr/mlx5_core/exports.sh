#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
#
# exports.sh MLX5_IB SYMVERS source|versions: for each symbol that mlx5_ib.ko needs from
# mlx5_core, print its export with a weak stub, or its version. The model overrides a stub
# by defining that function. Any other stub warns, unless it is known to need no body.
set -eu

HARMLESS='
	mlx5_cmd_cleanup_async_ctx mlx5_cmd_init_async_ctx mlx5_comp_eqn_get
	mlx5_core_modify_hca_vport_context mlx5_core_mp_event_replay
	mlx5_core_query_vendor_id mlx5_core_reserved_gids_count mlx5_core_roce_gid_set
	mlx5_debug_qp_add mlx5_debug_qp_remove mlx5_debugfs_get_dev_root
	mlx5_eswitch_get_encap_mode mlx5_free_bfreg
	mlx5_get_flow_namespace mlx5_lag_get_num_ports mlx5_lag_is_active mlx5_lag_is_master
	mlx5_lag_is_mpesw mlx5_lag_is_roce mlx5_lag_is_shared_fdb mlx5_lag_is_sriov
	mlx5_nic_vport_affiliate_multiport mlx5_nic_vport_disable_roce mlx5_nic_vport_enable_roce
	mlx5_nic_vport_unaffiliate_multiport mlx5_nic_vport_update_local_lb
	mlx5_qp_debugfs_cleanup mlx5_qp_debugfs_init mlx5_query_nic_vport_qkey_viol_cntr
	mlx5_wc_support_get'

nm -u "$1" | HARMLESS=$HARMLESS awk -v what="$3" '
	BEGIN {
		split(ENVIRON["HARMLESS"], words)
		for (i in words)
			harmless[words[i]] = 1
		if (what == "source")
			print "#include <linux/bug.h>\n#include <linux/export.h>"
	}
	NR == FNR { needed[$2] = 1; next }
	!($2 in needed) || $3 !~ /\/mlx5_core$/ { next }
	what == "versions" { print "#SYMVER", $2, $1; next }
	$2 == "mlx5_debugfs_root" { print "void *" $2 ";" }
	$2 != "mlx5_debugfs_root" {
		print "long " $2 "(void);\n__weak long " $2 "(void)\n{"
		if (!($2 in harmless))
			print "\tWARN_ONCE(1, \"the model lacks %s\", __func__);"
		print "\treturn 0;\n}"
	}
	{ print "EXPORT_SYMBOL(" $2 ");" }' - "$2"
