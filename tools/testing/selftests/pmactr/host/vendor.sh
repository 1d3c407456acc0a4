#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Building against an ib_core that is not the kernel's own. Debian's stands in
# for a vendor's, rebuilt with other structures.
# shellcheck source=ktap.sh
source "$(dirname "$0")/ktap.sh"

KERNEL=$("$VM/kernel.sh" 6.1) || exit
RELEASE=$(ls "$KERNEL/lib/modules")
WORK=$BUILD/vendor
OFED=$WORK/ofa_kernel/x86_64/$RELEASE
rm -rf "$WORK"

rebuild_ib_core()
{
	local linux

	linux=$("$VM/kernel.sh" source-6.1)
	mkdir -p "$OFED/include/uapi"
	cp -r "$linux/include/rdma" "$OFED/include"
	cp -r "$linux/include/uapi/rdma" "$OFED/include/uapi"
	cp -r "$linux/drivers/infiniband/core" "$OFED"
	sed -i '/^struct ib_device\(_ops\)\? {/a long vendor_private[25];' "$OFED/include/rdma/ib_verbs.h"
	sed -i '/u32 next_id;/a long vendor_private;' "$OFED/core/restrack.h"
	cat >"$OFED/core/Kbuild" <<-KBUILD
		include \$(src)/Makefile
		obj-m := ib_core.o
		LINUXINCLUDE := -I$OFED/include -I$OFED/include/uapi \$(LINUXINCLUDE)
	KBUILD
	make -C "$KERNEL/build" "M=$OFED/core" "-j$(nproc)" KCFLAGS=-g0 modules
	cp "$OFED/core/Module.symvers" "$OFED"
}

chosen()
{
	make -sC "$TOP" kdir "OFED_ROOT=$WORK/ofa_kernel" "$@" 2>&1 || true
}

found_for_the_target_kernel_only()
{
	contains "$(chosen "KDIR=$KERNEL/build")" "against the ib_core in $OFED"
	contains "$(chosen "KDIR=$("$VM/kernel.sh" 6.12)/build")" "against its own ib_core"
	contains "$(chosen "KDIR=$KERNEL/build" OFED_DIR=)" "against its own ib_core"
	contains "$(chosen "KDIR=$KERNEL/build" "OFED_DIR=$WORK")" "lacks Module.symvers"
}

# in_guest SCRIPT: with the vendor's ib_core, pmactr, and a port that has 7 errors.
in_guest()
{
	stage_guest "$KERNEL" "$WORK" "$WORK/src" "$OFED/core"
	"$VM/boot.sh" -1 "$WORK" bash -exc "
		modprobe pmactr_sim
		echo add sim0 >/proc/pmactr_sim
		echo event sim0/1 symbol_error=7 >/proc/pmactr_sim
		modprobe pmactr
		timeout 60 sh -c 'until rdma statistic show | grep -q \"symbol_error 7\"; do :; done'
		pmactr show | grep -E 'symbol_error +7'
		cd /sys/class/infiniband/sim0/ports/1
		$1
		rmmod pmactr"
}

counts_and_distrusts_the_resource_table()
{
	build_modules "$KERNEL/build" "$WORK/src" "OFED_ROOT=$WORK/ofa_kernel" KCFLAGS=-g0
	in_guest 'grep -x 7 pma_counters/symbol_error
		cat /sys/kernel/debug/pmactr/sim0/qp |& grep "not supported"'
}

builds_without_the_port_groups()
{
	mkdir "$WORK/named"
	ln -s "$OFED/include" "$WORK/named"
	grep -v _client_groups "$OFED/Module.symvers" >"$WORK/named/Module.symvers"
	build_modules "$KERNEL/build" "$WORK/src" "OFED_DIR=$WORK/named" KCFLAGS=-g0
	in_guest '[ ! -e pma_counters ]'
}

run_tests rebuild_ib_core found_for_the_target_kernel_only counts_and_distrusts_the_resource_table \
	builds_without_the_port_groups
