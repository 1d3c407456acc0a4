#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# build.sh KERNEL: build the modules for a test kernel, and what its guest boots from.
set -euo pipefail
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

kernel=$("$VM/kernel.sh" "$1")
out=$BUILD/$1

build_modules "$kernel/build" "$out/src"
# The real mlx5_ib runs on a model of mlx5_core, whose symbols differ from kernel to kernel.
if [[ $1 == 6.12 ]]; then
	tests=$out/src/${SELFTESTS#"$TOP/"}
	driver=$(find "$kernel/lib/modules/" -name 'mlx5_ib.ko*')
	[[ $out/src/mlx5_ib.ko -nt $driver ]] || xz -dcf "$driver" >"$out/src/mlx5_ib.ko"
	MAKEFLAGS='' strict "$out/mlx5.log" nice make -C "$kernel/build" "-j$(nproc)" W=1 \
		KCFLAGS=-g0 CONFIG_DEBUG_INFO_BTF_MODULES= "M=$tests/mlx5_core" \
		"KBUILD_EXTRA_SYMBOLS=$tests/sim/Module.symvers" "MLX5_IB=$out/src/mlx5_ib.ko" modules
fi
stage_guest "$kernel" "$out" "$out/src"
