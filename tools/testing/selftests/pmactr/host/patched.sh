#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Debian's ib_core, rebuilt with the project's patch, under the rest of Debian's kernel.
# shellcheck source=ktap.sh
source "$(dirname "$0")/ktap.sh"

KERNEL=$("$VM/kernel.sh" 6.12) || exit
WORK=$BUILD/patched
CORE=$WORK/linux/drivers/infiniband/core
rm -rf "$WORK"

rebuild_ib_core()
{
	local linux

	linux=$("$VM/kernel.sh" source-6.12)
	mkdir -p "$WORK"/{linux,stack/include/{rdma,uapi}}
	(cd "$linux" && cp -r --parents drivers/infiniband/core \
		Documentation/ABI/stable/sysfs-class-infiniband "$WORK/linux")
	patch -d "$WORK/linux" -p1 -F0 <"$TOP/patches/ib_core-port-stats.patch"
	cat >"$CORE/Kbuild" <<-KBUILD
		include \$(src)/Makefile
		obj-m := ib_core.o
		ccflags-y += -I$WORK/linux/include
	KBUILD
	strict "$WORK/core.log" nice make -C "$KERNEL/build" "M=$CORE" "-j$(nproc)" KCFLAGS=-g0 \
		CONFIG_DEBUG_INFO_BTF_MODULES= modules
	cp "$CORE/Module.symvers" "$WORK/stack"
	cp "$WORK"/linux/include/rdma/* "$WORK/stack/include/rdma"
}

the_probe_finds_it_and_no_trick_is_compiled()
{
	link_sources "$WORK/src"
	strict "$WORK/src/log" nice make -C "$WORK/src" "-j$(nproc)" "KDIR=$KERNEL/build" W=1 \
		KCFLAGS=-g0 CONFIG_DEBUG_INFO_BTF_MODULES= "OFED_DIR=$WORK/stack" modules
	contains "$(nm -u "$WORK/src/pmactr.ko")" ib_port_register_stats
	# The mark of a suspension looks up a directory of its own, which is no trick.
	[[ ! $(find "$WORK/src/drivers" -name '*.o' ! -name mark.o -exec nm -u {} +) =~ \
		ib_register_device|class_register|kernfs_find ]]
}

# The simulator and mlx5_ib are those that were built for the unpatched ib_core.
the_main_job_through_mlx5_ib()
{
	built 6.12
	stage_guest "$KERNEL" "$WORK" "$BUILD/6.12/src" "$WORK/src" "$CORE"
	"$VM/boot.sh" -1 "$WORK" "$SELFTESTS/run.sh" mlx5/patched_core.py 'mlx5/totals.py ceiling' \
		module/real_port.py
}

run_tests rebuild_ib_core the_probe_finds_it_and_no_trick_is_compiled the_main_job_through_mlx5_ib
